"""Who is looking at a page, and what they are shown when a request is refused."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.rates import client_address, spend
from accounts.views.common import refusal_page
from cq_client.core.errors import CqError, UnknownUnitError
from cq_site.api.refusals import status_for
from knowledge.models import Space

View = Callable[..., HttpResponse]


def member_page(view: View) -> View:
    """Calls `view(request, user, ...)` for a signed-in user."""
    return _page(view, open_to_all=lambda: False)


def reader_page(view: View) -> View:
    """The same, but where the operator has opened the commons the user may be None."""
    return _page(view, open_to_all=lambda: settings.OPEN_COMMONS)


def count_write(request: HttpRequest, action: str) -> None:
    """Against the visitor's address. Each action counts against the user itself."""
    spend(action, client_address(request))


def chosen_space(request: HttpRequest, spaces: list[Space]) -> Space:
    """The one that `?space=` names, or else the first."""
    for space in spaces:
        if request.GET.get("space", space.key) == space.key:
            return space
    raise Http404


def _page(view: View, open_to_all: Callable[[], bool]) -> View:
    @never_cache
    @wraps(view)
    def page(request: HttpRequest, **arguments: str) -> HttpResponse:
        user = request.user if isinstance(request.user, User) else None
        if user is None and not open_to_all():
            return redirect_to_login(request.get_full_path())
        try:
            return view(request, user, **arguments)
        except UnknownUnitError:
            raise Http404 from None
        except CqError as error:
            return refusal_page(request, error, status_for(error))

    return page
