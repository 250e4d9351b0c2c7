"""Whether two outputs show the same failure, when each may have several messages."""

from __future__ import annotations

from functools import lru_cache
from itertools import product
from math import sqrt

from cq_client.core.search import lines
from cq_client.core.search.failure import statements_in
from cq_client.core.search.fit import fit
from cq_client.core.search.message import CAUSE, CODE, EXPLANATION, NAME, PATH, WORD, Message
from cq_client.core.search.terms import IN_ERROR
from cq_client.core.search.vocabulary import FILLER, GENERIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.index import Index
    from cq_client.core.search.failure import Statement
    from cq_client.core.search.wording import Prose
    from cq_client.core.types import Unit

SAME_FAILURE = 0.62

_MOST_TERMS = 200
_FOLLOWER = 0.4  # later errors often follow from the first


def messages_of(statements: Iterable[Statement]) -> list[Message]:
    """The messages, with strengths relative to the leading one. One that only repeats part of another is left out."""
    messages: list[Message] = []
    for statement in statements:
        message = Message(statement.message, statement.details, statement.strength)
        said = {token.key for token, place in message.entries if token.weight or token.kind is NAME}
        if said and not any(said <= earlier.places.keys() for earlier in messages):
            messages.append(message)
    for message in messages[1:]:
        message.strength *= _FOLLOWER / max(messages[0].strength, lines.COMPLAINT)
    for message in messages[:1]:
        message.strength = 1.0
    return messages


@lru_cache(maxsize=256)
def recorded_messages(error: str) -> list[Message]:
    return messages_of(statements_in(error))


def failure_terms(seen: list[Message]) -> dict[str, float]:
    """The emphasis on each term of a failure. Its leading message counts most, and within that the cause."""
    emphasis: dict[str, float] = {}
    for message in seen:
        is_vague = sum(token.specific for token, place in message.entries if place == CAUSE) < 1
        for token, place in message.entries:
            weight = min(1.0, 0.2 + message.strength) * (1.0 if place == CAUSE else 0.2 + place)
            if token.kind is NAME:
                weight *= 1.0 if is_vague and PATH not in token.shape else 0.7
            elif token.kind is CODE and len(token.terms) > 1:  # its parts are not words of the message
                weight *= 0.7
            for term in token.terms:
                emphasis[term] = max(weight, emphasis.get(term, 0.0))
    return emphasis


def with_errors_like(index: Index, seen: list[Message], limit: int) -> list[Unit]:
    emphasis = failure_terms(seen)
    terms = sorted(emphasis, key=lambda term: -emphasis[term])[:_MOST_TERMS]
    return index.with_terms([IN_ERROR + term for term in terms], limit) if terms else []


def likeness(seen: list[Message], recorded: list[Message], prose: Prose) -> float:
    """From 0 to 1: the best fit of two messages, lowered if the rest of the outputs tell different stories."""
    if not seen or not recorded:
        return 0.0
    fits = [[fit(ours, theirs, prose) for ours in seen] for theirs in recorded]
    weights = [_importance(message, prose) for message in recorded]
    weights = [weight / max(weights) for weight in weights]
    strengths = [message.strength for message in seen]
    best = 0.0
    for row, weight in enumerate(weights):
        # Neither a warning that the unit happened to record, nor one that this run prints in passing, is the failure.
        scores = [
            closest * min(1.0, 0.45 + weight) * min(1.0, 0.35 + 3.5 * ours.strength)
            for closest, ours in zip(fits[row], seen, strict=True)
        ]
        if (score := max(scores)) > best:
            closest = fits[row][scores.index(score)]
            lacking = min(1.5, _unmatched(recorded, weights, map(max, fits), closest))
            extra = min(1.0, _unmatched(seen, strengths, map(max, zip(*fits, strict=True)), closest))
            best = max(best, score / (1 + 0.2 * lacking + 0.05 * extra + 2 * min(lacking, extra)))
    return best


def is_worded_alike(seen: list[Message], recorded: list[Message]) -> bool:
    """Whether a message of each differs from the other only in names, or by saying more."""
    pairs = product(map(_known_words, seen), map(_known_words, recorded))
    return any(ours & theirs and (ours <= theirs or theirs <= ours) for ours, theirs in pairs)


def _known_words(message: Message) -> set[str]:
    return {
        token.key for token, place in message.entries if token.kind is WORD and token.weight and place > EXPLANATION
    }


def _unmatched(messages: list[Message], weights: list[float], fits: Iterable[float], closest: float) -> float:
    """The weight of the messages that fit much worse than the `closest`. Other names lower every fit alike."""
    return sum(
        weight * min(1.0, max(0.0, (0.7 - best / closest) / 0.3))
        for message, weight, best in zip(messages, weights, fits, strict=True)
        if message.weighty  # one of names alone fits nothing, not even itself
    )


def _importance(message: Message, prose: Prose) -> float:
    """Of several messages, a unit is about the one that says most, and that its prose echoes.

    The others may be what its author's machine prints on every run.
    """
    terms = {term for token, _ in message.entries[:20] for term in token.terms} - FILLER
    echoes = [*terms & prose.summary, *terms & (prose.summary | prose.body)]  # those in the summary count double
    echoed = sum(0.3 if term in GENERIC else 1.0 for term in echoes)
    said = sum(place * (0.5 if token.kind is NAME else token.weight) for token, place in message.entries)
    return sqrt(message.strength) * (0.3 + min(echoed, 6.0)) * min(1.0, 0.3 + said / 3)
