"""`cq mcp`: the tools over stdio, with a sync in the background."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Mapping
from typing import Any

import anyio
from mcp.server.stdio import stdio_server

from cq_client.backend import LocalBackend
from cq_client.core.errors import CqError
from cq_client.core.tools import Reply, call
from cq_client.core.tools.server import build_server
from cq_client.project import is_switched_off
from cq_client.settings import Settings
from cq_client.upstream_db import first_offer

_SYNC_SECONDS = 60

logger = logging.getLogger(__name__)


class Service:
    """`load_settings` is called anew for each call and sync, so `cq login` takes effect in a running agent."""

    def __init__(self, load_settings: Callable[[], Settings]) -> None:
        self._load_settings = load_settings
        self._wake = threading.Event()
        self._backend = LocalBackend(load_settings(), os.getcwd(), self._wake.set)

    def answer(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        backend = self._backend
        if is_switched_off(backend.folder):
            return Reply("cq is switched off in this project. Go on without it.")
        try:
            backend.settings = self._load_settings()
            reply = call(backend, tool, arguments)
            offer = first_offer(backend.settings.home) if tool == "query" else ""
        except (CqError, OSError, sqlite3.Error) as error:
            return Reply(f"cq cannot use {backend.settings.home}: {error}", is_error=True)
        return reply._replace(text=f"{reply.text}\nFor the user: {offer}") if offer else reply

    def keep_syncing(self) -> None:
        while True:
            self._wake.clear()
            try:
                self._sync()
            except Exception:  # the next round may succeed, and the tools must go on
                logger.exception("The background sync failed")
            self._wake.wait(_SYNC_SECONDS)

    def _sync(self) -> None:
        settings = self._load_settings()
        for server in settings.servers:
            from cq_client.sync.engine import sync_fully

            sync_fully(self._backend.store, settings, server, _SYNC_SECONDS, wait_for_turn=False)


def serve(load_settings: Callable[[], Settings]) -> None:
    """Serve until stdin closes. The sync's thread does not outlive that, and what it has not sent stays queued."""
    service = Service(load_settings)
    threading.Thread(target=service.keep_syncing, daemon=True).start()
    server = build_server(service.answer)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
