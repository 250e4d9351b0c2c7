"""The web process. Django runs as WSGI in a few threads, which serves it three times as fast as its own ASGI."""

from typing import Any
from urllib.parse import urlsplit

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from starlette.routing import Router
from starlette.types import Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

_django: Any = WSGIMiddleware(get_wsgi_application(), workers=8)  # type: ignore[arg-type]

from mcp_bridge.app import RemoteTools  # noqa: E402 - its models need Django set up

_tools = RemoteTools()
_lifespan = Router(lifespan=lambda app: _tools.running())


async def _route(scope: Any, receive: Any, send: Any) -> None:
    await (_tools if scope["path"] in ("/mcp", "/mcp/") else _django)(scope, receive, send)


_proxied: Any = ProxyHeadersMiddleware(_route, settings.TRUSTED_PROXIES)
_SCHEME = urlsplit(settings.BASE_URL).scheme


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        # TLS ends at the proxy. Only a trusted one that reports plain HTTP earns a redirect, so there is no loop.
        scope["scheme"] = _SCHEME
        await _proxied(scope, receive, send)
    elif scope["type"] == "lifespan":
        await _lifespan(scope, receive, send)
