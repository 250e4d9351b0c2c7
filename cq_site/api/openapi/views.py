"""The document, and a page of it that needs no script."""

import json
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe

from cq_site.api.openapi.document import Schema, document, name_in
from cq_site.api.openapi.routes import REFUSALS, ROUTES

_LIMITS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "over {}",
    "maximum": "at most {}",
    "maxLength": "at most {} characters",
    "minItems": "at least {} item",
    "maxItems": "at most {} items",
    "maxProperties": "at most {} keys",
    "pattern": "matches `{}`",
    "description": "{}",
}


@require_safe
def as_json(request: HttpRequest) -> JsonResponse:
    return JsonResponse(document())


@require_safe
def as_page(request: HttpRequest) -> HttpResponse:
    whole, operations = document(), []
    for route in ROUTES:
        operation = whole["paths"][route.path][route.method]
        given = operation["parameters"]
        operations.append(
            {
                "route": route,
                "fields": [_field(each["name"], each["schema"], each.get("required", False)) for each in given],
                "body": route.body and _type_of(_json_in(operation["requestBody"])),
                "reply": _type_of(_json_in(operation["responses"][str(route.status)])),
                "refusals": sorted(route.refusals),
            }
        )
    schemas = [
        {
            "name": name,
            "fields": [
                _field(key, each, key in schema.get("required", ())) for key, each in schema["properties"].items()
            ],
            "also": list(map(_type_of, schema.get("allOf", ()))),
        }
        for name, schema in whole["components"]["schemas"].items()
    ]
    context = {"about": whole["info"]["description"], "operations": operations, "schemas": schemas}
    return render(request, "api/reference.html", context | {"refusals": REFUSALS, "base_url": settings.BASE_URL})


def _json_in(message: Schema) -> Schema:
    schema: Schema = message["content"]["application/json"]["schema"]
    return schema


def _field(name: str, schema: Schema, required: bool) -> dict[str, Any]:
    notes = [text.format(schema[key]) for key, text in _LIMITS.items() if key in schema]
    if schema.get("default"):
        notes.append(f"default `{json.dumps(schema['default'])}`")
    return {"name": name, "type": _type_of(schema), "required": required, "notes": "; ".join(notes)}


def _type_of(schema: Schema) -> SafeString:
    if "$ref" in schema:
        return format_html('<a href="#{0}">{0}</a>', name_in(schema))
    if "anyOf" in schema:
        return mark_safe(" or ".join(map(_type_of, schema["anyOf"])))
    if values := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return mark_safe(" or ".join(format_html("<code>{}</code>", json.dumps(value)) for value in values))
    if "items" in schema:
        return format_html("list of {}", _type_of(schema["items"]))
    if isinstance(schema.get("additionalProperties"), dict):
        return format_html("map to {}", _type_of(schema["additionalProperties"]))
    return format_html("{}", schema.get("format") or schema.get("type", "anything"))
