"""The tag formula, and the facets under which the index files a unit so that it can apply the formula to sets."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.search.query import Query
    from cq_client.core.types import Content, Unit

DOMAIN_WEIGHT = 0.55
CONTEXT_WEIGHT = 0.15

# A facet has a colon, which no text term has.
EVERY_UNIT = "unit:"
LIMITED = "repository:"
DOMAIN = "d:"
DOMAIN_COUNT_BITS = [f"domains:{bit}" for bit in range(8)]


def relevance_of(shared: int, asked: int, held: int, context_matches: int) -> float:
    """Relevance of a unit that holds `held` domains, `shared` of them among the `asked`."""
    jaccard = shared / (asked + held - shared) if shared else 0.0
    return DOMAIN_WEIGHT * jaccard + CONTEXT_WEIGHT * context_matches


def settled(confidence: float) -> float:
    """Without the float noise that imported confidences carry, such as 0.7999999999999999."""
    return round(float(confidence), 10)


def score_of(relevance: float, confidence: float) -> float:
    """Rounded so that products equal on paper tie, yet finely enough to keep settled confidences apart."""
    return round(relevance * confidence, 13)


def tag_relevance(query: Query, unit: Content) -> float:
    """0.55 x Jaccard of the domains, plus 0.15 each for a language, a framework and a pattern in common."""
    asked, *asked_context = tag_facets(query.domains, query.languages, query.frameworks, query.pattern)
    held, *held_context = tag_facets(unit["domains"], unit["languages"], unit["frameworks"], unit["pattern"])
    matches = sum(not ours.isdisjoint(theirs) for ours, theirs in zip(asked_context, held_context, strict=True))
    return relevance_of(len(asked & held), len(asked), len(held), matches)


def tag_score(query: Query, unit: Unit) -> float:
    return score_of(tag_relevance(query, unit), settled(unit["confidence"]))


def tag_facets(
    domains: Iterable[str], languages: Iterable[str], frameworks: Iterable[str], pattern: str
) -> tuple[set[str], set[str], set[str], set[str]]:
    pattern = pattern.strip()
    return (
        {DOMAIN + domain.lower() for domain in domains},
        {"l:" + language.lower() for language in languages},
        {"f:" + framework.lower() for framework in frameworks},
        {"p:" + pattern.lower()} if pattern else set(),
    )


def unit_facets(unit: Content) -> list[str]:
    domains, languages, frameworks, pattern = tag_facets(
        unit["domains"], unit["languages"], unit["frameworks"], unit["pattern"]
    )
    count = min(len(domains), 2 ** len(DOMAIN_COUNT_BITS) - 1)  # a unit from upstream's database may break any limit
    facets = [EVERY_UNIT, *domains, *languages, *frameworks, *pattern]
    facets += [DOMAIN_COUNT_BITS[bit] for bit in range(count.bit_length()) if count >> bit & 1]
    if unit["repository"]:
        facets += [LIMITED, LIMITED + unit["repository"]]
    return facets
