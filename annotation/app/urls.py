from django.urls import path

from acrostica.turns import costly
from annotation.app.pages import acrostid, campaigns, labelling, releases, remarks, review, teams

app_name = "annotation"
urlpatterns = [
    path("teams/", teams.teams, name="teams"),
    path("teams/<int:pk>/", teams.team, name="team"),
    path("teams/<int:pk>/name/", teams.rename, name="rename"),
    path("teams/<int:pk>/delete/", teams.delete, name="delete-team"),
    path("teams/<int:pk>/remarks/", remarks.remarks, name="remarks"),
    path("teams/<int:pk>/invitations/", teams.invite, name="invite"),
    path("teams/<int:pk>/invitations/<int:invitation>/revoke/", teams.revoke, name="revoke"),
    path("teams/<int:pk>/members/<int:member>/", teams.member, name="member"),
    path("teams/join/<slug:secret>/", teams.join, name="join"),
    path("teams/<int:pk>/acrostid/", acrostid.entries, name="acrostid"),
    path("teams/<int:pk>/acrostid/import/", costly(acrostid.import_labels), name="import-acrostid"),
    path("teams/<int:pk>/acrostid/locate/", costly(acrostid.locate), name="locate"),
    path("teams/<int:pk>/acrostid/remove/", acrostid.remove, name="remove-acrostid"),
    path("teams/<int:pk>/campaigns/new/", costly(campaigns.new), name="new-campaign"),
    path("teams/<int:pk>/releases/new/", costly(releases.new), name="new-release"),
    path("campaigns/", campaigns.campaigns, name="campaigns"),
    path("campaigns/<int:pk>/", campaigns.campaign, name="campaign"),
    path("campaigns/<int:pk>/settings/", campaigns.settings, name="settings"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="delete"),
    path("campaigns/<int:pk>/label/", labelling.label, name="label"),
    path("campaigns/<int:pk>/sheet/", labelling.export_sheet, name="sheet"),
    path("campaigns/<int:pk>/sheet/import/", labelling.import_sheet, name="import-sheet"),
    path("campaigns/<int:pk>/give-back/", labelling.give_back, name="give-back"),
    path("campaigns/<int:pk>/items/", review.items, name="items"),
    path("campaigns/<int:pk>/items/<uuid:item_id>/", review.item, name="item"),
    path("campaigns/<int:pk>/ranking/", review.ranking, name="feedback"),
    path("releases/", releases.releases, name="releases"),
    path("releases/<int:pk>/", releases.release, name="release"),
    path("releases/<int:pk>/public/", releases.publish, name="publish"),
    path("releases/<int:pk>/files/<str:name>", releases.file, name="file"),
]
