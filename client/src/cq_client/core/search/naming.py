"""What it means that two runs have other names in the same message.

In `No module named 'x'` the name is the meaning; in ``cannot borrow `x` as mutable`` it is an accident. The less the
fixed words say, the more the name does. The unit's author knows best: a name that the prose cites matters.
"""

from __future__ import annotations

from cq_client.core.search.message import CAUSE, EXPLANATION, PATH
from cq_client.core.search.vocabulary import ABSENT, FILLER, GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from cq_client.core.search.message import Token
    from cq_client.core.search.wording import Prose

    Names = list[tuple[Token, float]]  # each with the weight of its place

_ALIKE = 0.85


def naming(seen: Names, recorded: Names, specific: float, prose: Prose) -> float:
    """A factor from 0 to 1. `specific` is how much the shared fixed words tell this failure from others."""
    stated = [(name, place) for name, place in recorded if place > EXPLANATION]
    if specific < 1:  # `cannot find symbol`, and the symbol on the next line
        stated = stated or recorded
    if not stated:
        return 1.0
    others = [name for name, _ in seen]
    alike = {name: _likeness(name, others, prose) for name, _ in stated}
    mean = sum(alike.values()) / len(alike)
    vagueness = max(0.0, 1 - specific)
    seen_terms = {term for name in others for term in name.terms}
    lost = {
        name.key: _lost(name, alike[name], seen_terms, prose) for name in alike if vagueness or PATH not in name.shape
    }
    headlined = sum(lost.values())
    absent_in_one = ABSENT & (seen_terms ^ {term for name, _ in recorded for term in name.terms})
    # A missing value that turns up is another failure. One that was recorded may have been chance.
    turned_up = any(place > EXPLANATION and absent_in_one.intersection(name.terms) for name, place in seen)
    if any(_cited(name, prose.explained) for name in others if all(name.key != own.key for own in alike)):
        headlined *= 0.3
    return (
        (0.92 + 0.08 * mean)
        * (1 - 0.5 * vagueness * (1 - alike[_subject(stated)]))
        * (1 - 0.5 * (1.0 if turned_up else vagueness) * bool(absent_in_one))
        * (1 - 0.4 * min(1.0, headlined))
    )


def _lost(name: Token, likeness: float, seen_terms: Set[str], prose: Prose) -> float:
    """How far a name that the summary cites is missing. Of `dialects:postgres`, it need only cite what differs."""
    if _cited(name, prose.summary):
        return 1 - likeness
    differing = _telling(name) - seen_terms
    return float(likeness < _ALIKE and set() < differing < set(name.terms) and differing <= prose.summary)


def _subject(names: Names) -> Token:
    """The last name of the cause is what was looked for. A path after it is only where."""
    candidates = [name for name, place in names if place == CAUSE] or [name for name, _ in names]
    return next((name for name in reversed(candidates) if PATH not in name.shape), candidates[0])


def _likeness(name: Token, others: list[Token], prose: Prose) -> float:
    if any(other.key == name.key for other in others):
        return 1.0
    terms = set(name.terms)
    cited = _telling(name) & prose.explained
    best = 0.0
    for other in others:
        overlap = len(terms.intersection(other.terms)) / (len(terms.union(other.terms)) or 1)
        best = max(best, _ALIKE * overlap**1.5)  # a shared extension is next to nothing
        if cited:
            # `vtable for Order` and `vtable for Cart`; or `np.float` and `np.int`, where the author lists both.
            if cited.issubset(other.terms) or (_cited(name, prose.explained) and _cited(other, prose.explained)):
                best = max(best, _ALIKE)
        elif other.shape == name.shape and name.shape - {PATH}:
            best = max(best, 0.6)
    return best


def _cited(name: Token, terms: Set[str]) -> bool:
    return bool(_telling(name)) and all(term in terms for term in name.terms)


def _telling(name: Token) -> set[str]:
    return {term for term in name.terms if len(term) > 1 and term not in GENERIC and term not in FILLER}
