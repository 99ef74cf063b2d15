"""What every request passes through."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from acrostica.accounts.attempts import client_address
from acrostica.accounts.tokens import sender_of
from acrostica.errors import Refusal
from acrostica.pages import error_page

logger = logging.getLogger("acrostica.requests")

Handler = Callable[[HttpRequest], HttpResponse]
NUL = "Text cannot contain the NUL character."


def log_requests(get_response: Handler) -> Handler:
    """Logs the route and not the path, which may hold a secret link or what someone searched."""

    def handle(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        match = request.resolver_match
        if match and match.view_name != "health":
            user = getattr(request, "user", None)
            logger.info(
                "%s user=%s %s %s %s %.0fms",
                client_address(request),
                user and user.pk or "-",
                request.method,
                match.view_name,
                response.status_code,
                1000 * (time.perf_counter() - start),
            )
        return response

    return handle if logger.isEnabledFor(logging.INFO) else get_response


def keep_private(get_response: Handler) -> Handler:
    """Unless a view says otherwise, no proxy keeps its answer and the browser asks again."""

    def handle(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return handle


class RefusalMiddleware:
    """Turns away what cannot be stored before it is read, and shows each Refusal."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return error_page(request, 400, NUL)
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            # Django would spool all of it to disk before any view looked at its size or sender.
            if int(length) > settings.LARGEST_REQUEST:
                limit = f"{settings.LARGEST_REQUEST / 2**30:g} GB"
                return error_page(request, 413, f"An upload may be at most {limit}.")
            if not sender_of(request):
                return error_page(request, 413, "Sign in before sending so much.")
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return error_page(request, 400, str(error))
        if "cannot contain NUL" in str(error):
            return error_page(request, 400, NUL)
        return None
