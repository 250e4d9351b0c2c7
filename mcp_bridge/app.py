"""`/mcp`: the tools over streamable HTTP. It keeps no session, so any process can answer any request."""

import logging
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

import anyio.to_thread
from django.db import Error, close_old_connections
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from accounts.keys import InvalidKeyError, bearer_caller
from accounts.rates import network_of
from accounts.refusals import UNAVAILABLE, refusal_of
from cq_client.core.protocol import MAX_REQUEST_BYTES
from cq_client.core.tools import Reply, call
from cq_client.core.tools.server import build_server
from mcp_bridge.backend import ServerBackend

logger = logging.getLogger(__name__)
T = TypeVar("T")

_backend = ContextVar[ServerBackend]("backend")


class RemoteTools:
    """An ASGI app, to be called inside `async with tools.running()`.

    It takes no cookie and answers nobody without a key, so a web page gains nothing by rebinding a name to it.
    """

    def __init__(self) -> None:
        self._transport = StreamableHTTPSessionManager(
            build_server(_answer, remote=True),
            json_response=True,
            stateless=True,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        self.running = self._transport.run

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        authorization = request.headers.get("Authorization", "")
        try:
            caller = await anyio.to_thread.run_sync(_on_database, lambda: bearer_caller(authorization))
        except InvalidKeyError as error:
            refusal = refusal_of(error)
        except Error:
            refusal = UNAVAILABLE
        else:
            _backend.set(ServerBackend(caller, network_of(request.client.host if request.client else "")))
            return await self._transport.handle_request(scope, receive, send)
        return await JSONResponse(*refusal)(scope, receive, send)


def _answer(tool: str, arguments: Mapping[str, Any]) -> Reply:
    try:
        return _on_database(lambda: call(_backend.get(), tool, arguments, remote=True))
    except Error as error:
        logger.error("The database failed: %s", error)
        return Reply(UNAVAILABLE.body["detail"], is_error=True)


def _on_database(work: Callable[[], T]) -> T:
    """These threads are outside Django's request cycle, which is what returns a connection to the pool."""
    try:
        return work()
    finally:
        close_old_connections()
