"""Recording a vote."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.prepared import prepared
from knowledge import catalog, evidence
from knowledge.index import unit_index
from knowledge.models import Unit, Vote
from knowledge.spaces import advance_feed


def cast_vote(unit: Unit, voter: User, vote: Vote, version: int | None = None) -> None:
    """Record an unsaved vote on a locked unit, for the revision that the voter saw.

    In a shared space a person has one vote: a changed one replaces the old, and a repeated one keeps its place.
    """
    vote.unit, vote.voter, vote.revision = unit, voter, unit.revision
    if version and version != unit.revision.number:
        vote.revision = unit.revisions.filter(number=version).exclude(published_at=None).first() or unit.revision
    for pk, reason, ruling, action_hash in [] if unit.space.is_personal else _earlier_vote(unit, voter):
        if action_hash == unit.revision.action_hash != vote.revision.action_hash:
            return  # a late word on former advice must not erase their vote on the present one
        if (reason, action_hash) == (vote.reason, vote.revision.action_hash):
            vote.pk, vote.ruling, vote.cast_at = pk, ruling, timezone.now()
        else:
            Vote(pk=pk).delete()
    vote.save()
    save_votes(unit)


def save_votes(unit: Unit) -> None:
    """`save_unit`, for a locked unit of which only the votes changed.

    Followers get the unit again only if they would see a difference. The feed's head moves either way: by it, a voter's
    client learns that a restore lost the vote.
    """
    (head,) = advance_feed(unit.space_id, 1)
    if changed := evidence.recount(unit):
        unit.sequence = head
        unit.save(update_fields=["sequence", *changed])
    if "confidence" in changed:
        catalog.refile(unit)
        unit_index().rescore(unit.pk, unit.confidence)


@prepared
def _earlier_vote(unit: Unit, voter: User) -> QuerySet[Vote, tuple[int, str, str, str]]:
    own = Vote.objects.filter(unit=unit.pk, voter=voter.pk).order_by("pk")
    return own.values_list("pk", "reason", "ruling", "revision__action_hash")[:1]
