"""Reading the index: the `Index` protocol on any `Database`."""

from __future__ import annotations

from itertools import islice

from cq_client.core.index import layout
from cq_client.core.index.bitmaps import by_total, tally
from cq_client.core.index.ranking import ShelfRanking
from cq_client.core.index.relevance import DOMAIN_COUNT_BITS, EVERY_UNIT, LIMITED, relevance_of, score_of, tag_facets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from cq_client.core.index.protocols import Database, Load
    from cq_client.core.index.ranking import Group, Ranked
    from cq_client.core.search.query import Query
    from cq_client.core.types import Unit

RAREST_TERMS = 48  # commoner ones than these change little but the time
MOST_SPARE_KEYS = 500  # asked of the store beyond those needed, as it keeps leaving keys out


class View:
    def __init__(self, database: Database, shelves: Iterable[int], load: Load, repository: str) -> None:
        self._database = database
        self._shelves = sorted(set(shelves))
        self._load = load
        self._repository = repository

    def size(self) -> int:
        return self.frequencies([EVERY_UNIT])[EVERY_UNIT]

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        counts = dict.fromkeys(terms, 0)
        for term, units in self._database.select_postings("p.term, p.units", self._shelves, sorted(counts)):
            counts[term] += units
        return counts

    def with_terms(self, terms: Iterable[str], limit: int) -> list[Unit]:
        wanted = {*terms, EVERY_UNIT}
        shelves = self._sets(wanted)
        counts = {term: sum(sets.get(term, 0).bit_count() for sets in shelves.values()) for term in wanted}
        size = counts.pop(EVERY_UNIT)
        rarest = sorted((count, term) for term, count in counts.items() if count)[:RAREST_TERMS]
        # Inverse document frequency in whole bits, which bitmaps can add up.
        weights = {term: (size // count).bit_length() for count, term in rarest}
        rankings = []
        for shelf, sets in shelves.items():
            totals = tally((sets.get(term, 0), weight) for term, weight in weights.items())
            groups = by_total(self._in_scope(_union(sets, weights), sets), totals)
            rankings.append(ShelfRanking(self._database, shelf, groups, _weight_then_confidence))
        return self._best(rankings, limit)

    def by_tags(self, query: Query) -> list[Unit]:
        domains, *context = tag_facets(query.domains, query.languages, query.frameworks, query.pattern)
        rankings = []
        for shelf, sets in self._sets(domains.union(*context, DOMAIN_COUNT_BITS) if domains else ()).items():
            groups = _relevance_groups(self._in_scope(_union(sets, domains), sets), sets, domains, context)
            rankings.append(ShelfRanking(self._database, shelf, groups, score_of))
        return self._best(
            rankings, query.limit, lambda unit: any(domain.lower() in query.domains for domain in unit["domains"])
        )

    def _sets(self, terms: Iterable[str]) -> dict[int, dict[str, int]]:
        """For each shelf, the set of slots under each of `terms` and of the facets that decide scope."""
        wanted = sorted({*terms, LIMITED, LIMITED + self._repository})
        postings: dict[tuple[int, str], list[tuple[int, int, bytes]]] = {}
        for block, term, units, slots in self._database.select_postings("p.*", self._shelves, wanted):
            shelf, number = divmod(block, layout.SHELF_BLOCKS)
            postings.setdefault((shelf, term), []).append((number, units, slots))
        sets: dict[int, dict[str, int]] = {}
        for (shelf, term), rows in postings.items():
            sets.setdefault(shelf, {})[term] = layout.unpack(rows)
        return sets

    def _in_scope(self, slots: int, sets: dict[str, int]) -> int:
        elsewhere = sets.get(LIMITED, 0)
        if self._repository:
            elsewhere ^= sets.get(LIMITED + self._repository, 0)
        return slots ^ (slots & elsewhere)

    def _best(self, rankings: list[ShelfRanking], limit: int, fits: Callable[[Unit], bool] = bool) -> list[Unit]:
        """Load units in ranked order until there are `limit` that the store is willing to show."""
        ranked = _merged([iter(ranking) for ranking in rankings])
        units: dict[int, Unit] = {}
        tried = 0
        while len(units) < limit:
            spare = min(tried - len(units), MOST_SPARE_KEYS)
            keys = [key for _, _, key in islice(ranked, limit - len(units) + spare)]
            if not keys:
                break
            tried += len(keys)
            loaded = self._load(keys)
            for key in keys:
                # Checked again, because another transaction may have given the slot to a new unit meanwhile.
                if (unit := loaded.get(key)) and unit["repository"] in ("", self._repository) and fits(unit):
                    units[key] = unit
        return list(units.values())[:limit]


def _weight_then_confidence(weight: float, confidence: float) -> float:
    return 2 * weight + confidence


def _union(sets: dict[str, int], terms: Iterable[str]) -> int:
    slots = 0
    for term in terms:
        slots |= sets.get(term, 0)
    return slots


def _relevance_groups(
    candidates: int, sets: dict[str, int], domains: set[str], context: list[set[str]]
) -> Iterator[Group]:
    """Relevance depends on three counts: domains shared, domains held, and kinds of context matched."""
    shared_counts = by_total(candidates, tally((sets.get(domain, 0), 1) for domain in domains))
    held_counts = list(by_total(candidates, [sets.get(bit, 0) for bit in DOMAIN_COUNT_BITS]))
    match_counts = list(by_total(candidates, tally((_union(sets, kind), 1) for kind in context)))
    combinations = [
        (relevance_of(shared, len(domains), held, matches), sharing, holding, matching)
        for shared, sharing in shared_counts
        for held, holding in held_counts
        if shared <= held
        for matches, matching in match_counts
    ]
    for relevance, sharing, holding, matching in sorted(combinations, key=lambda row: row[0], reverse=True):
        if slots := sharing & holding & matching:
            yield relevance, slots


def _merged(rankings: list[Iterator[Ranked]]) -> Iterator[Ranked]:
    if len(rankings) == 1:
        return rankings[0]
    from heapq import merge  # a hook on one shelf is spared the import

    return merge(*rankings, reverse=True)
