"""A unit's confidence, confirmations and flags, derived from its baseline and its votes."""

from collections.abc import Iterable
from datetime import datetime
from typing import TypedDict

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


def counted_votes(unit: Unit) -> QuerySet[Vote]:
    """The votes on the unit's present action, in order of arrival."""
    return _counted(*_scope(unit))


def counted_flags(unit: Unit) -> list[Vote]:
    return _flags(*_scope(unit))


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


def history(unit: Unit, latest: int) -> list[tuple[int, datetime | None, float]]:
    """`(votes so far, time of the last, confidence)` before the latest votes, and after each of them."""
    baseline, steps = baseline_of(unit)["confidence"], _steps(_ballots(*_scope(unit)))
    newest_first = list(counted_votes(unit).reverse().values_list("cast_at", flat=True)[: latest + 1])
    counts = range(len(steps), max(0, len(steps) - latest) - 1, -1)
    return [
        (count, cast_at, confidence.replay_by_standing(baseline, steps[:count]))
        for count, cast_at in zip(counts, [*newest_first, None], strict=False)
    ][::-1]


def recount(unit: Unit) -> list[str]:
    """Set the unit's derived fields, and name those that changed. Votes without standing reach only its confidence."""
    baseline, scope = baseline_of(unit), _scope(unit)
    steps = _steps(_ballots(*scope))
    confirmations = steps.count((confidence.CONFIRMATION, True))
    confirmed_at = _last_confirmed_at(*scope) if confirmations else []
    flags = [vote for vote in _flags(*scope) if vote.has_standing] if (confidence.FLAG, True) in steps else []
    derived = {
        "confidence": confidence.replay_by_standing(baseline["confidence"], steps),
        "confirmations": baseline["confirmations"] + confirmations,
        "last_confirmed": max([datetime.fromisoformat(baseline["last_confirmed"]), *confirmed_at]),
        "flags": baseline["flags"] + [_as_flag(vote) for vote in flags[-FLAGS_SHOWN:]],
        "flag_count": len(baseline["flags"]) + len(flags),
        "disputed": any(vote.reason == Vote.Reason.HARMFUL for vote in flags),
    }
    changed = [name for name, value in derived.items() if getattr(unit, name) != value]
    for name in changed:
        setattr(unit, name, derived[name])
    return changed


def _steps(ballots: Iterable[tuple[str, bool]]) -> list[tuple[float, bool]]:
    return [(confidence.FLAG if reason else confidence.CONFIRMATION, standing) for reason, standing in ballots]


def _scope(unit: Unit) -> tuple[Unit, str, int]:
    """The arguments of `_counted`: the unit, its present action, and whose confirmation adds nothing."""
    return unit, unit.revision.action_hash, _NOBODY if unit.space.is_personal else unit.author_id or _NOBODY


def _counted(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote]:
    votes = Vote.objects.filter(unit=unit.pk, revision__action_hash=action_hash).exclude(ruling=Vote.Ruling.DISMISSED)
    return votes.exclude(voter=author_id, reason="").order_by("pk")


@prepared
def _ballots(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote, tuple[str, bool]]:
    """Each new vote reads these of all the earlier ones, so they are no more than the replay needs."""
    return _counted(unit, action_hash, author_id).values_list("reason", "has_standing")


@prepared
def _flags(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote]:
    return _counted(unit, action_hash, author_id).exclude(reason="")


@prepared
def _last_confirmed_at(unit: Unit, action_hash: str, author_id: int) -> QuerySet[Vote, datetime]:
    confirmations = _counted(unit, action_hash, author_id).filter(reason="", has_standing=True)
    return confirmations.order_by("-cast_at").values_list("cast_at", flat=True)[:1]


@prepared
def _first_worded_at(unit: Unit, action_hash: str) -> QuerySet[Revision, datetime]:
    wordings = Revision.objects.filter(unit=unit.pk, action_hash=action_hash)
    return wordings.order_by("number").values_list("created_at", flat=True)[:1]


def _as_flag(vote: Vote) -> dict[str, str]:
    optional = {"detail": vote.detail, "duplicate_of": vote.duplicate_of}
    return {"reason": vote.reason, "timestamp": timestamp(vote.cast_at)} | {k: v for k, v in optional.items() if v}
