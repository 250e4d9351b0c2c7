"""Erasing a unit's text, for a secret that got past redaction. It alone cannot be reversed."""

from django.db import connection, transaction

from accounts.models import User
from cq_client.core.errors import NotAllowedError
from cq_client.core.types import Content
from cq_client.core.units import content_hash
from knowledge.models import Revision, Unit
from knowledge.spaces import commons, lock_spaces
from knowledge.units import lock_unit, save_unit
from review.models import AuditEntry, Decision
from review.roles import is_admin, may_review
from review.trust.cases import close_cases
from review.upkeep.editing import take_out

ERASED: Content = {
    "domains": [],
    "summary": "",
    "detail": "",
    "action": "",
    "languages": [],
    "frameworks": [],
    "pattern": "",
    "errors": [],
    "dead_ends": [],
    "repository": "",
    "extensions": {},
}


def may_purge(user: User, unit: Unit) -> bool:
    """A shared space's admins may, and a personal space's owner."""
    return unit.space.owner_id == user.pk or (may_review(user, unit.space) and is_admin(user, unit.space))


@transaction.atomic
def purge(user: User, unit: Unit) -> None:
    """Erase the unit, the units merged into it, and its copies in the commons. Caches follow at their next sync."""
    if not may_purge(user, unit):
        raise NotAllowedError(f"Only {'its owner' if unit.space.is_personal else 'an admin'} may purge {unit}.")
    lock_spaces([commons(), unit.space])
    _erase(user, unit)
    if connection.vendor == "sqlite":
        transaction.on_commit(_empty_write_ahead_log, robust=True)


def _erase(actor: User | None, unit: Unit) -> None:
    unit = lock_unit(unit)
    if unit.state == Unit.State.PURGED:
        return
    _take_back_merged_errors(unit)
    unit.revisions.update(content=ERASED, signature=None)
    unit.nominations.update(findings=[], internal_names=[], added_error=False)
    Decision.objects.filter(nomination__unit=unit).update(reason="")
    unit.outcomes.update(reason="")
    unit.votes.update(detail="")
    unit.revision.refresh_from_db()
    unit.baseline = None
    take_out(unit, actor, Unit.State.PURGED, "Purged. If it held a secret, revoke that secret.")
    close_cases(unit)
    unit.space.facet_counts.filter(count=0).delete()
    for merged in unit.predecessors.filter(state=Unit.State.MERGED):
        _erase(actor, merged)
    for link in unit.copies.all():
        _erase(None, link.copy)  # the commons' trail must not name the source


def _take_back_merged_errors(source: Unit) -> None:
    errors = {error for content in source.revisions.values_list("content", flat=True) for error in content["errors"]}
    moved_votes = list(source.merge.votes) if source.state == Unit.State.MERGED else []
    for holder in _holders(source, errors):
        for revision in holder.revisions.order_by("number")[1:]:
            if not errors.isdisjoint(revision.content["errors"]):
                revision.content["errors"] = [error for error in revision.content["errors"] if error not in errors]
                revision.hash, revision.signature = content_hash(revision.content), None
                revision.save()
                revision.nominations.filter(added_error=True).update(added_error=False, state="withdrawn")
        holder.votes.filter(pk__in=moved_votes).update(detail="")
        save_unit(lock_unit(holder))


def _holders(source: Unit, errors: set[str]) -> set[Unit]:
    """The units that it was merged into, also by a merge that has been reversed: their history keeps its errors."""
    holders, holder = set(), source
    while holder.state == Unit.State.MERGED and holder.successor:
        holder = holder.successor
        holders.add(holder)
    trail = AuditEntry.objects.filter(space=source.space)
    if trail.filter(unit_uid=source.uid, action="unmerged").exists():
        merges = trail.filter(action="errors merged in")
        widened = Revision.objects.filter(
            unit__uid__in=merges.values("unit_uid"), hash__in=merges.values("revision_hash")
        )
        holders |= {revision.unit for revision in widened if not errors.isdisjoint(revision.content["errors"])}
    return holders - {source}


def _empty_write_ahead_log() -> None:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
