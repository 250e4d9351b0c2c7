"""Units that say what another says."""

from __future__ import annotations

from cq_client.core.index import Index
from cq_client.core.search.query import Match
from cq_client.core.search.terms import index_terms
from cq_client.core.types import Content, Unit


def find_similar(index: Index, content: Content, limit: int) -> list[Match]:
    """Units close to `content`, closest first. A stored unit is left out of its own list."""
    mine = set(index_terms(content))
    matches = []
    for unit in index.with_terms(sorted(mine), 30):
        theirs = set(index_terms(unit))
        if unit["id"] != dict(content).get("id"):
            matches.append(Match(unit, len(mine & theirs) / len(mine | theirs), "similar words"))
    return sorted((match for match in matches if match.score > 0.3), key=lambda match: -match.score)[:limit]


def find_repeat(index: Index, content: Content) -> Unit | None:
    """The unit that already gives the same fix for the same failure."""
    return next((match.unit for match in find_similar(index, content, 1) if match.score > 0.95), None)
