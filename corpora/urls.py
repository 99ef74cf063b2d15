from django.urls import path

from corpora.pages import corpora, imports

app_name = "corpora"
urlpatterns = [
    path("corpora/", corpora.index, name="list"),
    path("corpora/new/", imports.add, name="new"),
    path("corpora/<int:pk>/", corpora.show, name="corpus"),
    path("corpora/<int:pk>/add/", imports.add, name="add"),
    path("corpora/<int:pk>/reread/", imports.reread, name="reread"),
    path("corpora/<int:pk>/edit/", corpora.edit, name="edit"),
    path("corpora/<int:pk>/delete/", corpora.delete, name="delete"),
    path("imports/<int:pk>/", imports.show, name="import"),
    path("imports/<int:pk>/cancel/", imports.cancel, name="cancel"),
    path("works/<int:pk>/edit/", corpora.edit_work, name="edit_work"),
]
