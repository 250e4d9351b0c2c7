"""Units in from a file, and out again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cq_client.core.types import Unit
from cq_client.store import units
from cq_client.store.database import Store
from cq_client.store.reading import OWN_SHELF, SERVED

if TYPE_CHECKING:
    from cq_client.core.importing import ImportedUnit  # an export has no need to load validation


@dataclass
class Imported:
    imported: int = 0
    unchanged: int = 0  # their ids were here already
    over_limits: dict[str, str] = field(default_factory=dict)  # kept whole; the limit that each breaks, by id


def import_units(store: Store, source: Iterable[ImportedUnit]) -> Imported:
    """Add units as local ones, in the caller's transaction."""
    report = Imported()
    unserved = []

    def new_units() -> Iterator[Unit]:
        for item in source:
            unit = item.unit
            if store.value(f"SELECT 1 FROM units WHERE id = ? AND shelf = {OWN_SHELF}", unit["id"]):
                report.unchanged += 1
                continue
            report.imported += 1
            if item.old_id:
                units.add_aliases(store, OWN_SHELF, unit["id"], [item.old_id])
            if item.problem:
                report.over_limits[unit["id"]] = item.problem
            if unit["superseded_by"] or item.status == "rejected":
                unserved.append((unit["id"],))
            unit["tier"] = "local"
            yield unit

    units.put(store, OWN_SHELF, new_units())
    store.connection.executemany(f"UPDATE units SET retired = 1 WHERE id = ? AND shelf = {OWN_SHELF}", unserved)
    return report


def export_units(store: Store, *, only_own: bool) -> Iterator[Unit]:
    superseded = f"shelf = {OWN_SHELF} AND json_extract(data, '$.superseded_by') IS NOT NULL"
    in_use = f"shelf = {OWN_SHELF} AND NOT retired" if only_own else SERVED
    return (row.unit for row in units.select(store, f"({in_use}) OR (retired AND {superseded}) ORDER BY key"))
