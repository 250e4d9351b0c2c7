"""Upstream's JSON for a unit. What cq adds travels in `extensions`, under `cq:`."""

from __future__ import annotations

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from cq_client.core.types import Flag, Unit

FORMAT = 1  # of an exported line; a later one names itself in `cq:format`
_AUTHORED = ("errors", "dead_ends", "repository")
_NOTES = ("why", "space", "state", "repeat", "redacted", "over_limits")  # about a reply or a line, not the unit
RESERVED = {f"cq:{name}" for name in ("format", *_AUTHORED, *_NOTES)}


def to_upstream(unit: Unit, why: str = "") -> dict[str, Any]:
    """The whole unit, as `export` and `--format json` print it."""
    ours = {f"cq:{field}": value for field in (*_AUTHORED, "over_limits") if (value := unit.get(field))}
    return {
        "id": unit["id"],
        "version": unit["version"],
        "domains": unit["domains"],
        "insight": {"summary": unit["summary"], "detail": unit["detail"], "action": unit["action"]},
        "context": {"languages": unit["languages"], "frameworks": unit["frameworks"], "pattern": unit["pattern"]},
        "evidence": {
            "confidence": unit["confidence"],
            "confirmations": unit["confirmations"],
            "first_observed": unit["first_observed"],
            "last_confirmed": unit["last_confirmed"],
        },
        "tier": unit["tier"],
        "created_by": unit["created_by"],
        "superseded_by": unit["superseded_by"],
        "extensions": unit["extensions"] | ours | ({"cq:why": why} if why else {}),
        "flags": unit["flags"],
    }


def for_upstream_clients(unit: Unit, why: str = "") -> dict[str, Any]:
    """The unit within upstream's schema: its SDK discards a whole reply over one unit that is not."""
    shaped = to_upstream(unit, why)
    shaped["extensions"] = dict(list(shaped["extensions"].items())[: limits.EXTENSION_KEYS])
    shaped["flags"] = [_upstream_flag(flag) for flag in unit["flags"]]
    return shaped


def _upstream_flag(flag: Flag) -> dict[str, str]:
    if flag["reason"] == "duplicate" and "duplicate_of" in flag:
        return {"reason": "duplicate", "timestamp": flag["timestamp"], "duplicate_of": flag["duplicate_of"]}
    return {"reason": "stale" if flag["reason"] == "stale" else "incorrect", "timestamp": flag["timestamp"]}


def flatten(data: Mapping[str, Any]) -> dict[str, Any]:
    """Flat fields from a unit in upstream's shape, or from one that is flat already. Validates only the nesting."""
    flat = dict(data)
    for group in ("insight", "context", "evidence", "extensions"):
        if not isinstance(data.get(group), dict | None):
            raise InvalidInputError(group, "must be an object")
    for group in ("insight", "context", "evidence"):
        flat |= flat.pop(group, None) or {}
    extensions = dict(data.get("extensions") or {})
    if extensions.pop("cq:format", FORMAT) != FORMAT:
        raise InvalidInputError("cq:format", f"was written by a newer cq; this one reads format {FORMAT}")
    for note in _NOTES:
        extensions.pop(f"cq:{note}", None)
    flat |= {field: extensions.pop(f"cq:{field}") for field in _AUTHORED if f"cq:{field}" in extensions}
    return flat | {"extensions": extensions}
