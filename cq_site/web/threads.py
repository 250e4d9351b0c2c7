"""Running Django's WSGI application under the ASGI server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from starlette.requests import Request
from starlette.types import Receive, Send


class WsgiThreads:
    """Hands a thread the whole request, and takes the whole reply back, so that no slow client holds one.

    a2wsgi's own middleware streams, and so crosses between threads for each part, which costs as much as a query.
    """

    def __init__(self, application: Any, threads: int, name: str) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads, name)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        environ = build_environ(scope, BytesIO(await Request(scope, receive).body()))  # type: ignore[arg-type]
        status, headers, body = await asyncio.get_running_loop().run_in_executor(self._threads, self._answer, environ)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})

    def _answer(self, environ: object) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
        started: list[Any] = []
        with closing(self._application(environ, lambda *start: started.extend(start))) as reply:
            body = b"".join(reply)
        status, headers = started
        # Django begins a cookie's value with a space.
        return int(status[:3]), [(name.encode(), value.strip().encode("latin-1")) for name, value in headers], body
