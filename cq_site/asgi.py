"""The web process. Django runs as WSGI in a few threads, which serves it three times as fast as its own ASGI."""

from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from starlette.routing import Router
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from cq_site.web.threads import WsgiThreads

_wsgi = get_wsgi_application()
import_module(settings.ROOT_URLCONF)  # now, and not during the first request
_django = WsgiThreads(_wsgi, 8, "django")
# Queries have threads of their own, so that writers who wait for a lock hold up none. On SQLite a query waits for
# nothing, so a second thread would only fight for the interpreter.
_queries = WsgiThreads(_wsgi, 1 if connection.vendor == "sqlite" else 3, "query")

from mcp_bridge.app import RemoteTools  # noqa: E402 - its models need Django set up

_tools = RemoteTools()
_lifespan = Router(lifespan=lambda app: _tools.running())


async def _route(scope: Any, receive: Any, send: Any) -> None:
    if scope["path"] in ("/mcp", "/mcp/"):
        await _tools(scope, receive, send)
    elif (scope["method"], scope["path"]) == ("GET", "/api/v1/knowledge"):
        await _queries(scope, receive, send)
    else:
        await _django(scope, receive, send)


_proxied: Any = ProxyHeadersMiddleware(_route, settings.TRUSTED_PROXIES)
_SCHEME = urlsplit(settings.BASE_URL).scheme


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        # TLS ends at the proxy. Only a trusted one that reports plain HTTP earns a redirect, so there is no loop.
        scope["scheme"] = _SCHEME
        await _proxied(scope, receive, send)
    elif scope["type"] == "lifespan":
        await _lifespan(scope, receive, send)
