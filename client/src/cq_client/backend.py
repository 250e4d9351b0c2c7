"""This machine's store and servers, as the MCP tools and the Python API use them.

A query is answered without importing validation or HTTP, so the methods that need those import them.
"""

from __future__ import annotations

import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cq_client.core.errors import UnknownUnitError
from cq_client.core.search.find import search
from cq_client.core.tools import Answer, Receipt
from cq_client.project import repository_of
from cq_client.store import servers, units
from cq_client.store.database import Store
from cq_client.sync.background import start_detached_sync
from cq_client.sync.report import behind

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from cq_client.core.search.query import Query
    from cq_client.core.types import Unit
    from cq_client.settings import Server, Settings
    from cq_client.store.units import Row
    from cq_client.writer import Writer

_QUERY_SECONDS = 1.0
_FRESH_SECONDS = 300
_RETRY_SECONDS = 60


class LocalBackend:
    """Safe to share between threads. `sync_later` starts a sync that nobody waits for."""

    def __init__(self, settings: Settings, folder: str, sync_later: Callable[[], None] | None = None) -> None:
        self.settings = settings
        self.folder = folder
        self.sync_later = sync_later or self._detach
        self._threads = threading.local()
        self._detached_at = 0.0
        self._outwaited: dict[str, float] = {}

    @property
    def store(self) -> Store:
        if not hasattr(self._threads, "store"):
            self._threads.store = Store(self.settings.home)
        store: Store = self._threads.store
        return store

    @property
    def writer(self) -> Writer:
        from cq_client.writer import Writer

        return Writer(self.store, self.settings, self.sync_later, self._outwaited)

    @cached_property
    def repository(self) -> str:
        return repository_of(self.folder)

    def close(self) -> None:
        """Close this thread's connection. Those of other threads close when they end."""
        if store := self._threads.__dict__.pop("store", None):
            store.close()

    def search(self, query: Query) -> Answer:
        store = self.store
        warnings = [warning for server in self.settings.servers if (warning := self._refresh(server, query))]
        with store.snapshot():
            return Answer(search(store.view(query.repository), query), warnings)

    def find(self, unit_id: str) -> Row:
        try:
            return units.find(self.store, unit_id)
        except UnknownUnitError:
            return self.writer.find(unit_id)

    def get(self, unit_id: str) -> Unit:
        row = self.find(unit_id)
        row.require_in_use()
        return row.unit

    def propose(self, fields: Mapping[str, Any], force: bool) -> Receipt:
        return self.writer.propose(fields, force=force)

    def confirm(self, unit_id: str, error: str) -> Receipt:
        return self.writer.confirm(unit_id, error)

    def flag(self, unit_id: str, fields: Mapping[str, Any]) -> Receipt:
        return self.writer.flag(unit_id, fields)

    def reflect(self, path: str | None) -> str:
        from cq_client.reflect import reflect_for_agent

        return reflect_for_agent(path)

    def status(self) -> dict[str, Any]:
        from cq_client.hooks.journal import tip_counts
        from cq_client.store.status import status
        from cq_client.upstream_db import standing_offer

        with self.store.snapshot():
            report = status(self.store, self.settings)
            states = [servers.state(self.store, server.url) for server in self.settings.servers]
        days = tip_counts(self.settings.home).values()
        report["tips"] = {name: sum(day[name] for day in days) for name in ("shown", "confirmed")}
        report["warnings"] += [
            behind(state, state.problem or "run `cq sync`") for state in states if state.problem or not state.caught_up
        ]
        report["warnings"] += filter(None, [standing_offer(self.settings.home)])
        return report

    def _refresh(self, server: Server, query: Query) -> str:
        """Ask a server only if its cache cannot answer. Returns a warning if the cache is behind."""
        state, now = servers.state(self.store, server.url), time.time()
        problem = state.problem
        pause = _FRESH_SECONDS if state.caught_up and not problem else _RETRY_SECONDS
        due = state.tried_at and now - (state.tried_at if problem else state.synced_at) > pause
        if not (state.is_whole and state.knows(server)) and state.hung_until < now:
            from cq_client.sync.asking import fetch_for

            deadline = time.monotonic() + min(self.settings.timeout or _QUERY_SECONDS, _QUERY_SECONDS)
            problem = fetch_for(query, self.store, self.settings, server, deadline).problem
            state = servers.state(self.store, server.url)
            due = due or not (problem or state.caught_up)
        if due:
            self.sync_later()
        return problem and behind(state, problem)

    def _detach(self) -> None:
        if time.time() - self._detached_at > _RETRY_SECONDS:
            self._detached_at = time.time()
            start_detached_sync(self.settings)
