import gc
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse
from django.urls import get_resolver

from acrostica.server import switch_often

os.environ["DJANGO_SETTINGS_MODULE"] = "acrostica.settings"
_django = get_wsgi_application()
get_resolver().url_patterns  # noqa: B018 - import the views before the first visitor waits
gc.freeze()
switch_often()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    response = _django(environ, start_response)
    if not isinstance(response, HttpResponse):  # it is streamed
        return response
    # Granian sends a list in one write, and anything else piece by piece.
    response.close()
    return [response.content]
