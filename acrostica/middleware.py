from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from acrostica.errors import Refusal

NUL = "Text cannot contain the NUL character."


class RefusalMiddleware:
    """Answers a Refusal, and the NUL character that Postgres cannot store, with status 400."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _refuse(request, NUL)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Any) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return _refuse(request, str(error))
        if "cannot contain NUL" in str(error):
            return _refuse(request, NUL)
        return None


def _refuse(request: HttpRequest, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=400)
    return render(request, "400.html", {"cause": cause}, status=400)
