"""Serving `GET /api/v1/knowledge`, the request that upstream's clients wait for."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from starlette.types import Receive, Send


class QueryLane:
    """Runs a WSGI application for requests with no body and a small reply.

    Its threads are its own, so writers that wait for a lock hold up no query. It crosses to a thread and back once,
    where a2wsgi streams and so crosses for each part of the reply, which costs as much as the query itself.
    """

    def __init__(self, application: Any, threads: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="query")

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        status, headers, body = await asyncio.get_running_loop().run_in_executor(self._threads, self._answer, scope)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def _answer(self, scope: Any) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
        started: list[Any] = []
        environ = build_environ(scope, BytesIO())  # type: ignore[arg-type]
        with closing(self._application(environ, lambda *start: started.extend(start))) as reply:
            body = b"".join(reply)
        status, headers = started
        return int(status[:3]), [(name.encode(), value.encode("latin-1")) for name, value in headers], body
