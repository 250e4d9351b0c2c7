"""`cq login`: the device flow of RFC 8628, and the refresh and revocation of what it grants."""

import re
import secrets
import time
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts import tokens
from accounts.hashing import hash_secret
from accounts.keys import MAX_NAME, add_credential
from accounts.models import ApiKey, DeviceRequest, Organization, User
from cq_client.core.errors import ConflictError, CqError

REQUEST_SECONDS = 600
TOKEN_SECONDS = 3600
IDLE_DAYS = 90
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words
_REFRESH_TOKEN = re.compile(r"cqr\.v1\.([0-9a-f]{32})\.[0-9a-f.]{66,80}")

Grant = dict[str, str | int]


class GrantError(CqError):
    """`code` is OAuth's name for the refusal."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def request_login(machine: str, address: str) -> tuple[str, DeviceRequest]:
    """The secret with which the terminal polls, and the request."""
    now, secret = timezone.now(), secrets.token_urlsafe(32)
    DeviceRequest.objects.filter(expires_at__lte=now).delete()
    return secret, DeviceRequest.objects.create(
        secret_hash=hash_secret(secret),
        user_code="-".join(get_random_string(4, _CODE_LETTERS) for _ in range(2)),
        machine="".join(filter(str.isprintable, machine[:MAX_NAME])).strip() or "Unnamed machine",
        address=address,
        expires_at=now + timedelta(seconds=REQUEST_SECONDS),
    )


def find_request(typed: str) -> DeviceRequest | None:
    letters = re.sub("[^A-Z]", "", typed.upper())
    return DeviceRequest.objects.undecided().filter(user_code=f"{letters[:4]}-{letters[4:]}").first()


@transaction.atomic
def approve(request: DeviceRequest, user: User, organization: Organization | None) -> None:
    login = add_credential(user, organization, request.machine, secrets.token_hex(32), IDLE_DAYS, is_login=True)
    if not DeviceRequest.objects.undecided().filter(pk=request.pk).update(login=login):
        raise ConflictError("This code was used already, or has expired.")


def deny(request: DeviceRequest) -> None:
    DeviceRequest.objects.undecided().filter(pk=request.pk).update(denied=True)


def redeem(secret: str) -> Grant:
    """Can be repeated until the login is first used, since a reply may be lost."""
    request = DeviceRequest.objects.filter(secret_hash=hash_secret(secret), expires_at__gt=timezone.now()).first()
    if request is None:
        raise GrantError("expired_token", "The code has expired.")
    if request.denied:
        raise GrantError("access_denied", "The login was denied in the browser.")
    if request.login is None:
        raise GrantError("authorization_pending", "The login waits for approval.")
    if request.login.last_used_at or request.login.refreshes or request.login.revoked_at:
        raise GrantError("invalid_grant", "The code was used already.")
    return _grant(request.login, 0)


def refresh(token: str) -> Grant:
    """Each refresh token has one successor, so a repeated request gets the same one.

    A token older than that shows that two machines hold the login, and ends it.
    """
    login, count = _login_of(token)
    if count < login.refreshes - 1:
        revoke(token)
        raise GrantError("invalid_grant", "This login was copied, and is now revoked.")
    now, user = timezone.now(), login.user
    if user is None or not user.is_active or login.revoked_at or login.expires_at <= now:
        raise GrantError("invalid_grant", "This login was revoked, or has expired.")
    if user.last_login is None or now - user.last_login > timedelta(days=settings.SIGNIN_DAYS):
        raise GrantError("invalid_grant", f"Sign in again at {settings.BASE_URL}/signin/")
    renewed = ApiKey.objects.filter(pk=login.pk, refreshes__lte=count)
    renewed.update(refreshes=count + 1, expires_at=now + timedelta(days=IDLE_DAYS))
    return _grant(login, count + 1)


def revoke(token: str) -> None:
    ApiKey.objects.filter(pk=_login_of(token)[0].pk).revoke()


def _login_of(token: str) -> tuple[ApiKey, int]:
    parts = _REFRESH_TOKEN.fullmatch(token)
    login = ApiKey.objects.filter(public_id=parts[1], is_login=True).first() if parts else None
    if login is None or (count := tokens.number_in(token, tokens.REFRESH, login)) is None:
        raise GrantError("invalid_grant", "This is no refresh token of this server.")
    return login, count


def _grant(login: ApiKey, refreshes: int) -> Grant:
    return {
        "token_type": "Bearer",
        "access_token": tokens.token_for(tokens.ACCESS, login, int(time.time()) + TOKEN_SECONDS),
        "expires_in": TOKEN_SECONDS,
        "refresh_token": tokens.token_for(tokens.REFRESH, login, refreshes),
    }
