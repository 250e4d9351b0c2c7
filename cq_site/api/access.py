"""Who is calling the API, and whether they may."""

from django.conf import settings
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from accounts.keys import NEEDS_KEY, Caller, InvalidKeyError, bearer_caller
from accounts.models import User
from accounts.rates import client_address, spend


class BearerAuthentication(BaseAuthentication):
    """Cookies count for nothing here, so no other site can call the API in a visitor's name."""

    def authenticate(self, request: Request) -> tuple[User, Caller] | None:
        header = request.META.get("HTTP_AUTHORIZATION")
        if not header:
            return None
        caller = bearer_caller(header)
        return caller.user, caller


class MayRead(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        if request.auth is None and not settings.OPEN_COMMONS:
            raise InvalidKeyError(NEEDS_KEY)
        return True


def reader(request: Request) -> User | None:
    """The caller's user; none for an anonymous reader of an open commons."""
    return request.auth.user if isinstance(request.auth, Caller) else None


def writer(request: Request, action: str) -> Caller:
    """The caller, after counting the action against their address. Each action counts against the user itself."""
    if not isinstance(request.auth, Caller):
        raise InvalidKeyError(NEEDS_KEY)
    request.auth.require_write()
    spend(action, client_address(request))
    return request.auth
