"""The two searches: one for a caller who asked, and the strict one for a hook."""

from __future__ import annotations

from cq_client.core.confidence import may_show_unasked
from cq_client.core.index import tag_relevance
from cq_client.core.search import lines
from cq_client.core.search.failure import ends_in_success, statements_in
from cq_client.core.search.likeness import (
    SAME_FAILURE,
    failure_terms,
    is_worded_alike,
    messages_of,
    recorded_messages,
    with_errors_like,
)
from cq_client.core.search.query import Match
from cq_client.core.search.ranking import SIMILAR_FAILURE, Candidate, ranked, without_copies
from cq_client.core.search.tags import search_by_tags, shared_tags, tags_of
from cq_client.core.search.terminal import plain_text
from cq_client.core.search.terms import term_list, term_set
from cq_client.core.search.wording import Wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.index import Index
    from cq_client.core.search.message import Message
    from cq_client.core.search.query import Query

_CANDIDATES = 20
_QUESTION = 2000  # characters; longer text is a command's output
_RELEVANT = 0.42
_CONVINCING = 0.6
_ANOTHER_FAILURE = 0.3  # likeness
_OWN_WORDS = 1.5  # rare words
_RUNNER_UP = 0.6  # of the best result's relevance


def search(index: Index, query: Query) -> list[Match]:
    """The best units for a query, best first; none if nothing is relevant."""
    text = plain_text(query.text).strip()
    if not text:
        return search_by_tags(index, query)
    statements = statements_in(text)
    seen = messages_of(statements)
    strength = statements[0].strength if statements else lines.NOTHING
    is_output = bool(seen) and (
        len(text) > _QUESTION or strength >= (lines.COMPLAINT if "\n" in text else lines.LOGGED)
    )
    emphasis = failure_terms(seen) if is_output else dict.fromkeys(term_list(text[-_QUESTION:]), 1.0)
    for term in term_list(" ".join(tags_of(query))):
        emphasis[term] = 1.0 + 0.5 * emphasis.get(term, 0.0)
    wording = Wording(index, emphasis, is_output)
    wanted = max(_CANDIDATES, query.limit + 5)
    units = with_errors_like(index, seen, wanted) + wording.candidates(wanted)
    if query.domains:
        units += index.by_tags(query)
    # Paths and banners tell which tools ran, as tags would.
    setting = term_set(f"{text[:_QUESTION]} {text[-_QUESTION:]}") if is_output else set()
    candidates = [Candidate(unit, seen) for unit in without_copies(units)]
    for candidate in candidates:
        candidate.relevance = _relevance(candidate, wording, query, setting)
    candidates = ranked(candidates)
    least = max(_RELEVANT, _RUNNER_UP * min(1.5, max((one.relevance for one in candidates), default=0.0)))
    relevant = [one for one in candidates if one.relevance >= least]
    if is_output:
        relevant = [one for one in relevant if _is_about(one, seen, wording)]
    source = " ".join([*(statement.message for statement in statements), text[:_QUESTION], *tags_of(query)])
    return [Match(one.unit, one.score, _why(one, wording, query, source)) for one in relevant[: query.limit]]


def match_failure(index: Index, output: str, repository: str = "") -> Match | None:
    """The unit that records this very failure, if there is one that may be shown to an agent that did not ask."""
    text = plain_text(output).strip("\n")
    if ends_in_success(text):
        return None
    seen = messages_of(statements_in(text))
    units = with_errors_like(index, seen, _CANDIDATES)
    allowed = [unit for unit in units if may_show_unasked(unit) and unit["repository"] in ("", repository)]
    candidates = ranked([Candidate(unit, seen) for unit in without_copies(allowed)])
    return next((Match(one.unit, one.score, "same error") for one in candidates if one.likeness >= SAME_FAILURE), None)


def _relevance(candidate: Candidate, wording: Wording, query: Query, setting: set[str]) -> float:
    words = wording.relevance(candidate.prose)
    prose = min(words, 1 + 0.2 * (words - 1)) + 0.2 * tag_relevance(query, candidate.unit)
    error = 1.3 * candidate.likeness
    tags = candidate.prose.tags
    at_home = 0.9 + 0.5 * len(tags & setting) / (len(tags) + 1) if setting else 1.0
    return (max(prose, error) + 0.4 * min(prose, error)) * at_home


def _is_about(candidate: Candidate, seen: list[Message], wording: Wording) -> bool:
    """Whether the unit is about the failure seen, and does not merely have some of its words."""
    prose, recorded = candidate.prose, recorded_messages(candidate.error)
    least = _ANOTHER_FAILURE if is_worded_alike(seen, recorded) else SIMILAR_FAILURE
    if not recorded or candidate.likeness >= least:
        return True
    # It recorded another error, so the words that its author took from that one show nothing.
    return wording.weight_of((prose.headline | prose.body) - prose.errors) >= _OWN_WORDS


def _why(candidate: Candidate, wording: Wording, query: Query, source: str) -> str:
    if candidate.likeness >= SIMILAR_FAILURE:
        return "same error" if candidate.likeness >= SAME_FAILURE else "similar error"
    words = wording.shared_words(candidate.prose, source)
    label = "words" if candidate.relevance >= _CONVINCING else "weak match"
    return f"{label}: {', '.join(words)}" if words else shared_tags(query, candidate.unit)
