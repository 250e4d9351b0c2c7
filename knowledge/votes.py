"""Recording a vote."""

from django.utils import timezone

from accounts.models import User
from knowledge.models import Unit, Vote
from knowledge.units import save_unit


def cast_vote(unit: Unit, voter: User, vote: Vote, version: int | None = None) -> None:
    """Record an unsaved vote on a locked unit, for the revision that the voter saw.

    In a shared space a person has one vote: a changed one replaces the old, and a repeated one keeps its place.
    """
    seen = unit.revisions.filter(number=version).exclude(published_at=None).first() if version else None
    vote.unit, vote.voter, vote.revision = unit, voter, seen or unit.revision
    earlier = None if unit.space.is_personal else unit.votes.filter(voter=voter).select_related("revision").first()
    if earlier and earlier.revision.action_hash == unit.revision.action_hash != vote.revision.action_hash:
        return  # a late word on former advice must not erase their vote on the present one
    if earlier and (earlier.reason, earlier.revision.action_hash) == (vote.reason, vote.revision.action_hash):
        vote.pk, vote.ruling, vote.cast_at = earlier.pk, earlier.ruling, timezone.now()
    elif earlier:
        earlier.delete()
    vote.save()
    save_unit(unit, only_votes_changed=True)
