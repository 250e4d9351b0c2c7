"""What all pages share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import User
from cq_client.core.errors import CqError, RateLimitedError, UnknownUnitError

View = Callable[..., HttpResponseBase]


def public_page(*methods: str) -> Callable[[View], View]:
    """A page that is never cached, and shows a refusal in its own words."""

    def decorate(view: View) -> View:
        @wraps(view)
        def explaining(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                return view(request, **arguments)
            except UnknownUnitError:
                raise Http404 from None
            except CqError as error:
                return _refusal_page(request, error)

        return never_cache(require_http_methods(list(methods))(explaining))

    return decorate


def member_page(*methods: str) -> Callable[[View], View]:
    """The view gets the signed-in user. Only a session counts: an agent's credential opens no page."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_user(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            return view(request, signed_in(request), **arguments)

        return login_required(public_page(*methods)(with_user))

    return decorate


def _refusal_page(request: HttpRequest, error: CqError) -> HttpResponse:
    response = render(request, "403.html", {"exception": error}, status=error.http_status)
    if isinstance(error, RateLimitedError):
        response["Retry-After"] = error.retry_after
    return response


def signed_in(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def posted(request: HttpRequest, button: str) -> QueryDict | None:
    """The data for one of a page's forms, if that one was sent."""
    return request.POST if request.POST.get("form") == button else None
