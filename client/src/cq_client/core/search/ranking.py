"""The evidence for each candidate, and their order."""

from __future__ import annotations

from cq_client.core.confidence import is_stale
from cq_client.core.search.likeness import SAME_FAILURE, likeness, recorded_messages
from cq_client.core.search.wording import Prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.search.message import Message
    from cq_client.core.types import Unit

SIMILAR_FAILURE = 0.4
_EQUALLY_GOOD = 0.08  # in likeness: about what other names cost
_STALE = 0.6  # of a unit's confidence


class Candidate:
    """`likeness` is that of `error`, the one of the unit's errors that is most like the failure seen."""

    __slots__ = ("error", "likeness", "prose", "relevance", "score", "unit")

    def __init__(self, unit: Unit, seen: list[Message]) -> None:
        self.unit = unit
        self.prose = Prose(unit)
        errors = unit["errors"] if seen else []
        scored = [(likeness(seen, recorded_messages(error), self.prose), error) for error in errors]
        self.likeness, self.error = max(scored, default=(0.0, ""))
        self.relevance = self.score = 0.0


def without_copies(units: Iterable[Unit]) -> list[Unit]:
    """Each unit once, and of a unit and its copy in the commons only the source."""
    distinct = {unit["id"]: unit for unit in units}
    copies = {unit["commons_copy"] for unit in distinct.values()}
    return [unit for unit in distinct.values() if unit["id"] not in copies]


def ranked(candidates: list[Candidate]) -> list[Candidate]:
    """Best first. Units that match an error equally well are levelled, so that trust decides and stuffing cannot."""
    peers: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        peers.setdefault(candidate.error, []).append(candidate)
    best = max((candidate.likeness for candidate in candidates), default=0.0)
    for group in peers.values():
        level = max(candidate.likeness for candidate in group)
        relevance = max(candidate.relevance for candidate in group)
        if level >= SAME_FAILURE:
            relevance = 4.0 if level >= best - _EQUALLY_GOOD else 2.0 + level
        if level >= SIMILAR_FAILURE:
            for candidate in group:
                candidate.likeness, candidate.relevance = level, relevance
    for candidate in candidates:
        trust = candidate.unit["confidence"] * (_STALE if is_stale(candidate.unit) else 1.0)
        candidate.score = round(candidate.relevance * (0.7 + 0.6 * trust), 6)
    return sorted(candidates, key=_precedence)


def _precedence(candidate: Candidate) -> tuple[float, bool, float, str, str]:
    unit = candidate.unit
    return -candidate.score, unit["tier"] == "public", -round(candidate.likeness, 2), unit["first_observed"], unit["id"]
