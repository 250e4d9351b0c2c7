"""Replies to requests that reach no view. The API's callers read JSON, also then."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

_WRONG_HOST = "This server does not answer under this host name. Its operator sets the address with CQ_BASE_URL."


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, DisallowedHost):
        return defaults.bad_request(request, exception)
    if request.path.startswith(("/api/", "/oauth/")):
        return JsonResponse({"detail": _WRONG_HOST}, status=400)
    return HttpResponse(_WRONG_HOST, "text/plain", status=400)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "No such route. /api/docs lists them."}, status=404)
    return defaults.page_not_found(request, exception)
