"""Keeping the index in step with a store. Nothing here commits, and the caller lets one writer at a shelf at a time."""

from __future__ import annotations

from collections import defaultdict
from itertools import count, islice

from cq_client.core.index import layout
from cq_client.core.index.bitmaps import bitmap_of, members
from cq_client.core.index.relevance import EVERY_UNIT, settled, unit_facets
from cq_client.core.index.view import View
from cq_client.core.search.terms import index_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from cq_client.core.index.protocols import Database, Index, Load, Row
    from cq_client.core.types import Unit

BATCH_BYTES = 8_000_000  # of terms held in memory at once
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
        for key, shelf, unit in entries:
            terms = _SEPARATOR.join({*index_terms(unit), *unit_facets(unit)}).encode()
            batch[key] = (shelf, settled(unit["confidence"]), unit["id"], key, terms)
            held += len(terms)
            if len(batch) == layout.BLOCK_SLOTS or held > BATCH_BYTES:
                self._add_batch(batch)
                batch, held = {}, 0
        self._add_batch(batch)

    def remove(self, keys: Iterable[int]) -> None:
        """Forget units. A key that is not there is ignored."""
        remaining = iter(keys)
        while batch := list(islice(remaining, layout.BLOCK_SLOTS)):
            rows = self._database.run("DELETE FROM index_keys WHERE key IN ? RETURNING slot, terms", batch)
            if rows:
                self._database.run("DELETE FROM index_entries WHERE slot IN ?", [slot for slot, _ in rows])
                self._toggle(rows)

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
            self._toggle([(row[0], row[5]) for row in rows])

    def _free_slots(self, shelf: int) -> Iterator[int]:
        """Lowest first, so that slots which removals left are used again and bitmaps stay short."""
        rows = self._database.select_postings("p.block, p.units, p.slots", [shelf], [EVERY_UNIT])
        used = layout.unpack([(block % layout.SHELF_BLOCKS, *posting) for block, *posting in rows]) if rows else 0
        first, end = layout.first_slot(shelf), used.bit_length()
        yield from (first + slot for slot in members(used ^ (1 << end) - 1))
        yield from count(first + end)

    def _toggle(self, units: list[Row]) -> None:
        """Flip each (slot, terms) in the postings of its terms: that files a new unit, and unfiles an old one."""
        blocks: dict[int, list[tuple[int, bytes]]] = defaultdict(list)
        for slot, terms in units:
            block, offset = divmod(slot, layout.BLOCK_SLOTS)
            blocks[block].append((offset, terms))
        for block, block_units in blocks.items():
            offsets: dict[str, list[int]] = defaultdict(list)
            for offset, terms in block_units:
                for term in terms.decode().split(_SEPARATOR):
                    offsets[term].append(offset)
            self._toggle_in_block(block, offsets)

    def _toggle_in_block(self, block: int, offsets: dict[str, list[int]]) -> None:
        database = self._database
        is_new = database.run(
            "INSERT INTO index_blocks VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING block",
            block // layout.SHELF_BLOCKS,
            block,
        )
        sql = "SELECT term, units, slots FROM index_postings WHERE block = ? AND term IN ?"
        changed, emptied = [], []
        for term, units, slots in [] if is_new else database.run(sql, block, list(offsets)):
            bitmap = layout.unpack([(0, units, slots)]) ^ bitmap_of(offsets.pop(term), layout.BLOCK_SLOTS)
            if bitmap:
                changed.append((block, term, bitmap.bit_count(), layout.pack_bitmap(bitmap)))
            else:
                emptied.append(term)
        if emptied:
            database.run("DELETE FROM index_postings WHERE block = ? AND term IN ?", block, emptied)
        if changed:
            database.update_postings(changed)
        if offsets:
            fresh = [(block, term, len(offsets[term]), layout.pack(offsets[term])) for term in sorted(offsets)]
            database.insert("index_postings", fresh)
