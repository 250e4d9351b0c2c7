"""A unit's confidence, confirmations and flags, derived from its baseline and its votes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypedDict

from django.db.models import QuerySet

from accounts.prepared import prepared
from cq_client.core import confidence
from cq_client.core.types import Flag
from cq_client.core.units import timestamp
from knowledge.models import Revision, Unit, Vote

FLAGS_SHOWN = 50
_NOBODY = -1


class Baseline(TypedDict):
    action_hash: str
    confidence: float
    confirmations: int
    last_confirmed: str
    flags: list[Flag]


class Ballot(NamedTuple):
    """A counted vote. Each new vote reads all of a unit's, which as models would cost several times as much."""

    voter_id: int | None
    has_standing: bool
    reason: str
    cast_at: datetime
    detail: str
    duplicate_of: str


def counted_votes(unit: Unit) -> QuerySet[Vote]:
    """The votes on the unit's present action, in order of arrival."""
    return _counted(unit, unit.revision.action_hash, _interested_party(unit))


def ballots(unit: Unit) -> list[Ballot]:
    return list(map(Ballot._make, _ballots(unit, unit.revision.action_hash, _interested_party(unit))))


def baseline_of(unit: Unit) -> Baseline:
    """What was imported, unless the action has changed since: a changed action starts afresh."""
    action_hash = unit.revision.action_hash
    if unit.baseline and unit.baseline["action_hash"] == action_hash:
        imported: Baseline = unit.baseline
        return imported
    return {
        "action_hash": action_hash,
        "confidence": confidence.BASELINE,
        "confirmations": 1,
        "last_confirmed": timestamp(_first_worded_at(unit, action_hash)[0]),
        "flags": [],
    }


def replayed(baseline: float, votes: Sequence[Ballot | Vote]) -> float:
    steps = [(confidence.FLAG if vote.reason else confidence.CONFIRMATION, vote.has_standing) for vote in votes]
    return confidence.replay_by_standing(baseline, steps)


def recount(unit: Unit) -> list[str]:
    """Set the unit's derived fields, and name those that changed. Votes without standing reach only its confidence."""
    baseline, votes = baseline_of(unit), ballots(unit)
    confirmed_at = [vote.cast_at for vote in votes if vote.has_standing and not vote.reason]
    flags = [vote for vote in votes if vote.has_standing and vote.reason]
    derived = {
        "confidence": replayed(baseline["confidence"], votes),
        "confirmations": baseline["confirmations"] + len(confirmed_at),
        "last_confirmed": max([datetime.fromisoformat(baseline["last_confirmed"]), *confirmed_at]),
        "flags": baseline["flags"] + [_as_flag(vote) for vote in flags[-FLAGS_SHOWN:]],
        "flag_count": len(baseline["flags"]) + len(flags),
        "disputed": any(vote.reason == Vote.Reason.HARMFUL for vote in flags),
    }
    changed = [name for name, value in derived.items() if getattr(unit, name) != value]
    for name in changed:
        setattr(unit, name, derived[name])
    return changed


def _interested_party(unit: Unit) -> int:
    """Whose confirmation adds nothing."""
    return _NOBODY if unit.space.is_personal else unit.author_id or _NOBODY


def _counted(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote]:
    votes = Vote.objects.filter(unit=unit.pk, revision__action_hash=action_hash).exclude(ruling=Vote.Ruling.DISMISSED)
    return votes.exclude(voter=author_id, reason="").order_by("pk")


@prepared
def _ballots(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote, Any]:
    return _counted(unit, action_hash, author_id).values_list(*Ballot._fields)


@prepared
def _first_worded_at(unit: Unit, action_hash: str) -> QuerySet[Revision, datetime]:
    wordings = Revision.objects.filter(unit=unit.pk, action_hash=action_hash)
    return wordings.order_by("number").values_list("created_at", flat=True)[:1]


def _as_flag(vote: Ballot) -> dict[str, str]:
    optional = {"detail": vote.detail, "duplicate_of": vote.duplicate_of}
    return {"reason": vote.reason, "timestamp": timestamp(vote.cast_at)} | {k: v for k, v in optional.items() if v}
