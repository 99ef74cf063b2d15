from rest_framework.routers import SimpleRouter

from detection.api import search, views, workbench_urls

router = SimpleRouter()
router.register("scans", views.ScanViewSet, "api-scan")
router.register("findings", views.FindingViewSet, "api-finding")
router.register("candidates", views.CandidateViewSet, "api-candidate")

urlpatterns = [*router.urls, *workbench_urls.urlpatterns, *search.urlpatterns]
