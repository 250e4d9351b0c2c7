"""Whether two messages are one message, printed in two runs.

What only one side says is more context, and costs little. When each side says something that the other does not,
they contradict each other, and that costs much.
"""

from __future__ import annotations

from itertools import pairwise

from cq_client.core.search.message import BLANK, CAUSE, CODE, EXPLANATION, LOOSE, NAME, WORD, WRAPPER
from cq_client.core.search.naming import naming
from cq_client.core.search.vocabulary import FILLER, GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from cq_client.core.search.message import Message, Token
    from cq_client.core.search.wording import Prose

_ENOUGH_WORDS = 3.0  # past this, more shared words are mostly boilerplate, and must not drown a contradiction
_FEW_WORDS = 0.4  # shared for each one that is not: plainly another message, as most candidates have
_TELLING_CAUSE = 2.0  # specific words that make a cause the same, whoever wrapped it


class _Side:
    """How the fixed words of one message fare in the other."""

    def __init__(self, ours: Message, theirs: Message, vouched: Set[str] = frozenset()) -> None:
        self.shared = self.specific = self.specific_cause = 0.0
        self.names = [(token, place) for token, place in ours.entries if token.kind is NAME]
        unshared = {CAUSE: 0.0, WRAPPER: 0.0}
        # A message has more fixed words than names. Where most words differ, it is another message.
        spare = sum(ours.places[key] > EXPLANATION for key in ours.weighty & theirs.weighty)
        strangers = sum(
            token.kind is LOOSE and token.key not in theirs.places
            for token, place in ours.entries
            if place > EXPLANATION
        )
        has_codes = any(token.kind is CODE for token, _ in theirs.entries)
        has_names = strangers <= spare - (spare > 2)
        for position, (token, place) in enumerate(ours.entries):
            if not token.weight:
                continue
            their_place = theirs.places.get(token.key, 0.0)
            is_repeat = ours.first[token.key] != position
            if is_repeat and (place != CAUSE or theirs.cause.count(token.key) >= ours.cause.count(token.key)):
                continue
            if their_place and not is_repeat and (place != CAUSE or their_place > EXPLANATION):
                self.shared += token.weight * place
                self.specific += token.specific * (1.0 if place > EXPLANATION else place)
                self.specific_cause += token.specific * (place == CAUSE)
            elif not is_repeat and has_names and _is_filled_in(ours, position, theirs):
                self.names.append((token, place))
            else:
                doubt = 0.7 if token.kind is LOOSE else 1.0
                if token.kind is CODE and not has_codes:  # a driver or a runner adds its own, or leaves them out
                    doubt = 0.3
                if token.key in vouched and not is_repeat:
                    doubt, vouched = 0.15, frozenset()
                unshared[CAUSE if place == CAUSE and token.kind is not CODE else WRAPPER] += (
                    token.weight * place * doubt
                )
        # The less the cause says, the more of the meaning is in what was being done.
        wrapping = 0.2 if self.specific_cause >= _TELLING_CAUSE else 0.6 if self.specific >= 2 * _TELLING_CAUSE else 1.5
        self.unshared = unshared[CAUSE] + wrapping * unshared[WRAPPER]


def fit(seen: Message, recorded: Message, prose: Prose) -> float:
    """From 0 to 1. The `prose` of the unit that recorded the message says which of its words and names matter."""
    if recorded.weighty.isdisjoint(seen.weighty):
        return 0.0
    old = _Side(recorded, seen)
    shared = old.shared + 0.5 * min(2.0, sum(place for token, place in old.names if token.key in seen.places))
    if shared <= _FEW_WORDS * old.unshared:
        return 0.0
    new = _Side(seen, recorded, prose.explained)  # a variant that the author wrote about is no contradiction
    if shared > _ENOUGH_WORDS:
        shared = _ENOUGH_WORDS + 0.15 * (shared - _ENOUGH_WORDS)
    doubt = 0.6 * old.unshared + 0.35 * new.unshared + 1.8 * min(old.unshared, new.unshared)
    wording = shared / (shared + doubt)
    if wording < 0.2:
        return wording
    evidence = min(1.0, 0.4 + 0.6 * shared)
    if old.specific_cause < _TELLING_CAUSE and _is_assertion(recorded):
        evidence *= 0.55
    specific = old.specific + _cited_advice(seen, recorded, prose)
    return wording * evidence * _order(seen, recorded) * naming(new.names, old.names, specific, prose)


def _cited_advice(seen: Message, recorded: Message, prose: Prose) -> float:
    """A tool may explain a vague message. What it says in both runs, and the author repeats, tells the failure."""
    advice = [token for token, place in recorded.entries if place <= EXPLANATION and token.key in seen.places]
    terms = {term for token in advice for term in token.terms if recorded.places[token.key] <= EXPLANATION}
    return max(0, len((terms & (prose.summary | prose.body)) - GENERIC - FILLER) - 1)


def _is_assertion(message: Message) -> bool:
    """Two tests that fail with the same words have nothing else in common."""
    return (
        any("assert" in token.terms[:2] for token, _ in message.entries[:3])
        or message.cause[:1] == ["expect"] == message.cause[-1:]
    )


def _order(seen: Message, recorded: Message) -> float:
    """The same words in another order are another message."""
    ours = [key for key in recorded.cause if key in seen.cause]
    theirs = [key for key in seen.cause if key in recorded.cause]
    pairs = set(pairwise(ours))
    return 1 - len(pairs.difference(pairwise(theirs))) / (len(pairs) + 1)


def _is_filled_in(ours: Message, position: int, theirs: Message) -> bool:
    """A plain word is a name after all if the other run has a name in its spot. A known word needs more proof."""
    token = ours.entries[position][0]
    if token.kind is CODE:
        return False
    before, after = _neighbours(ours, position)
    for spot, (other, _) in enumerate(theirs.entries):
        if other.kind in (NAME, BLANK) or (other.kind is not CODE and other.weight and other.key not in ours.places):
            their_before, their_after = _neighbours(theirs, spot)
            same = (before == their_before) + (after == their_after)
            if same == 2 and (other.kind in (NAME, LOOSE) or token.kind is LOOSE) and token.nameable and other.nameable:
                return True
            if same and token.kind is LOOSE and other.kind is not WORD:
                return True
    return False


def _neighbours(message: Message, position: int) -> tuple[str, str]:
    before = _anchor(message.entries[position - 1][0]) if position else ""
    is_last = position + 1 == len(message.entries) or message.entries[position + 1][1] != message.entries[position][1]
    return before, "" if is_last else _anchor(message.entries[position + 1][0])


def _anchor(token: Token) -> str:
    return NAME if token.kind in (NAME, BLANK) else token.key
