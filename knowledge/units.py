"""The writes that all state changes are made of. They check no permission and run in the caller's transaction."""

import hashlib
from collections.abc import Sequence
from typing import Any

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from accounts.prepared import prepared
from cq_client.core.types import Content, Signature
from cq_client.core.units import content_hash, repeat_key
from knowledge import catalog, evidence
from knowledge.index import unit_index
from knowledge.models import Outcome, PendingShelf, Revision, Space, Unit
from knowledge.spaces import advance_feed, lock_space


def draft_revision(content: Content, author: User | None, signature: Signature | None = None) -> Revision:
    action_hash = hashlib.sha256(" ".join(content["action"].split()).encode()).hexdigest()[:16]
    return Revision(
        number=1,
        content=content,
        hash=content_hash(content),
        action_hash=action_hash,
        author=author,
        signature=signature,
    )


def add_units(space: Space, drafts: Sequence[tuple[Unit, Revision]]) -> None:
    """Store new units with their first revisions, in a fixed number of statements."""
    now = timezone.now()
    for (unit, revision), sequence in zip(drafts, advance_feed(space.pk, len(drafts)), strict=True):
        unit.space, unit.sequence, unit.repeat_key = space, sequence, repeat_key(revision.content)
        unit.published_at = revision.published_at = now if unit.state == Unit.State.LIVE else None
    units = Unit.objects.bulk_create(unit for unit, _ in drafts)
    for unit, revision in drafts:
        revision.unit = unit
    Revision.objects.bulk_create(revision for _, revision in drafts)
    for unit, revision in drafts:
        unit.current = revision
    rows = space.units.filter(sequence__gte=units[0].sequence)
    rows.update(current=Subquery(Revision.objects.filter(unit=OuterRef("pk")).values("pk")))
    unit_index().add((unit.pk, shelf, _as_indexed(unit)) for unit in units if (shelf := _shelf(unit)))
    catalog.file_new(space.pk, units)


def add_revision(unit: Unit, content: Content, author: User | None, signature: Signature | None = None) -> Revision:
    """Store a further wording of a locked unit. Nobody is served it before `publish`."""
    revision = draft_revision(content, author, signature)
    revision.unit, revision.number = unit, unit.revisions.aggregate(last=Max("number"))["last"] + 1
    revision.save()
    return revision


def lock_unit(unit: Unit) -> Unit:
    """Wait for the other writers of the unit's space, and return the unit as it is then."""
    space = lock_space(unit.space_id)
    [unit] = _afresh(unit)
    unit.space = space
    return unit


@prepared
def _afresh(unit: Unit) -> QuerySet[Unit]:
    return Unit.objects.select_related("current").filter(pk=unit.pk)


def publish(unit: Unit, revision: Revision, *, reviewed: bool) -> None:
    """Serve this revision of a locked unit."""
    revision.published_at, revision.reviewed = timezone.now(), reviewed
    revision.save(update_fields=["published_at", "reviewed"])
    unit.current, unit.state, unit.successor = revision, Unit.State.LIVE, None
    unit.published_at = unit.published_at or revision.published_at
    save_unit(unit)


def save_unit(unit: Unit) -> None:
    """Store a locked unit's change, with all that follows from it: evidence, feed, search index and catalog."""
    evidence.recount(unit)
    unit.repeat_key = repeat_key(unit.revision.content)
    (unit.sequence,) = advance_feed(unit.space_id, 1)
    unit.save()
    catalog.refile(unit)
    if shelf := _shelf(unit):
        unit_index().add([(unit.pk, shelf, _as_indexed(unit))])
    else:
        unit_index().remove([unit.pk])


def tell(user_id: int | None, unit: Unit, fate: Outcome.Fate, reason: str = "") -> None:
    """Leave word for a contributor. Their clients get it with the unit's next `save_unit`."""
    if user_id is not None:
        Outcome.objects.bulk_create(
            [Outcome(user_id=user_id, unit=unit, fate=fate, reason=reason)],
            update_conflicts=True,
            unique_fields=["user", "unit"],
            update_fields=["fate", "reason", "updated_at"],
        )


def _as_indexed(unit: Unit) -> Any:
    """All that the search index reads of a unit."""
    return unit.revision.content | {"id": unit.uid, "confidence": unit.confidence}


def _shelf(unit: Unit) -> int | None:
    """The unit's place in the search index: its space's id, or the negated id of a `PendingShelf`."""
    if unit.state == Unit.State.LIVE:
        return unit.space_id
    if unit.state == Unit.State.PENDING and unit.author_id:
        return -PendingShelf.objects.get_or_create(space_id=unit.space_id, author_id=unit.author_id)[0].pk
    return None
