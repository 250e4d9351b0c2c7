"""Writing the audit trail."""

from accounts.models import User
from knowledge.models import Revision
from review.models import AuditEntry


def record(action: str, actor: User | None, revision: Revision) -> None:
    unit = revision.unit
    AuditEntry.objects.create(
        space_id=unit.space_id, actor=actor, action=action, unit_uid=unit.uid, revision_hash=revision.hash
    )
