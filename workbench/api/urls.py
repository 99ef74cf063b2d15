from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from acrostica.turns import costly
from workbench.api import (
    censuses,
    claims,
    exports,
    findings,
    notebook,
    paths,
    search,
    studies,
    trials,
)
from workbench.downloads import FORMAT
from workbench.search_files import TABLE_FORMAT
from workbench.services.study_files import CENSUS_FILE, STUDY_FILE

router = SimpleRouter()
router.register("findings", findings.FindingViewSet, "api-finding")
router.register("candidates", findings.CandidateViewSet, "api-candidate")
router.register("notes", notebook.NoteViewSet, "api-note")
router.register("notebook", notebook.NotebookViewSet, "api-notebook")
router.register("claims", claims.ClaimViewSet, "api-claim")
router.register("studies", studies.StudyViewSet, "api-study")
router.register("censuses", censuses.CensusViewSet, "api-census")

urlpatterns = [
    re_path(rf"^{STUDY_FILE}$", studies.StudyFile.as_view()),
    re_path(rf"^{CENSUS_FILE}$", costly(censuses.CensusFile.as_view())),
    re_path(rf"^claims/odds\.{TABLE_FORMAT}$", costly(claims.OddsFile.as_view())),
    *router.urls,
    *search.urlpatterns,
    path("try/", costly(trials.try_poem)),
    path("try/keep/", trials.keep_poem),
    path("works/<int:pk>/selection/", costly(trials.selection)),
    path("works/<int:pk>/path/", costly(paths.path)),
    path("findings/<uuid:pk>/star/", notebook.StarView.as_view()),
    path("findings/<uuid:pk>/reading/", notebook.OwnReadingView.as_view()),
    path("findings/<uuid:pk>/readings/", notebook.ReadingsView.as_view()),
    path("findings/<uuid:pk>/renew/", notebook.RenewalView.as_view()),
    path("findings/<uuid:pk>/<str:name>", exports.FindingFile.as_view()),
    path("scans/<int:pk>/comparison/<int:other>/", exports.comparison),
    re_path(rf"^candidates\.{FORMAT}$", costly(exports.CandidateExport.as_view())),
    re_path(rf"^notebook\.{FORMAT}$", costly(exports.NotebookExport.as_view())),
]
