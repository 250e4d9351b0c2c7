"""A query's dealings with a server whose cache is not whole: first contact, a cache over its limit, or upstream."""

import sqlite3
from contextlib import suppress

from cq_client.core.errors import CqError
from cq_client.core.redaction import mask_private, redact
from cq_client.core.search.failure import failure_excerpt
from cq_client.core.search.query import Query
from cq_client.settings import Server, Settings
from cq_client.store import servers, units
from cq_client.store.database import Store
from cq_client.sync import feed, upstream
from cq_client.sync.engine import contact, sync_server
from cq_client.sync.report import ServerReport

_LOCK_SECONDS = 0.1


def fetch_for(query: Query, store: Store, settings: Settings, server: Server, deadline: float) -> ServerReport:
    """Bring into the cache what the server has for this query, by a `time.monotonic` deadline."""
    report = ServerReport(server.url)
    # While another process writes, the query goes on with what is cached.
    with store.waiting_at_most(_LOCK_SECONDS), suppress(sqlite3.OperationalError):
        if not servers.state(store, server.url).knows(server):
            report = sync_server(store, settings, server, deadline=deadline, catch_up=False)
        if not report.problem and not servers.state(store, server.url).is_whole:
            try:
                _ask(query, store, settings, report, deadline)
            except CqError as error:
                report.problem = str(error)
    return report


def _ask(query: Query, store: Store, settings: Settings, report: ServerReport, deadline: float) -> None:
    state = servers.state(store, report.url)
    tags = {name: list(map(_clean, getattr(query, name))) for name in ("domains", "languages", "frameworks")}
    asked = {**tags, "pattern": _clean(query.pattern), "limit": query.limit}
    takes_text = query.text and state.has_feed and settings.team and settings.team.url == state.url
    if not (takes_text or query.domains):
        return
    with contact(store, settings, report, deadline) as transport:
        if takes_text:
            text = {"text": failure_excerpt(query.text, _clean), "repository": query.repository}
            response = transport.request("POST", f"{state.api}/knowledge/search", json=asked | text)
        else:
            response = transport.request("GET", f"{state.api}/knowledge", params=asked)
        found = upstream.read_listing(response)
    with store.transaction():
        # The feed's copy says more than a search result does, such as whether a person approved it.
        fresh = [unit for unit in found if not (state.has_feed and units.cached(store, state.url, unit["id"]))]
        feed.evict(store, settings.cache_units)
        upstream.keep(store, state.url, fresh)


def _clean(text: str) -> str:
    return mask_private(redact(text)[0])
