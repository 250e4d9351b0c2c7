"""What every request passes before the application: the probes, the limits on its body, the log and the metrics."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import lru_cache

from django.conf import settings
from django.urls import Resolver404, resolve
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cq_site.monitoring import metrics, probes

BODY_SECONDS = 60
_LINGER_SECONDS = 2
_SAVE_SECONDS = 5
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_CLIENT_LEFT = 499  # nginx's number for it

logger = logging.getLogger(__name__)


class Front:
    def __init__(self, application: ASGIApp) -> None:
        self._application = application
        self._tally = metrics.Tally()
        self._probes = probes.Probes(self._tally)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._application(scope, receive, send)
        elif scope["path"] in probes.PATHS:
            reply = await self._probes.answer(scope["path"], Headers(scope=scope))
            await reply(scope, receive, send)
        else:
            await self._observed(scope, receive, send)

    async def keep_saving_counts(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_SECONDS)
            await self.save_counts()

    async def save_counts(self) -> None:
        await self._probes.save_counts()

    async def _observed(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.perf_counter(), 500

        async def send_and_note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._with_whole_body(scope, receive, send_and_note_status)
        except ClientDisconnect:
            status = _CLIENT_LEFT
        finally:
            method = scope["method"] if scope["method"] in _METHODS else "OTHER"
            route, seconds = route_of(scope["path"][:200]), time.perf_counter() - started
            self._tally.count(method, route, status, seconds)
            fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
            logger.log(logging.ERROR if status >= 500 else logging.INFO, "request", extra={"fields": fields})

    async def _with_whole_body(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Read here, a slow sender's body holds none of Django's few threads, and a chunked one gets a length."""
        request = Request(scope, receive)
        if "content-length" not in request.headers and "transfer-encoding" not in request.headers:
            await self._application(scope, receive, send)
            return
        body = await _read_within_limits(request)
        if isinstance(body, JSONResponse):
            await _refuse(body, receive, send)
            return
        kept = [header for header in scope["headers"] if header[0] not in (b"content-length", b"transfer-encoding")]
        scope["headers"] = [*kept, (b"content-length", b"%d" % len(body))]
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._application(scope, replay, send)


@lru_cache(maxsize=256)
def route_of(path: str) -> str:
    """The pattern, never the path: that can hold a sign-in link, and has no bounded number of values."""
    if path in ("/mcp", "/mcp/"):
        return "/mcp"
    if path.startswith(str(settings.STATIC_URL)):
        return str(settings.STATIC_URL)
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "unknown"


async def _read_within_limits(request: Request) -> bytes | JSONResponse:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if int(request.headers.get("content-length", 0)) > limit:
        return _too_large(limit)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    return _too_large(limit)
    except TimeoutError:
        return JSONResponse({"detail": f"A request must arrive within {BODY_SECONDS} s."}, 408, {"Connection": "close"})
    return bytes(body)


def _too_large(limit: int) -> JSONResponse:
    return JSONResponse({"detail": f"A request holds at most {limit} bytes."}, 413, {"Connection": "close"})


async def _refuse(reply: JSONResponse, receive: Receive, send: Send) -> None:
    """Answer at once, then discard what still comes: cut off, a sender would see a reset in place of the reply."""
    await send({"type": "http.response.start", "status": reply.status_code, "headers": reply.raw_headers})
    await send({"type": "http.response.body", "body": reply.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
