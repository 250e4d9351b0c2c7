"""Arguments as models really send them: lists and numbers inside strings, null for what is unset."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cq_client.core import limits
from cq_client.core.errors import InvalidInputError
from cq_client.core.search.query import Query
from cq_client.core.tools.schemas import definitions

_SCHEMAS = {
    remote: {tool["name"]: tool["inputSchema"] for tool in definitions(remote=remote)} for remote in (False, True)
}
_TYPES: dict[str, tuple[type, str]] = {
    "string": (str, "text"),
    "array": (list, "a list of strings"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
    "object": (dict, "an object"),
}
# Upstream's first release used the singular, and models still write it.
_SINGULAR = {"domains": "domain", "languages": "language", "frameworks": "framework"}
_QUERY_TAGS = 200


def parse(tool: str, arguments: Mapping[str, Any], *, remote: bool = False) -> dict[str, Any]:
    """The arguments that the tool knows, each of its declared type. Others are ignored."""
    schema = _SCHEMAS[remote][tool]
    parsed = {}
    for name, declared in schema["properties"].items():
        value = arguments.get(name)
        if value is None and name in _SINGULAR:
            value = arguments.get(_SINGULAR[name])
        if value is not None and (value != "" or declared["type"] in ("string", "array")):
            parsed[name] = coerce(name, value, declared["type"])
        elif name in schema.get("required", ()):
            raise InvalidInputError(name, "is required")
    return parsed


def coerce(name: str, value: Any, kind: str) -> Any:
    expected, in_words = _TYPES[kind]
    if isinstance(value, str) and kind != "string":
        value = _decoded(name, value.strip(), kind)
    elif isinstance(value, tuple | set | frozenset):
        value = list(value)
    if isinstance(value, float) and kind == "integer" and value.is_integer():
        value = int(value)
    if not isinstance(value, expected) or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
        raise InvalidInputError(name, f"must be {in_words}")
    return value


def _decoded(name: str, text: str, kind: str) -> Any:
    if kind != "array" or text.startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(text.lower() if kind == "boolean" else text)
    if kind != "array":
        return text
    if name not in _SINGULAR:
        return [text] if text else []  # prose, in which a comma separates nothing
    return [tag for part in text.strip("[]").split(",") if (tag := part.strip().strip("'\""))]


def to_query(parsed: Mapping[str, Any], repository: str) -> Query:
    """The search that the parsed arguments of `query` ask for."""
    if len(parsed.get("text", "")) > limits.RAW_OUTPUT:
        raise InvalidInputError("text", f"must be at most {limits.RAW_OUTPUT} characters")
    for name in _SINGULAR:
        if len(parsed.get(name, ())) > _QUERY_TAGS:
            raise InvalidInputError(name, f"must be at most {_QUERY_TAGS} tags")
    asked = {name: value for name, value in parsed.items() if name not in ("unit_id", "repository")}
    return Query(**asked, repository=repository)
