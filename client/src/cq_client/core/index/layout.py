"""The index's tables, and the bytes of a posting.

Each unit has a slot on its shelf, and slots come in blocks. A posting is the set of slots in one block that hold one
term or facet. Postings are ordered by block, so a write touches one small part of the table however large that is,
and no row is shared between shelves.
"""

from __future__ import annotations

from cq_client.core.index.bitmaps import members

BLOCK_SLOTS = 1 << 15  # so that a full posting fills one SQLite page
SHELF_BLOCKS = 1 << 14  # blocks and slots are numbered across shelves, each shelf having a range of its own
LISTED = 96  # a posting of up to this many slots lists them, two bytes each; a larger one is a bitmap

TABLES = ("index_blocks", "index_postings", "index_entries", "index_keys")
SCHEMA = (
    "CREATE TABLE IF NOT EXISTS index_blocks (shelf {int}, block {int}, PRIMARY KEY (shelf, block)) {clustered}",
    "CREATE TABLE IF NOT EXISTS index_postings"
    " (block {int}, term {text}, units {int}, slots {bytes}, PRIMARY KEY (block, term)) {clustered}",
    "CREATE TABLE IF NOT EXISTS index_entries"
    " (slot {int} PRIMARY KEY, shelf {int}, confidence {float}, id {text}, key {int})",
    "CREATE INDEX IF NOT EXISTS index_entries_order ON index_entries (shelf, confidence, id, key, slot)",
    # The terms are kept so that removing a unit needs neither its text nor the tokenizer that indexed it.
    "CREATE TABLE IF NOT EXISTS index_keys (key {int} PRIMARY KEY, slot {int}, terms {bytes})",
)


def first_slot(shelf: int) -> int:
    return shelf * SHELF_BLOCKS * BLOCK_SLOTS


def listed(offset: int) -> bytes:
    """A slot's place in its block, as a posting lists it."""
    return offset.to_bytes(2, "little")


def with_slots(units: int, packed: bytes, slots: bytearray) -> tuple[int, bytes]:
    """A posting's count and bytes after adding the `listed` slots, none of which it has."""
    total = units + len(slots) // 2
    if total <= LISTED:
        return total, packed + slots
    return total, _flipped(packed, slots) if units > LISTED else _flipped(b"", packed + slots)


def without_slots(units: int, packed: bytes, slots: bytearray) -> tuple[int, bytes]:
    """A posting's count and bytes after removing the `listed` slots, all of which it has."""
    total = units - len(slots) // 2
    bitmap = _flipped(packed, slots) if units > LISTED else _flipped(b"", packed + slots)
    if total > LISTED:
        return total, bitmap
    return total, b"".join(map(listed, members(int.from_bytes(bitmap, "little"))))


def unpack(postings: list[tuple[int, int, bytes]]) -> int:
    """One set from (number of the block on its shelf, units, packed slots) rows."""
    data = bytearray()
    for number, units, packed in sorted(postings):
        data += bytes(number * BLOCK_SLOTS // 8 - len(data))
        data += packed if units > LISTED else _flipped(b"", packed)
    return int.from_bytes(data, "little")


def _flipped(bitmap: bytes, slots: bytes | bytearray) -> bytes:
    highs = slots[1::2]
    data = bytearray(bitmap.ljust(max(highs) + 1 << 5, b"\0"))
    for low, high in zip(slots[::2], highs, strict=True):
        data[high << 5 | low >> 3] ^= 1 << (low & 7)
    return bytes(data)
