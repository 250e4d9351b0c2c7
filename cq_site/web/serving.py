"""Running the web process."""

import asyncio
import ipaddress
import socket

import uvicorn
from django.conf import settings
from django.db import connection
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from cq_client.core.errors import CqError
from cq_site import jobs
from cq_site.monitoring import logs
from cq_site.settings import datafolder, env
from cq_site.web.front import Front

MAX_HEAD_BYTES = 100_000


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CqError(f"Cannot listen on {host} port {port}: {error}. Choose with --host and --port.") from None
    # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if env.cq_base_url is None:
        _adopt_address(listener)
    return listener


def serve(listener: socket.socket) -> None:
    """Returns when the process is told to stop."""
    from cq_site.asgi import application  # reads the address that `listen` settled

    connection.close()
    logs.capture_crashes()
    if not settings.REDIS_URL:
        jobs.start()
    _Server(Front(application)).run([listener])


class _BoundedHead(HttpToolsProtocol):
    """uvicorn's fast parser would collect a URL or headers of any size."""

    _head_bytes: int | None = 0  # None while a body arrives

    def data_received(self, data: bytes | memoryview) -> None:
        while data and not self.transport.is_closing():
            if self._head_bytes == MAX_HEAD_BYTES:
                self.send_400_response(f"A URL and its headers hold at most {MAX_HEAD_BYTES} bytes.")
                return
            taken = len(data)
            if self._head_bytes is not None:
                taken = min(taken, MAX_HEAD_BYTES - self._head_bytes)
                self._head_bytes += taken
            super().data_received(data[:taken])
            data = data[taken:]

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


class _Server(uvicorn.Server):
    def __init__(self, front: Front) -> None:
        config = uvicorn.Config(
            front,
            interface="asgi3",
            http=_BoundedHead,
            ws="none",
            log_config=None,
            access_log=False,  # a URL can hold a query or a sign-in link
            proxy_headers=False,  # the application applies them, for the proxies that it trusts
            server_header=False,
            timeout_graceful_shutdown=8,  # Docker kills after 10 s
        )
        super().__init__(config)
        self._front = front

    async def main_loop(self) -> None:
        saving = asyncio.create_task(self._front.keep_saving_counts())
        await super().main_loop()
        saving.cancel()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        await self._front.save_counts()


def _adopt_address(listener: socket.socket) -> None:
    """With no CQ_BASE_URL, links lead to where the server listens."""
    address, port = ipaddress.ip_address(listener.getsockname()[0]), listener.getsockname()[1]
    host = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else str(address)
    settings.BASE_URL = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS.append(host)
    datafolder.remember_address(settings.DATA_DIR, settings.BASE_URL)
