"""API keys, in upstream's format, and the caller that a key or a login's token stands for."""

import base64
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import tokens
from accounts.hashing import hash_secret
from accounts.models import ApiKey, Organization, User
from accounts.prepared import prepared
from cq_client.core.errors import CqError, InvalidInputError, NotAllowedError

DEFAULT_DAYS = 90
MAX_DAYS = 365
MAX_NAME = 64
NEEDS_KEY = "This needs an API key, sent as `Authorization: Bearer KEY`"
_CREDENTIAL = re.compile(r"cq[at]\.v1\.([0-9a-f]{32})\.([0-9a-z.]{52,80})")
_LAST_USED_PRECISION = timedelta(hours=1)  # an agent syncs once a minute, and should not write each time


class InvalidKeyError(CqError):
    def __init__(self, message: str = "Invalid API key", code: str = "invalid_key") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Caller:
    """An agent acting for a user. Its proposals go to the organization, or with none to the personal space."""

    user: User
    organization_id: int | None
    read_only: bool = False

    def require_write(self) -> None:
        if self.read_only:
            raise NotAllowedError("This key is read-only.")


def issue_key(
    user: User, organization: Organization | None, *, name: str, days: int = DEFAULT_DAYS, read_only: bool = False
) -> str:
    """Return the new key's text, which is never available again."""
    secret = base64.b32encode(secrets.token_bytes(32)).decode().rstrip("=").lower()
    key = add_credential(user, organization, name, secret, days, read_only=read_only)
    return f"cqa.v1.{key.public_id}.{secret}"


def add_credential(
    user: User, organization: Organization | None, name: str, secret: str, days: int, **flags: bool
) -> ApiKey:
    if organization and not user.memberships.filter(organization=organization).exists():
        raise NotAllowedError(f"{user} is not a member of {organization.slug}.")
    if not 1 <= days <= MAX_DAYS:
        raise InvalidInputError("days", f"must be from 1 to {MAX_DAYS}")
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise InvalidInputError("name", f"must be 1 to {MAX_NAME} printable characters")
    return ApiKey.objects.create(
        user=user,
        organization=organization,
        name=name,
        public_id=secrets.token_hex(16),
        secret_hash=hash_secret(secret),
        expires_at=timezone.now() + timedelta(days=days),
        **flags,
    )


def authenticate(token: str) -> Caller:
    """Reads the database every time, so that a revocation holds from the next request on."""
    parts = _CREDENTIAL.fullmatch(token)
    key = next(iter(_keys_named(parts[1])), None) if parts else None
    if not (parts and key):
        raise InvalidKeyError
    token_expiry = tokens.number_in(token, tokens.ACCESS, key) if key.is_login else None
    if token_expiry is None and not secrets.compare_digest(key.secret_hash, hash_secret(parts[2])):
        raise InvalidKeyError
    user, now, what = key.user, timezone.now(), "login" if key.is_login else "API key"
    if user is None or not user.is_active:
        raise InvalidKeyError("This user was removed", "user_removed")
    if key.revoked_at or key.expires_at <= now:
        raise InvalidKeyError(f"This {what} {'was revoked' if key.revoked_at else 'has expired'}")
    if (token_expiry is not None and token_expiry <= time.time()) or (user.vouched_until and user.vouched_until <= now):
        raise InvalidKeyError(f"This {what} has expired until you sign in again at {settings.BASE_URL}/signin/")
    if key.last_used_at is None or now - key.last_used_at > _LAST_USED_PRECISION:
        with suppress(OperationalError), _without_waiting():  # a full disk or a long import must not stop reads
            unlocked = ApiKey.objects.filter(pk=key.pk).select_for_update(skip_locked=True, no_key=True)
            ApiKey.objects.filter(pk__in=unlocked.values("pk")).update(last_used_at=now)
    return Caller(user, key.organization_id, key.read_only)


def bearer_caller(authorization: str) -> Caller:
    if not authorization:
        raise InvalidKeyError(NEEDS_KEY)
    scheme, _, token = authorization.partition(" ")
    return authenticate(token.strip() if scheme.lower() == "bearer" else "")


@prepared
def _keys_named(public_id: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.select_related("user").filter(public_id=public_id)


@contextmanager
def _without_waiting() -> Iterator[None]:
    """PostgreSQL skips a locked row, in a transaction. SQLite has one writer at a time, and gives up at once.

    It gets no transaction: Django leaves the cursor of a failed BEGIN to the garbage collector, which can then block a
    thread that holds the write lock on the connection of one that waits for it.
    """
    if connection.vendor != "sqlite":
        with transaction.atomic():
            yield
        return
    (patience,) = connection.connection.execute("PRAGMA busy_timeout").fetchone()
    connection.connection.execute("PRAGMA busy_timeout = 0")
    try:
        yield
    finally:
        connection.connection.execute(f"PRAGMA busy_timeout = {patience}")
