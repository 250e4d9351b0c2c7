"""The API's way around the middleware that serves browsers."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import resolve
from rest_framework.response import Response

Handler = Callable[[HttpRequest], HttpResponse]


def answer_api_here(get_response: Handler) -> Handler:
    """The API has no session, cookie or page, so what follows in MIDDLEWARE would only cost it time."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/v1/"):
            return get_response(request)
        match = request.resolver_match = resolve(request.path_info)
        response: HttpResponse = match.func(request, **match.kwargs)
        return response.render() if isinstance(response, Response) else response

    return middleware
