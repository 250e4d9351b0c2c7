"""Working with a mozilla-ai/cq server, which has neither a feed nor idempotency keys."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from cq_client.core.errors import CqError
from cq_client.core.importing.conversion import convert
from cq_client.core.protocol import Change, Operation
from cq_client.core.render import one_line
from cq_client.core.types import Unit
from cq_client.core.units import new_unit
from cq_client.core.upstream import for_upstream_clients
from cq_client.store import outbox, servers
from cq_client.store.database import Store
from cq_client.sync import feed, results
from cq_client.sync.exchange import Exchange
from cq_client.sync.transport import NoAnswerError, Response, ServerError, Transport

ASKED = "asked"  # the shelf of private units that came by a search, and not by a feed
MIRRORED_UNITS = 20_000
_DOMAINS_A_REQUEST = 100
_UNANSWERED = "sent without an answer; not sent again, since this server would count it twice"


def discover(transport: Transport, url: str) -> str:
    """The API's base by upstream's discovery document."""
    response = transport.request("GET", f"{url}/.well-known/cq-node.json")
    if response.status == 404:
        return f"{url}/api/v1"
    api = response.json().get("api_base_url")
    if response.status != 200 or not isinstance(api, str):
        raise response.failure()
    if not transport.is_own(api):
        raise ServerError(
            f"it names another host for its API ({one_line(api, 200)}), where no key is sent; "
            "set that address if you trust it"
        )
    return api.rstrip("/")


def sync(exchange: Exchange, api: str, *, mirror: bool) -> None:
    store, url = exchange.store, exchange.server.url
    state = servers.state(store, url)
    if state.has_feed:
        if state.synced_at:  # a cq server behind a proxy that has lost its routes must not pass for upstream
            _statistics(exchange.transport, api)
        with store.transaction():
            servers.drop_cache(store, url)
            servers.update(store, url, has_feed=False, identity="", user="", home="")
    servers.update(store, url, api=api, credential=servers.credential_of(exchange.server))
    # One at a time, read afresh: the server gives each proposal a new id, which later operations must use.
    pending = "state = 'pending' AND server = ? AND identity = ''"
    while operation := next(outbox.operations(store, pending, url), None):
        if exchange.report.pushed and exchange.transport.is_short_of_time():
            exchange.report.remaining = 1
            return
        _push(exchange, api, operation)
    if mirror:
        _mirror(exchange, api)


def keep(store: Store, url: str, found: Iterable[Unit], gone: Iterable[str] = ()) -> None:
    """Cache units that came in upstream's shape, in the caller's transaction."""
    state = servers.state(store, url)
    shelves = {ASKED: servers.shelf(store, url, ASKED, public=False)} if state.is_team else {}
    shelves[feed.COMMONS] = servers.shelf(store, url, f"{ASKED} commons", public=True)
    changes: list[Change] = [
        {"space": ASKED if state.is_team and unit["tier"] != "public" else feed.COMMONS, "id": unit["id"], "unit": unit}
        for unit in found
    ]
    changes += [{"space": feed.COMMONS, "id": unit_id, "unit": None} for unit_id in gone]
    feed.apply_changes(store, url, shelves, changes)


def read_listing(response: Response) -> list[Unit]:
    """The units of a `{"data": […]}` reply. A malformed one costs only itself."""
    listed = response.json().get("data")
    if response.status != 200 or not isinstance(listed, list):
        raise response.failure()
    return _units(listed)


def _units(listed: list[Any]) -> list[Unit]:
    found = []
    for data in listed:
        with suppress(CqError):
            if isinstance(data, dict) and data.get("id") and data.get("insight"):
                found.append(convert(data, {"id": data["id"]}).unit)
    return found


def _push(exchange: Exchange, api: str, operation: Operation) -> None:
    store, url, kind = exchange.store, exchange.server.url, operation["kind"]
    if kind not in ("propose", "confirm", "flag"):
        with store.transaction():
            exchange.refuse(operation, f"a mozilla-ai/cq server cannot {kind} a unit")
        return
    # A proposal with no answer is sent again, for a reviewer sees the double. A vote is not: nobody would.
    try:
        response = exchange.transport.request("POST", f"{api}/knowledge{_path(operation)}", json=_body(operation))
    except NoAnswerError:
        if kind != "propose":
            with store.transaction():
                exchange.refuse(operation, _UNANSWERED)
        raise
    reply = response.json()
    with store.transaction():
        if response.status < 300 and isinstance(reply.get("id"), str):
            results.accept(store, url, operation, reply["id"])
            exchange.report.pushed += 1
            if kind != "propose":
                keep(store, url, _units([reply]))
        elif response.status in ((400, 409, 413, 422) if kind == "propose" else (400, 404, 409, 410, 422, 500)):
            exchange.refuse(operation, response.detail)
        else:
            raise response.failure()


def _path(operation: Operation) -> str:
    votes = {"confirm": "confirmations", "flag": "flags"}.get(operation["kind"])
    return f"/{operation['unit_id']}/{votes}" if votes else ""


def _body(operation: Operation) -> dict[str, Any] | None:
    if operation["kind"] == "propose":
        shaped = for_upstream_clients(new_unit(operation["content"]))
        return {name: shaped[name] for name in ("domains", "insight", "context", "extensions")}
    if operation["kind"] == "flag":
        reason = "incorrect" if operation["reason"] == "harmful" else operation["reason"]
        return {"reason": reason} | {name: operation[name] for name in ("detail", "duplicate_of") if name in operation}
    return None


def _statistics(transport: Transport, api: str) -> dict[str, Any]:
    response = transport.request("GET", f"{api}/knowledge/stats")
    statistics = response.json()
    if not (isinstance(statistics.get("domain_counts"), dict) and isinstance(statistics.get("total_count"), int)):
        raise response.failure()
    return statistics


def _mirror(exchange: Exchange, api: str) -> None:
    """Fetch every approved unit by asking for all domains, so that hooks and offline queries have them."""
    store, url = exchange.store, exchange.server.url
    statistics = _statistics(exchange.transport, api)
    if statistics["total_count"] > MIRRORED_UNITS:
        servers.update(store, url, caught_up=True)
        return
    domains = iter(statistics["domain_counts"])
    found: dict[str, Unit] = {}
    while some := list(islice(domains, _DOMAINS_A_REQUEST)):
        asked = {"domains": some, "limit": MIRRORED_UNITS}
        listing = read_listing(exchange.transport.request("GET", f"{api}/knowledge", params=asked))
        found |= {unit["id"]: unit for unit in listing}
    with store.transaction():
        sql = "SELECT id, data FROM units WHERE shelf IN (SELECT id FROM shelves WHERE server = ?)"
        cached = {unit_id: json.loads(data) for unit_id, data in store.execute(sql, (url,))}
        changed = [unit for unit in found.values() if _differs(unit, cached.get(unit["id"]))]
        # Where a server caps its replies, a unit's absence proves nothing.
        seen = Counter(domain for unit in found.values() for domain in unit["domains"])
        is_whole = all(seen[domain] == count for domain, count in statistics["domain_counts"].items())
        gone = cached.keys() - found.keys() if is_whole else set()
        keep(store, url, changed, gone)
        feed.evict(store, exchange.settings.cache_units)
        servers.update(store, url, caught_up=True)
    exchange.report.received += len(changed) + len(gone)


def _differs(unit: Unit, cached: Unit | None) -> bool:
    return cached is None or {**unit, "space": cached["space"], "tier": cached["tier"]} != cached
