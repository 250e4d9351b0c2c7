import ipaddress
import socket
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts.links import issue_link
from accounts.people import first_admin
from cq_site import datafolder, embedded_jobs
from cq_site.settings import env


class Command(BaseCommand):
    help = "Migrate, then serve. Without REDIS_URL the jobs run in this process too."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=datafolder.DEFAULT_PORT)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        listener = _listen(host, port)
        if env.cq_base_url is None:
            _adopt_address(listener)
        self.stdout.write(f"cq is serving at {settings.BASE_URL} (data in {settings.DATA_DIR})")
        if admin := first_admin():
            self.stdout.write(f"Sign in as {admin} with this one-time link:\n{issue_link(admin)}")
        self.stdout.flush()
        connection.close()
        if not settings.REDIS_URL:
            embedded_jobs.start()
        # No access log: a URL can hold a query or a sign-in link.
        config = uvicorn.Config("cq_site.asgi:application", log_config=None, access_log=False, server_header=False)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Choose with --host and --port.") from None


def _adopt_address(listener: socket.socket) -> None:
    """With no CQ_BASE_URL, links lead to where the server listens."""
    address, port = ipaddress.ip_address(listener.getsockname()[0]), listener.getsockname()[1]
    host = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else str(address)
    settings.BASE_URL = f"http://{host}:{port}"
    settings.ALLOWED_HOSTS.append(host)
    (settings.DATA_DIR / datafolder.ADDRESS_FILE).write_text(settings.BASE_URL)
