"""Error pages, in HTML for the site and in JSON for the API."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

TITLES = {
    400: "That cannot be done",
    403: "Not allowed",
    404: "Not found",
    413: "Too large",
    429: "One thing at a time",
    500: "Something went wrong",
    503: "Unavailable for now",
}


def error_page(request: HttpRequest, status: int, cause: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": cause}, status=status)
    context = {"title": TITLES[status], "cause": cause}
    if status >= 500 or not hasattr(request, "user"):
        # Without the request, whose user may need the database that has just failed.
        return HttpResponse(render_to_string("error.html", context), status=status)
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    causes = {
        "DisallowedHost": "This site does not answer to that name; see ACROSTICA_URL.",
        "RequestDataTooBig": "That is too much text for a form. Upload it as a file.",
        "TooManyFilesSent": "That is too many files at once. Upload them as one zip archive.",
    }
    return error_page(request, 400, causes.get(type(exception).__name__, "The request is faulty."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 403, str(exception) or "Your account may not do that.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "The form has expired, or cookies are off. Go back, reload the page and try again."
    return error_page(request, 403, cause)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "There is nothing at this address that you may see.")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return error_page(request, 503, "The database cannot answer. Try again in a moment.")
    return error_page(request, 500, "The fault is ours, and is in the server's log.")
