import re

import jsonschema
from django.urls import URLResolver, get_resolver

from accounts.models import SigningKey
from cq_client.core import limits
from cq_site.api.openapi.document import document
from tests.support.cast import api_for, fields, live_unit


def routes(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, f"{prefix}{entry.pattern}")
        else:
            yield f"{prefix}{entry.pattern}", entry.callback


def methods_of(view):
    if not hasattr(view, "cls"):
        return ["get"]
    return [method for method in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, method)]


def described():
    return {(method, path) for path, operations in document()["paths"].items() for method in operations}


def check(message, value):
    schema = message["content"]["application/json"]["schema"]
    jsonschema.validate(value, schema | {"components": document()["components"]})


def test_every_route_and_method_is_described():
    served = {
        (method, re.sub(r"<\w+:(\w+)>", r"{\1}", route.removeprefix("api/v1")))
        for route, view in routes(get_resolver().url_patterns)
        if route.startswith("api/v1/")
        for method in methods_of(view)
    }
    assert served == described()


def test_a_real_request_and_reply_of_each_operation_fit(author, reviewer, acme):
    api, tried = api_for(reviewer, acme), set()

    def call(method, path, body=None, query="", **parts):
        operation = document()["paths"][path][method]
        if body is not None:
            check(operation["requestBody"], body)
        reply = getattr(api, method)(f"/api/v1{path.format(**parts)}{query}", body)
        check(operation["responses"][str(reply.status_code)], reply.json())
        if reply.status_code < 300:
            tried.add((method, path))
        return reply.json()

    one, unit = "/knowledge/{unit_id}", live_unit(author, acme, reviewer, error="KeyError: 'enum'").uid
    old = live_unit(reviewer, acme, reviewer, summary="An older wording").uid
    insight = {"summary": "Pin the widget", "detail": "It drifts.", "action": "Pin it."}
    own = call("post", "/knowledge", {"insight": insight, "domains": ["widgets"], "context": {"languages": ["go"]}})
    call("put", one, fields("Pin the gadget"), unit_id=own["id"])
    call("post", f"{one}/confirmations", {}, unit_id=unit)
    call("post", f"{one}/flags", {"reason": "stale"}, unit_id=unit)
    call("get", f"{one}/nominations", unit_id=unit)
    call("post", f"{one}/nominations", unit_id=unit)
    call("put", f"{one}/successor", {"successor_id": unit}, unit_id=old)
    call("delete", one, unit_id=own["id"])
    call("get", one, unit_id=unit)
    assert "detail" in call("get", one, unit_id="unknown")
    assert "detail" in call("get", "/signing-keys/{fingerprint}", fingerprint="%C2%84")
    assert call("get", "/knowledge", query="?domains=alembic")["data"]
    assert call("post", "/knowledge/search", {"text": "alembic enum"})["data"]
    assert call("post", "/sync", {"operations": [{"key": "1", "kind": "confirm", "unit_id": unit}]})["changes"]
    SigningKey.objects.create(user=reviewer, fingerprint="AB", armored="a key")
    call("get", "/signing-keys/{fingerprint}", fingerprint="ab")
    for path in ("/knowledge/stats", "/signing-keys", "/health"):
        call("get", path)
    assert tried == described()


def test_the_page_shows_all_of_it_with_nothing_from_outside(client, db):
    assert client.get("/api/openapi.json").json() == document()
    page = client.get("/api/docs").text
    assert all(f"{method.upper()} {path}" in page for method, path in described())
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r'id="(\w+)"', page))
    assert not re.search(r'<script|style=|(?:src|href)="(?![/#])', page)


def test_a_proposal_is_described_with_its_limits():
    given = document()["components"]["schemas"]["FlatProposal"]["properties"]
    assert (given["domains"]["minItems"], given["domains"]["maxItems"]) == (1, limits.TAGS)
    assert (given["summary"]["minLength"], given["summary"]["maxLength"]) == (1, limits.SUMMARY)
