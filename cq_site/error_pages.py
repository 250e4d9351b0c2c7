"""Replies to requests that no view answers. Programs read JSON, also then."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from accounts.refusals import DATABASE_FAULTS, UNAVAILABLE, Refusal

_FOR_PROGRAMS = ("/api/", "/oauth/")
_WRONG_HOST = "This server does not answer under this host name. Its operator sets the address with CQ_BASE_URL."
_FAILED = Refusal({"detail": "The fault is in the server's log. Try again in a moment."}, 500, {})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    if request.path.startswith(_FOR_PROGRAMS):
        return JsonResponse({"detail": _WRONG_HOST}, status=400)
    return HttpResponse(_WRONG_HOST, "text/plain", status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "No such route. /api/docs lists them."}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    body, status, headers = UNAVAILABLE if isinstance(sys.exception(), DATABASE_FAULTS) else _FAILED
    if request.path.startswith(_FOR_PROGRAMS):
        return JsonResponse(body, status=status, headers=headers)
    # Without the request, whose user would be read from the database.
    return HttpResponse(render_to_string("500.html", body), status=status, headers=headers)
