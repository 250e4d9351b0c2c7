"""Running the web process."""

import ipaddress
import socket

import uvicorn
from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from cq_site import datafolder, embedded_jobs
from cq_site.settings import env


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Choose with --host and --port.") from None
    # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if env.cq_base_url is None:
        _adopt_address(listener)
    return listener


def serve(listener: socket.socket) -> None:
    """Returns when the process is told to stop."""
    connection.close()
    if not settings.REDIS_URL:
        embedded_jobs.start()
    config = uvicorn.Config(
        "cq_site.asgi:application",
        log_config=None,
        access_log=False,  # a URL can hold a query or a sign-in link
        proxy_headers=False,  # the application applies them, for the proxies that it trusts
        server_header=False,
    )
    uvicorn.Server(config).run([listener])


def _adopt_address(listener: socket.socket) -> None:
    """With no CQ_BASE_URL, links lead to where the server listens."""
    address, port = ipaddress.ip_address(listener.getsockname()[0]), listener.getsockname()[1]
    host = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else str(address)
    settings.BASE_URL = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS.append(host)
    (settings.DATA_DIR / datafolder.ADDRESS_FILE).write_text(settings.BASE_URL)
