"""Who is looking at a page, at which space, and what follows their writes."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from accounts.rates import client_address, spend
from accounts.views.common import View, public_page, signed_in
from knowledge.models import Space


def reader_page(*methods: str) -> Callable[[View], View]:
    """Like `member_page`, but where the operator has opened the commons the user may be None."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_reader(request: HttpRequest, **arguments: str) -> HttpResponseBase:
            user = signed_in(request)
            if user is None and not settings.OPEN_COMMONS:
                return redirect_to_login(request.get_full_path())
            return view(request, user, **arguments)

        return public_page(*methods)(with_reader)

    return decorate


def count_write(request: HttpRequest, action: str) -> None:
    """Against the visitor's address. Each action counts against the user itself."""
    spend(action, client_address(request))


def show_unit(request: HttpRequest, unit_id: str, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("unit", unit_id)


def chosen_space(request: HttpRequest, spaces: list[Space]) -> Space:
    """The one that `?space=` names, or else the first."""
    for space in spaces:
        if request.GET.get("space", space.key) == space.key:
            return space
    raise Http404
