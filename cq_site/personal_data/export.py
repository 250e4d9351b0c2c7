"""All that the server holds about one user, as a ZIP file."""

import json
import zipfile
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F

from accounts.models import Identity, User
from knowledge.documents import export_lines
from knowledge.models import Space, Unit, Usage
from review.models import AuditEntry


def write_export(user: User, file: IO[bytes]) -> None:
    """What the user wrote in an organization that they have left is that organization's, and stays out."""
    units = Unit.objects.visible_to(user).filter(author=user).exclude(state=Unit.State.PURGED)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("account.json", json.dumps(_account(user), cls=DjangoJSONEncoder, indent=2))
        with archive.open("units.jsonl", "w") as lines:
            lines.writelines(map(str.encode, export_lines(units, whole=False)))


def _account(user: User) -> dict[str, object]:
    spaces, unit = Space.objects.visible_to(user), F("unit__uid")
    profile = ("username", "email", "date_joined", "last_login", "commons_role", "commons_standing", "banned_at")
    keys = ("name", "is_login", "read_only", "created_at", "expires_at", "last_used_at", "revoked_at")
    lists = {
        "identity": Identity.objects.filter(user=user).values("issuer", "subject"),
        "memberships": user.memberships.values("role", slug=F("organization__slug")),
        "standing_revoked_in": user.revocations.values_list("space__key", flat=True),
        "keys": user.api_keys.values(*keys),
        "signing_keys": user.signing_keys.values("fingerprint", "armored", "created_at", "revoked_at"),
        "revisions": user.revisions.filter(unit__space__in=spaces).values("number", "content", "created_at", uid=unit),
        "outcomes": user.outcomes.filter(unit__space__in=spaces).values("fate", "reason", "updated_at", uid=unit),
        "votes": user.votes.filter(unit__space__in=spaces).values("reason", "detail", "cast_at", uid=unit),
        "actions": AuditEntry.objects.filter(actor=user, space__in=spaces).values("action", "unit_uid", "created_at"),
        "usage": Usage.objects.filter(user=user).values("day", "shown", "confirmed"),
    }
    return {name: getattr(user, name) for name in profile} | {name: list(rows) for name, rows in lists.items()}
