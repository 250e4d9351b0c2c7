"""Keeping the index in step with a store. Nothing here commits, and the caller lets one writer at a shelf at a time."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, count, islice

from cq_client.core.index import layout
from cq_client.core.index.bitmaps import members
from cq_client.core.index.relevance import EVERY_UNIT, settled, unit_facets
from cq_client.core.index.view import View
from cq_client.core.search.terms import index_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypeAlias, TypeVar

    from cq_client.core.index.protocols import Database, Index, Load, Row
    from cq_client.core.types import Unit

    Item = TypeVar("Item")
    Change: TypeAlias = Callable[[int, bytes, bytearray], tuple[int, bytes]]

BATCH_BYTES = 24_000_000  # of terms held in memory at once
STATEMENT_ROWS = 10_000
READ_AHEAD = 256
_SEPARATOR = "\0"  # the one character that no tag can hold


class UnitIndex:
    """A key is a store's row id for a unit, and a shelf its id for a space."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def view(self, shelves: Iterable[int], load: Load, repository: str = "") -> Index:
        return View(self._database, shelves, load, repository)

    def add(self, entries: Iterable[tuple[int, int, Unit]]) -> None:
        """Index (key, shelf, unit) entries, replacing any key already there. One long call beats many short ones."""
        batch: dict[int, Row] = {}
        held = 0
        # Making a few hundred entries, then tokenizing them, keeps each step's code and tables in the CPU's cache.
        for key, shelf, unit in chain.from_iterable(_batches(entries, READ_AHEAD)):
            terms = _SEPARATOR.join({*index_terms(unit), *unit_facets(unit)}).encode()
            batch[key] = (shelf, settled(unit["confidence"]), unit["id"], key, terms)
            held += len(terms)
            if len(batch) == layout.BLOCK_SLOTS or held > BATCH_BYTES:
                self._add_batch(batch)
                batch, held = {}, 0
        self._add_batch(batch)

    def remove(self, keys: Iterable[int]) -> None:
        """Forget units. A key that is not there is ignored."""
        for batch in _batches(keys, STATEMENT_ROWS):
            rows = self._database.run("DELETE FROM index_keys WHERE key IN ? RETURNING slot, terms", batch)
            if rows:
                self._database.run("DELETE FROM index_entries WHERE slot IN ?", [slot for slot, _ in rows])
                self._refile(rows, layout.without_slots)

    def rescore(self, key: int, confidence: float) -> None:
        self._database.run(
            "UPDATE index_entries SET confidence = ? WHERE slot = (SELECT slot FROM index_keys WHERE key = ?)",
            settled(confidence),
            key,
        )

    def clear(self, shelf: int) -> None:
        run = self._database.run
        run("DELETE FROM index_keys WHERE key IN (SELECT key FROM index_entries WHERE shelf = ?)", shelf)
        run("DELETE FROM index_entries WHERE shelf = ?", shelf)
        blocks = run("DELETE FROM index_blocks WHERE shelf = ? RETURNING block", shelf)
        run("DELETE FROM index_postings WHERE block IN ?", [block for (block,) in blocks])

    def _add_batch(self, batch: dict[int, Row]) -> None:
        self.remove(batch)
        free = {shelf: self._free_slots(shelf) for shelf in {row[0] for row in batch.values()}}
        rows = [(next(free[row[0]]), *row) for row in batch.values()]
        if rows:
            self._database.insert("index_entries", [row[:5] for row in rows])
            self._database.insert("index_keys", [(key, slot, terms) for slot, _, _, _, key, terms in rows])
            self._refile([(row[0], row[5]) for row in rows], layout.with_slots)

    def _free_slots(self, shelf: int) -> Iterator[int]:
        """Lowest first, so that slots which removals left are used again and bitmaps stay short."""
        rows = self._database.select_postings("p.block, p.units, p.slots", [shelf], [EVERY_UNIT])
        used = layout.unpack([(block % layout.SHELF_BLOCKS, *posting) for block, *posting in rows]) if rows else 0
        first, end = layout.first_slot(shelf), used.bit_length()
        yield from (first + slot for slot in members(used ^ (1 << end) - 1))
        yield from count(first + end)

    def _refile(self, units: list[Row], change: Change) -> None:
        """Apply `change` to the postings of each (slot, terms)."""
        blocks: dict[int, list[tuple[bytes, bytes]]] = defaultdict(list)
        for slot, terms in units:
            block, offset = divmod(slot, layout.BLOCK_SLOTS)
            blocks[block].append((layout.listed(offset), terms))
        for block, block_units in blocks.items():
            slots: dict[str, bytearray] = defaultdict(bytearray)
            for listed, terms in block_units:
                for term in terms.decode().split(_SEPARATOR):
                    slots[term] += listed
            self._refile_in_block(block, slots, change)

    def _refile_in_block(self, block: int, slots: dict[str, bytearray], change: Change) -> None:
        database = self._database
        sql = "INSERT INTO index_blocks VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING block"
        is_new = database.run(sql, block // layout.SHELF_BLOCKS, block)
        for terms in _batches(sorted(slots), STATEMENT_ROWS):
            old = [] if is_new else database.block_postings(block, terms)
            changed = [(block, term, *change(units, packed, slots.pop(term))) for term, units, packed in old]
            if emptied := [row[1] for row in changed if not row[2]]:
                database.run("DELETE FROM index_postings WHERE block = ? AND term IN ?", block, emptied)
            if kept := [row for row in changed if row[2]]:
                database.update_postings(kept)
            if fresh := [(block, term, *change(0, b"", slots[term])) for term in terms if term in slots]:
                database.insert("index_postings", fresh)


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
