from django.urls import path, re_path

from detection import downloads
from detection.pages import claims, findings, ranking, reader, scans, search, trials

app_name = "detection"
urlpatterns = [
    path("", ranking.ranking, name="ranking"),
    re_path(rf"^export\.{downloads.FORMAT}$", ranking.export, name="export"),
    path("notebook/", ranking.notebook, name="notebook"),
    re_path(rf"^notebook\.{downloads.FORMAT}$", ranking.export_notebook, name="export_notebook"),
    path("findings/<uuid:pk>/", findings.show, name="finding"),
    path("findings/<uuid:pk>/star/", findings.star, name="star"),
    path("findings/<uuid:pk>/notes/", findings.add_note, name="add_note"),
    path("findings/<uuid:pk>/<str:name>", downloads.finding_file, name="finding_file"),
    path("notes/<int:pk>/delete/", findings.delete_note, name="delete_note"),
    path("works/<int:pk>/", reader.read, name="reader"),
    path("works/<int:pk>/contents/", reader.contents, name="contents"),
    path("works/<int:pk>/selection/", trials.selection, name="selection"),
    path("search/", search.search, name="search"),
    path("works/<int:pk>/hit/", search.hit, name="hit"),
    path("try/", trials.try_poem, name="try"),
    path("claims/", claims.register, name="claims"),
    path("claims.csv", claims.export, name="export_claims"),
    path("claims/new/", claims.add, name="add_claim"),
    path("claims/import/", claims.upload, name="import_claims"),
    path("claims/delete/", claims.delete, name="delete_claims"),
    path("corpora/<int:pk>/scans/", scans.index, name="scans"),
    path("corpora/<int:pk>/scans/new/", scans.start, name="start_scan"),
    path("scans/<int:pk>/", scans.show, name="scan"),
    path("scans/<int:pk>/cancel/", scans.cancel, name="cancel_scan"),
    path("scans/<int:pk>/delete/", scans.delete, name="delete_scan"),
    path("scans/compare/", scans.compare, name="compare"),
]
