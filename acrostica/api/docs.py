"""The OpenAPI schema and the pages that browse it. Neither holds anyone's data."""

from csp.decorators import csp_update
from django.views.decorators.cache import cache_page
from django.views.decorators.vary import vary_on_headers
from drf_spectacular import renderers
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

JSON_FIRST = [
    renderers.OpenApiJsonRenderer2,
    renderers.OpenApiJsonRenderer,
    renderers.OpenApiYamlRenderer,
    renderers.OpenApiYamlRenderer2,
]

schema = cache_page(600)(
    vary_on_headers("Accept")(SpectacularAPIView.as_view(renderer_classes=JSON_FIRST))
)
# Swagger UI sets styles inline. Scripts stay restricted.
docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view()
)
