from importlib.util import find_spec

from django.apps import apps
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

APPS = list(filter(apps.is_installed, ["corpora", "detection", "annotation", "generation"]))

urlpatterns = [
    path("account/", include("acrostica.accounts.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    *(path("api/v1/", include(f"{a}.api_urls")) for a in APPS if find_spec(f"{a}.api_urls")),
    *(path("", include(f"{a}.urls")) for a in APPS if find_spec(f"{a}.urls")),
]
