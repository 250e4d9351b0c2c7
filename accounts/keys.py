"""API keys, in upstream's format, and the caller that one stands for."""

import base64
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from accounts.hashing import hash_secret
from accounts.models import ApiKey, Organization, User
from cq_client.core.errors import CqError, NotAllowedError

DEFAULT_DAYS = 90
_KEY = re.compile(r"cqa\.v1\.([0-9a-f]{32})\.([a-z2-7]{52})")
_LAST_USED_PRECISION = timedelta(minutes=1)  # so that a busy key does not write on every read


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
    if organization and not user.memberships.filter(organization=organization).exists():
        raise NotAllowedError(f"{user} is not a member of {organization.slug}.")
    public_id = secrets.token_hex(16)
    secret = base64.b32encode(secrets.token_bytes(32)).decode().rstrip("=").lower()
    ApiKey.objects.create(
        user=user,
        organization=organization,
        name=name,
        public_id=public_id,
        secret_hash=hash_secret(secret),
        read_only=read_only,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return f"cqa.v1.{public_id}.{secret}"


def authenticate(token: str) -> Caller:
    """Reads the database every time, so that a revocation holds from the next request on."""
    parts = _KEY.fullmatch(token)
    key = parts and ApiKey.objects.select_related("user").filter(public_id=parts[1]).first()
    if not (parts and key and secrets.compare_digest(key.secret_hash, hash_secret(parts[2]))):
        raise InvalidKeyError
    if key.user is None or not key.user.is_active:
        raise InvalidKeyError("This user was removed", "user_removed")
    now = timezone.now()
    if key.revoked_at or (key.expires_at and key.expires_at <= now):
        raise InvalidKeyError("This API key was revoked" if key.revoked_at else "This API key has expired")
    if key.last_used_at is None or now - key.last_used_at > _LAST_USED_PRECISION:
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)
    return Caller(key.user, key.organization_id, key.read_only)
