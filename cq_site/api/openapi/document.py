"""The routes and their models as one OpenAPI 3.1 document."""

import re
import typing
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import typing_extensions
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from cq_client.core import VERSION
from cq_site.api.inputs import OperationInput
from cq_site.api.openapi.routes import REFUSALS, ROUTES, Route
from cq_site.api.openapi.shapes import Refusal

Schema = dict[str, Any]

_ABOUT = (
    "Send an API key as `Authorization: Bearer KEY`. A server with an open commons also answers reads without one. "
    "In a request, null means absent and unknown fields are ignored."
)
_PATH_PARAMETERS = {
    "unit_id": {"type": "string", "minLength": 1, "examples": ["ku_0123456789abcdef0123456789abcdef"]},
    "fingerprint": {"type": "string", "pattern": "^[0-9A-Fa-f]+$"},
}


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@cache
def document() -> Schema:
    used = (shape for route in ROUTES for shape in (route.reply, route.body, route.query) if shape)
    shapes = dict.fromkeys([*used, Refusal, OperationInput])
    found, definitions = TypeAdapter.json_schemas(
        [(shape, "validation", TypeAdapter(_for_pydantic(shape))) for shape in shapes],
        ref_template="#/components/schemas/{model}",
        schema_generator=_WithoutTitles,
    )
    schemas, named = {shape: schema for (shape, _), schema in found.items()}, definitions["$defs"]
    named["KeyedOperation"]["allOf"] = [schemas[OperationInput]]
    for schema in named.values():
        schema.pop("description", None)  # a model's docstring speaks to those who read the code
    paths: dict[str, Schema] = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method] = _operation(route, schemas, named)
    return {
        "openapi": "3.1.0",
        "info": {"title": "cq", "version": VERSION, "description": _ABOUT},
        "servers": [{"url": "/api/v1"}],
        "security": [{"key": []}],
        "paths": paths,
        "components": {"schemas": named, "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}}},
    }


def name_in(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def _operation(route: Route, schemas: dict[object, Schema], named: Schema) -> Schema:
    def as_json(shape: object) -> Schema:
        return {"content": {"application/json": {"schema": schemas[shape]}}}

    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _PATH_PARAMETERS[name]}
        for name in re.findall(r"{(\w+)}", route.path)
    ]
    if route.query:
        fields = named[name_in(schemas[route.query])]["properties"]
        parameters += [
            {"name": "q" if name == "text" else name, "in": "query", "schema": fields[name]} for name in fields
        ]
    responses = {str(route.status): {"description": "Done.", **as_json(route.reply)}} | {
        str(status): {"description": REFUSALS[status], **as_json(Refusal)} for status in sorted(route.refusals)
    }
    operation: Schema = {"operationId": route.name, "summary": route.summary, "parameters": parameters}
    if route.body:
        operation["requestBody"] = {"required": route.name != "confirm", **as_json(route.body)}
    if 401 not in route.refusals:
        operation["security"] = []
    return operation | {"responses": responses}


@cache
def _for_pydantic(hint: Any) -> Any:
    """Before Python 3.12, pydantic reads only the `TypedDict` of typing_extensions, which is slow to import."""
    if typing.is_typeddict(hint):
        fields = {name: _for_pydantic(field) for name, field in get_type_hints(hint, include_extras=True).items()}
        return typing_extensions.TypedDict(hint.__name__, fields)  # type: ignore[operator]
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (typing.Union, UnionType):
        return reduce(or_, map(_for_pydantic, arguments))
    return origin[_for_pydantic(arguments[0])] if origin in (list, typing.NotRequired) else hint
