from rest_framework.routers import SimpleRouter

from generation.api import PoemViewSet

router = SimpleRouter()
router.register("poems", PoemViewSet, "api-poem")

urlpatterns = router.urls
