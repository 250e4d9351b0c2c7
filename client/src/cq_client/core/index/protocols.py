"""What search asks of an index, and what an index asks of its store."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from cq_client.core.search.query import Query
from cq_client.core.types import Unit

Row: TypeAlias = tuple[Any, ...]
Load: TypeAlias = Callable[[list[int]], Mapping[int, Unit]]  # may leave out keys that the reader must not see


class Index(Protocol):
    """A read view of some shelves. Units limited to another repository are counted, but never returned."""

    def size(self) -> int:
        """How many units the shelves hold."""

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many units hold each term; 0 for one that none holds."""

    def with_terms(self, terms: Iterable[str], limit: int) -> list[Unit]:
        """Up to `limit` units, those that hold the rarest and most of `terms` first, then the most trusted."""

    def by_tags(self, query: Query) -> list[Unit]:
        """Of the units that share a domain with the query, exactly the best by `tag_score`, then by higher id."""


class Database(Protocol):
    """One connection. Statements mark values with `?`, and test membership in a list with `IN ?`."""

    def run(self, sql: str, *values: object) -> list[Row]: ...

    def insert(self, table: str, rows: Sequence[Row]) -> None: ...

    def update_postings(self, rows: Sequence[Row]) -> None:
        """Overwrite existing (block, term, units, slots) rows."""

    def block_postings(self, block: int, terms: list[str]) -> list[Row]:
        """The (term, units, slots) rows of `terms` in one block."""

    def select_postings(self, columns: str, shelves: list[int], terms: list[str]) -> list[Row]:
        """Select from `p`, the postings of `terms` in every block of `shelves`, with one index lookup for each."""
