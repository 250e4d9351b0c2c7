"""The index's tables, and the bytes of a posting.

Each unit has a slot on its shelf, and slots come in blocks. A posting is the set of slots in one block that hold one
term or facet. Postings are ordered by block, so a write touches one small part of the table however large that is,
and no row is shared between shelves.
"""

from __future__ import annotations

from cq_client.core.index.bitmaps import bitmap_of, members

BLOCK_SLOTS = 7168  # the most that keeps a posting inside its row on a 4 KB SQLite page
SHELF_BLOCKS = 1 << 16  # blocks and slots are numbered across shelves, each shelf having a range of its own
LISTED = 24  # a posting of up to this many slots lists them, two bytes each; a larger one is a bitmap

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


def pack(offsets: list[int]) -> bytes:
    """A posting, from the places of its slots in their block."""
    if len(offsets) == 1:  # most postings
        return offsets[0].to_bytes(2, "little")
    if len(offsets) <= LISTED:
        return b"".join([offset.to_bytes(2, "little") for offset in offsets])
    return _trimmed(bitmap_of(offsets, BLOCK_SLOTS))


def pack_bitmap(bitmap: int) -> bytes:
    return pack(list(members(bitmap))) if bitmap.bit_count() <= LISTED else _trimmed(bitmap)


def _trimmed(bitmap: int) -> bytes:
    return bitmap.to_bytes((bitmap.bit_length() + 7) // 8, "little")


def unpack(postings: list[tuple[int, int, bytes]]) -> int:
    """One set from (number of the block on its shelf, units, packed slots) rows."""
    block_bytes = BLOCK_SLOTS // 8
    data = bytearray((max(postings)[0] + 1) * block_bytes)
    for number, units, packed in postings:
        start = number * block_bytes
        if units > LISTED:
            data[start : start + len(packed)] = packed
        else:
            for low, high in zip(packed[::2], packed[1::2], strict=True):
                data[start + (high << 5 | low >> 3)] |= 1 << (low & 7)
    return int.from_bytes(data, "little")
