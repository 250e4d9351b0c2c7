"""A query of tags alone."""

from __future__ import annotations

from cq_client.core.index import tag_score
from cq_client.core.search.query import Match, Query
from cq_client.core.search.ranking import without_copies
from cq_client.core.search.terms import term_list
from cq_client.core.search.wording import Prose, Wording

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.index import Index
    from cq_client.core.types import Unit


def search_by_tags(index: Index, query: Query) -> list[Match]:
    """Units that share a domain, by relevance times confidence; then units whose text has the tags."""
    units = index.by_tags(query)
    if len(units) == query.limit and any(unit["tier"] == "public" for unit in units):
        # Some may be copies of units further down, and give up their places.
        wider = Query("", query.domains, query.languages, query.frameworks, query.pattern)
        wider.limit = 2 * query.limit
        units = index.by_tags(wider)
    tagged = {unit["id"] for unit in units}
    mentions = _mentions(index, query) if len(units) < query.limit else {}
    return [
        Match(unit, tag_score(query, unit), shared_tags(query, unit)) if unit["id"] in tagged else mentions[unit["id"]]
        for unit in without_copies([*units, *(match.unit for match in mentions.values())])[: query.limit]
    ]


def tags_of(query: Query) -> tuple[str, ...]:
    return (*query.domains, *query.languages, *query.frameworks)


def shared_tags(query: Query, unit: Unit) -> str:
    held = " ".join(["", *unit["domains"], *unit["languages"], *unit["frameworks"], ""]).lower()
    return "tags: " + ", ".join([tag for tag in dict.fromkeys(tags_of(query)) if f" {tag} " in held][:3])


def _mentions(index: Index, query: Query) -> dict[str, Match]:
    """Units whose text has at least half of the domains, best first. They score nothing by the tag formula."""
    terms = {tag: term_list(tag) for tag in query.domains or tags_of(query)}
    wording = Wording(index, {term: 1.0 for tag_terms in terms.values() for term in tag_terms})
    found = []
    for unit in wording.candidates(query.limit + 5):
        prose = Prose(unit)
        mentioned = [tag for tag in terms if terms[tag] and all(map(prose.has, terms[tag]))]
        if 2 * len(mentioned) >= len(terms):
            match = Match(unit, 0.0, f"mentions {', '.join(mentioned[:3])}")
            found.append((wording.relevance(prose) * unit["confidence"], unit["id"], match))
    return {unit_id: match for _, unit_id, match in sorted(found, key=lambda row: row[:2], reverse=True)}
