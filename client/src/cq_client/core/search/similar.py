"""Units that say what another says."""

from __future__ import annotations

from cq_client.core.search.fixes import same_fix, swaps_a_word
from cq_client.core.search.likeness import SAME_FAILURE, recorded_messages, with_errors_like
from cq_client.core.search.query import Match
from cq_client.core.search.ranking import SIMILAR_FAILURE, Candidate
from cq_client.core.search.terms import term_set
from cq_client.core.search.vocabulary import FILLER, GENERIC
from cq_client.core.search.wording import Prose, Wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from cq_client.core.index import Index
    from cq_client.core.types import Content, Unit

_CANDIDATES = 12
_SIMILAR = 0.3
_SAME_SUBJECT = 0.42


def find_similar(index: Index, content: Content, limit: int) -> list[Match]:
    """Units close to `content`, closest first, scored from 0 to 1. A stored unit is left out of its own list."""
    matches = []
    for candidate, subject in _neighbours(index, content, limit):
        repeats = _repeats(content, candidate, subject)
        closeness = max(subject, candidate.likeness)
        if closeness >= _SIMILAR and candidate.unit["id"] != dict(content).get("id"):
            why = "same error" if candidate.likeness >= SAME_FAILURE else "similar words"
            score = 0.6 * closeness + 0.1 * subject + 0.3 * repeats
            matches.append(Match(candidate.unit, score, "same failure and fix" if repeats else why))
    return sorted(matches, key=lambda match: (-match.score, match.unit["id"]))[:limit]


def find_repeat(index: Index, content: Content) -> Unit | None:
    """The most trusted unit that already gives the same fix for the same failure. In doubt there is none."""
    repeats = [one.unit for one, subject in _neighbours(index, content, 0) if _repeats(content, one, subject)]
    return min(repeats, key=lambda unit: (-unit["confidence"], unit["first_observed"]), default=None)


def _neighbours(index: Index, content: Content, more: int) -> list[tuple[Candidate, float]]:
    """Candidates, each with how far its prose is about the same subject."""
    prose = Prose(content)
    emphasis = dict.fromkeys(sorted(term_set(content["action"])), 0.7) | dict.fromkeys(sorted(prose.headline), 1.0)
    failures = [recorded_messages(error) for error in content["errors"]] or [[]]
    units = Wording(index, emphasis).candidates(_CANDIDATES + more)
    for seen in failures:
        units += with_errors_like(index, seen, _CANDIDATES)
    candidates = [
        max((Candidate(unit, seen) for seen in failures), key=lambda candidate: candidate.likeness)
        for unit in {unit["id"]: unit for unit in units}.values()
    ]
    return [(candidate, _subject(prose, candidate.prose)) for candidate in candidates]


def _repeats(content: Content, candidate: Candidate, subject: float) -> bool:
    unit = candidate.unit
    if unit["repository"] != content["repository"] or _are_apart(unit["languages"], content["languages"]):
        return False
    if unit["errors"] and content["errors"]:
        same_failure = candidate.likeness >= (SIMILAR_FAILURE if subject >= _SAME_SUBJECT else SAME_FAILURE)
    else:
        same_failure = subject >= _SAME_SUBJECT and _explain_alike(content, unit)
    return (
        same_failure
        and same_fix(content["action"], unit["action"])
        and not swaps_a_word(content["summary"], unit["summary"])
        and not (content["summary"] == unit["summary"] and swaps_a_word(content["detail"], unit["detail"]))
    )


def _explain_alike(ours: Content, theirs: Content) -> bool:
    """With no errors to compare, the prose must agree beyond the summary. Long texts share many words by chance."""
    one, other = (term_set(f"{unit['summary']} {unit['detail']}") - FILLER for unit in (ours, theirs))
    shorter = min(len(one), len(other))
    return len(one & other) >= shorter * (0.35 + 0.3 * min(1.0, shorter / 40))


def _are_apart(ours: list[str], theirs: list[str]) -> bool:
    return bool(ours and theirs) and term_set(" ".join(ours)).isdisjoint(term_set(" ".join(theirs)))


def _subject(ours: Prose, theirs: Prose) -> float:
    """How much of each summary the other unit has: whole if in its summary, by half if elsewhere."""
    return min(_covered(ours.summary, theirs), _covered(theirs.summary, ours))


def _covered(summary: Set[str], other: Prose) -> float:
    weights = {term: 0.4 if term in GENERIC else 1.0 for term in summary - FILLER}
    covered = sum(
        weight * (1.0 if term in other.summary else 0.5 * other.has(term)) for term, weight in weights.items()
    )
    return covered / sum(weights.values()) if weights else 0.0
