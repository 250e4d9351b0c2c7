"""Unit rows as the core's unit dicts, read in one query and without building models."""

from collections.abc import Iterator
from typing import Any, cast

from django.db.models import QuerySet

from cq_client.core import types
from cq_client.core.units import timestamp
from knowledge.models import Space, Unit

COLUMNS: tuple[str, ...] = (
    "pk",
    "uid",
    "space__key",
    "author__username",
    "imported_author",
    "successor__uid",
    "commons_copy",
    "first_observed",
    "last_confirmed",
    "confidence",
    "confirmations",
    "flags",
    "disputed",
    "current__number",
    "current__content",
    "current__signature",
    "current__reviewed",
)


def documents(units: QuerySet[Unit]) -> dict[int, types.Unit]:
    """The units as readers get them, by row id."""
    return {row["pk"]: for_readers(row) for row in units.values(*COLUMNS)}


def listed(units: QuerySet[Unit]) -> list[types.Unit]:
    """The units as readers get them, in the query's order."""
    return list(documents(units).values())


def document(unit: Unit) -> types.Unit:
    return documents(Unit.objects.filter(pk=unit.pk))[unit.pk]


def whole_documents(units: QuerySet[Unit]) -> Iterator[types.Unit]:
    """The units with what readers do not get, for an export."""
    return map(_whole, units.values(*COLUMNS).iterator())


def for_readers(row: dict[str, Any]) -> types.Unit:
    """A flag's detail was never screened, and a commons unit does not name its contributor."""
    unit = _whole(row)
    for flag in unit["flags"]:
        flag.pop("detail", None)
    if unit["tier"] == "public":
        unit["created_by"] = ""
    return unit


def _whole(row: dict[str, Any]) -> types.Unit:
    unit = row["current__content"] | {
        "id": row["uid"],
        "version": row["current__number"],
        "tier": "public" if row["space__key"] == Space.COMMONS else "private",
        "space": row["space__key"],
        "confidence": row["confidence"],
        "confirmations": row["confirmations"],
        "first_observed": timestamp(row["first_observed"]),
        "last_confirmed": timestamp(row["last_confirmed"]),
        "created_by": row["author__username"] or row["imported_author"],
        "flags": row["flags"],
        "superseded_by": row["successor__uid"],
        "commons_copy": row["commons_copy"] or None,
        "reviewed": row["current__reviewed"],
        "disputed": row["disputed"],
        "signature": row["current__signature"],
    }
    return cast(types.Unit, unit)
