"""Unit rows as the core's unit dicts, read in one query and without building models."""

import json
from collections.abc import Iterator
from typing import Any, cast

from django.db.models import QuerySet

from cq_client.core import types
from cq_client.core.errors import InvalidInputError
from cq_client.core.schema import ContentInput, validate
from cq_client.core.units import timestamp
from cq_client.core.upstream import to_upstream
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


def export_lines(units: QuerySet[Unit], *, whole: bool) -> Iterator[str]:
    """JSON Lines that `import` reads back. With `whole`, also what readers do not get."""
    for unit in map(_whole if whole else for_readers, units.order_by("pk").values(*COLUMNS).iterator()):
        try:
            validate(ContentInput, unit)
        except InvalidInputError as error:  # kept whole from an upstream database, and not yet edited
            unit["over_limits"] = str(error)
        yield f"{json.dumps(to_upstream(unit))}\n"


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
