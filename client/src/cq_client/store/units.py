"""Rows of units, kept in step with the search index."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cq_client.core.errors import ConflictError, InvalidInputError, UnknownUnitError
from cq_client.core.types import Unit
from cq_client.core.units import repeat_key, timestamp
from cq_client.store.database import Store
from cq_client.store.reading import OWN_SHELF, RANK_COMMONS, RANK_OWN, RANK_PRIVATE, SERVED

encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode

_COLUMNS = "key, shelf, (SELECT server FROM shelves WHERE shelves.id = shelf), retired, data"
_PUT = """INSERT INTO units (shelf, id, rank, repeat_key, commons_copy, confidence, data) VALUES (?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id, shelf) DO UPDATE SET repeat_key = excluded.repeat_key, confidence = excluded.confidence,
        commons_copy = coalesce(excluded.commons_copy, commons_copy), data = excluded.data, server_data = NULL
    RETURNING key"""


class Row(NamedTuple):
    key: int
    shelf: int
    server: str  # "" for an own unit
    retired: bool
    unit: Unit

    def require_in_use(self) -> None:
        if self.retired:
            successor = self.unit["superseded_by"]
            fate = f"superseded by {successor}" if successor else "withdrawn or removed"
            raise ConflictError(f"unit_id: {self.unit['id']} was {fate}")


def put(store: Store, shelf: int, units: Iterable[Unit]) -> None:
    """Add units to a shelf, replacing those with the same id."""

    def entry(unit: Unit) -> tuple[int, int, Unit]:
        rank = RANK_OWN if shelf == OWN_SHELF else RANK_COMMONS if unit["tier"] == "public" else RANK_PRIVATE
        row = (shelf, unit["id"], rank, repeat_key(unit), unit["commons_copy"], unit["confidence"], encode(unit))
        return store.value(_PUT, *row), shelf, unit

    store.index.add(map(entry, units))


def put_evidence(store: Store, key: int, unit: Unit) -> None:
    """Store a unit whose text is unchanged."""
    store.execute("UPDATE units SET data = ?, confidence = ? WHERE key = ?", (encode(unit), unit["confidence"], key))
    store.index.rescore(key, unit["confidence"])


def delete(store: Store, where: str, *parameters: object) -> int:
    keys = [key for (key,) in store.execute(f"DELETE FROM units WHERE {where} RETURNING key", parameters)]
    if keys:
        store.index.remove(keys)
    return len(keys)


def select(store: Store, where: str, *parameters: object) -> Iterator[Row]:
    for key, shelf, server, retired, data in store.execute(f"SELECT {_COLUMNS} FROM units WHERE {where}", parameters):
        yield Row(key, shelf, server, bool(retired), json.loads(data))


def first(store: Store, where: str, *parameters: object) -> Row | None:
    return next(iter(list(select(store, f"{where} LIMIT 1", *parameters))), None)


def own(store: Store, unit_id: str) -> Row | None:
    return first(store, f"id = ? AND shelf = {OWN_SHELF}", unit_id)


def cached(store: Store, server: str, unit_id: str) -> Row | None:
    return first(store, "id = ? AND +shelf IN (SELECT id FROM shelves WHERE server = ?)", unit_id, server)


def served_with_text(store: Store, key: str) -> Row | None:
    """The unit that is served for a repeat key."""
    return first(store, f"repeat_key = ? AND {SERVED}", key)


def find(store: Store, unit_id: str) -> Row:
    """The copy that stands for an id, old ids included; a retired one only if there is no other."""
    if not isinstance(unit_id, str):
        raise InvalidInputError("unit_id", "must be text")
    if unit_id.isprintable():
        row = first(
            store,
            "id IN (SELECT ?1 UNION SELECT id FROM aliases WHERE old = ?1) ORDER BY retired, rank, id != ?1, shelf",
            unit_id.strip(),
        )
        if row:
            return row
    raise UnknownUnitError(unit_id)


def add_aliases(store: Store, shelf: int, unit_id: str, old_ids: Iterable[str]) -> None:
    for old in old_ids:
        store.execute("INSERT OR REPLACE INTO aliases VALUES (?, ?, ?)", (old, shelf, unit_id))


def set_own_retired(store: Store, unit_id: str, retired: bool, successor_id: str | None) -> None:
    store.execute(
        "UPDATE units SET retired = ?, data = json_set(data, '$.superseded_by', ?) WHERE id = ? AND shelf = ?",
        (retired, successor_id, unit_id, OWN_SHELF),
    )


def remember(store: Store, unit: Unit) -> None:
    """Keep a revision that is about to be replaced."""
    store.execute("INSERT INTO history VALUES (?, ?, ?)", (unit["id"], encode(unit), timestamp()))


def history(store: Store, unit_id: str) -> list[Unit]:
    """Earlier revisions made on this machine, oldest first."""
    rows = store.execute("SELECT data FROM history WHERE id = ? ORDER BY rowid", (unit_id,))
    return [json.loads(data) for (data,) in rows]
