import gc
import os
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ["DJANGO_SETTINGS_MODULE"] = "acrostica.settings"
_django = get_wsgi_application()
get_resolver().url_patterns  # noqa: B018 - import the views before the first visitor waits
gc.freeze()


def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    response = _django(environ, start_response)
    if response.streaming:
        return response
    # Granian sends a list in one write, and anything else piece by piece.
    response.close()
    return [response.content]
