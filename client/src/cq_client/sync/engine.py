"""Syncing with one server: taking turns with other processes, finding its API, and recording how it went."""

import hashlib
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from filelock import FileLock, Timeout

from cq_client.core import protocol
from cq_client.core.errors import CqError
from cq_client.settings import Server, Settings
from cq_client.store import outbox, servers
from cq_client.store.database import Store
from cq_client.sync import upstream
from cq_client.sync.exchange import Exchange, NoFeedError
from cq_client.sync.report import ServerReport
from cq_client.sync.transport import HungError, Transport

Progress = Callable[[ServerReport], None]

_REQUEST_SECONDS = 30
_HUNG_PAUSE_SECONDS = 30
_HURRIED_PAGE = 200
_STALLS = 3


def sync_server(
    store: Store,
    settings: Settings,
    server: Server,
    *,
    deadline: float | None = None,
    catch_up: bool = True,
    wait_for_turn: bool = True,
    may_prompt: bool = False,
    progress: Progress | None = None,
    report: ServerReport | None = None,
) -> ServerReport:
    """Sync until a `time.monotonic` deadline, if there is one. Without `catch_up`, stop once the outbox is empty."""
    report = report or ServerReport(server.url)
    report.problem = ""
    patience = -1.0 if deadline is None else max(0.0, deadline - time.monotonic())
    try:
        with (
            turn(settings, server.url, patience if wait_for_turn else 0),
            contact(store, settings, report, deadline) as t,
        ):
            page_size = protocol.MAX_CHANGES if deadline is None else _HURRIED_PAGE
            _run(Exchange(store, settings, server, t, report, may_prompt, page_size), catch_up, progress)
            servers.update(store, server.url, synced_at=time.time())
    except Timeout:
        report.problem = "it has not finished answering a sync that is under way"
    except CqError as error:
        report.problem = str(error)
    report.pending = outbox.count_pending(store, server.url)
    report.retry_after = max(0, math.ceil(servers.state(store, server.url).limited_until - time.time()))
    return report


def sync_fully(store: Store, settings: Settings, server: Server, patience: float, **options: Any) -> ServerReport:
    """Sync, and resume after each rate limit of up to `patience` seconds for as long as that gets anywhere."""
    report, stalls = ServerReport(server.url), 0
    while True:
        before = (report.pushed, report.received)
        sync_server(store, settings, server, report=report, **options)
        stalls = stalls + 1 if (report.pushed, report.received) == before else 0
        if not ((report.pending or report.problem) and 0 < report.retry_after <= patience and stalls < _STALLS):
            return report
        if progress := options.get("progress"):
            progress(report)
        time.sleep(report.retry_after)
        report.retry_after = 0


def turn(settings: Settings, url: str, seconds: float = -1) -> FileLock:
    """Held while a server's cache changes: two syncs at once could apply pages out of order."""
    name = hashlib.sha256(url.encode()).hexdigest()[:16]
    return FileLock(os.path.join(settings.home, f"sync-{name}.lock"), timeout=seconds)


@contextmanager
def contact(store: Store, settings: Settings, report: ServerReport, deadline: float | None) -> Iterator[Transport]:
    """A connection to the report's server. How it ends is recorded, for `status` and for later queries."""
    url = report.url
    try:
        transport = Transport(settings.home, settings.server_at(url), settings.timeout or _REQUEST_SECONDS, deadline)
        with closing(transport):
            yield transport
    except CqError as error:
        pause = _HUNG_PAUSE_SECONDS if isinstance(error, HungError) else 0
        servers.update(store, url, problem=str(error), tried_at=time.time(), hung_until=time.time() + pause)
        raise
    servers.update(store, url, problem="", tried_at=time.time(), hung_until=0)


def _run(exchange: Exchange, catch_up: bool, progress: Progress | None) -> None:
    url = exchange.server.url
    api = servers.state(exchange.store, url).api or f"{url}/api/v1"
    try:
        _rounds(exchange, api, catch_up, progress)
        return
    except NoFeedError:
        discovered = upstream.discover(exchange.transport, url)
    try:
        if discovered != api:
            _rounds(exchange, discovered, catch_up, progress)
            return
    except NoFeedError:
        pass
    upstream.sync(exchange, discovered, mirror=catch_up)


def _rounds(exchange: Exchange, api: str, catch_up: bool, progress: Progress | None) -> None:
    report = exchange.report
    while exchange.round(api):
        if progress:
            progress(report)
        done = not (catch_up or outbox.count_pending(exchange.store, report.url)) and report.remaining
        if done or exchange.transport.is_short_of_time():
            report.remaining = report.remaining or 1
            return
