"""Checking a sync reply before any of it is stored: one malformed unit would break every later query."""

import typing
from functools import cache
from typing import Any

import typing_extensions
from pydantic import TypeAdapter, ValidationError

from cq_client.core.protocol import SyncReply
from cq_client.core.units import is_unit_id
from cq_client.sync.transport import Response, ServerError


def parse_reply(response: Response) -> SyncReply:
    try:
        reply = _adapter().validate_json(response.body)
    except ValidationError:
        raise response.failure() from None
    for change in reply["changes"]:
        unit = change["unit"]
        if unit and not (is_unit_id(unit["id"]) and unit["id"] == change["id"] and 0 <= unit["confidence"] <= 1):
            raise ServerError("it sent a unit with an invalid id or confidence")
    return reply


@cache
def _adapter() -> TypeAdapter[SyncReply]:
    return TypeAdapter(_for_pydantic(SyncReply))


def _for_pydantic(hint: Any) -> Any:
    """Before Python 3.12, pydantic takes only the `TypedDict` of typing_extensions."""
    if typing.is_typeddict(hint):
        fields = {name: _for_pydantic(field) for name, field in hint.__annotations__.items()}
        return typing_extensions.TypedDict(hint.__name__, fields)  # type: ignore[operator]
    origin, parts = typing.get_origin(hint), tuple(map(_for_pydantic, typing.get_args(hint)))
    if parts == typing.get_args(hint):
        return hint
    if origin in (list, typing.NotRequired):
        return origin[parts[0]]
    return parts[0] | parts[1]  # the protocol nests its shapes only in lists and optionals
