"""The two searches: one for a caller who asked, and the strict one for a hook."""

from __future__ import annotations

from cq_client.core.confidence import may_show_unasked
from cq_client.core.search.failure import failure_excerpt
from cq_client.core.search.query import Match, Query
from cq_client.core.search.terms import index_terms, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.index import Index


def search(index: Index, query: Query) -> list[Match]:
    """The best units for a query, best first."""
    if not query.text:
        return [Match(unit, unit["confidence"], "tags") for unit in index.by_tags(query)]
    asked = set(words(failure_excerpt(query.text)))
    matches = [
        Match(unit, len(asked.intersection(index_terms(unit))) / len(asked), "words")
        for unit in (index.with_terms(sorted(asked), 50) if asked else [])
    ]
    return sorted((match for match in matches if match.score > 0.25), key=lambda match: -match.score)[: query.limit]


def match_failure(index: Index, output: str, repository: str = "", command: str = "") -> Match | None:
    """The unit that records this very failure, if there is one that may be shown unasked."""
    matches = search(index, Query(output, repository=repository))
    return next((m for m in matches if m.score > 0.6 and m.unit["errors"] and may_show_unasked(m.unit)), None)
