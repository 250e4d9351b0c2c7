"""A unit's confidence, confirmations and flags, derived from its baseline and its votes."""

from datetime import datetime
from typing import TypedDict

from django.db.models import QuerySet

from cq_client.core import confidence
from cq_client.core.types import Flag
from cq_client.core.units import timestamp
from knowledge.models import Unit, Vote

FLAGS_SHOWN = 50


class Baseline(TypedDict):
    action_hash: str
    confidence: float
    confirmations: int
    last_confirmed: str
    flags: list[Flag]


def counted_votes(unit: Unit) -> QuerySet[Vote]:
    """The votes on the unit's present action, in order of arrival."""
    votes = unit.votes.filter(revision__action_hash=unit.revision.action_hash).exclude(ruling=Vote.Ruling.DISMISSED)
    if unit.author_id and not unit.space.is_personal:
        votes = votes.exclude(voter=unit.author_id, reason="")
    return votes.order_by("pk")


def baseline_of(unit: Unit) -> Baseline:
    """What was imported, unless the action has changed since: a changed action starts afresh."""
    action_hash = unit.revision.action_hash
    if unit.baseline and unit.baseline["action_hash"] == action_hash:
        imported: Baseline = unit.baseline
        return imported
    first_wording = unit.revisions.filter(action_hash=action_hash).earliest("number")
    return {
        "action_hash": action_hash,
        "confidence": confidence.BASELINE,
        "confirmations": 1,
        "last_confirmed": timestamp(first_wording.created_at),
        "flags": [],
    }


def replayed(baseline: float, votes: list[Vote]) -> float:
    steps = [(confidence.FLAG if vote.reason else confidence.CONFIRMATION, vote.has_standing) for vote in votes]
    return confidence.replay_by_standing(baseline, steps)


def recount(unit: Unit) -> None:
    """Set the unit's derived fields. Votes without standing reach its confidence and nothing else."""
    baseline, votes = baseline_of(unit), list(counted_votes(unit))
    confirmed_at = [vote.cast_at for vote in votes if vote.has_standing and not vote.reason]
    flags = [vote for vote in votes if vote.has_standing and vote.reason]
    unit.confidence = replayed(baseline["confidence"], votes)
    unit.confirmations = baseline["confirmations"] + len(confirmed_at)
    unit.last_confirmed = max([datetime.fromisoformat(baseline["last_confirmed"]), *confirmed_at])
    unit.flags = baseline["flags"] + [_as_flag(vote) for vote in flags[-FLAGS_SHOWN:]]
    unit.flag_count = len(baseline["flags"]) + len(flags)
    unit.disputed = any(vote.reason == Vote.Reason.HARMFUL for vote in flags)


def _as_flag(vote: Vote) -> dict[str, str]:
    optional = {"detail": vote.detail, "duplicate_of": vote.duplicate_of}
    return {"reason": vote.reason, "timestamp": timestamp(vote.cast_at)} | {k: v for k, v in optional.items() if v}
