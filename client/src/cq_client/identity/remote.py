"""Single requests to a server, outside a sync."""

from contextlib import closing
from typing import Any

from cq_client.core.errors import CqError
from cq_client.settings import Server
from cq_client.sync.transport import Response, ServerError, Transport

REQUEST_SECONDS = 30


def send(home: str, server: Server, path: str, form: dict[str, str] | None = None) -> Response:
    """A GET, or with a form a POST."""
    with closing(Transport(home, server, REQUEST_SECONDS)) as transport:
        return transport.request("POST" if form else "GET", f"{server.url}{path}", data=form)


def fields(response: Response, **types: type) -> dict[str, Any]:
    """The named fields of a successful reply."""
    body = response.json()
    if response.status != 200 or not all(isinstance(body.get(name), kind) for name, kind in types.items()):
        raise response.failure()
    return {name: body[name] for name in types}


def ask(home: str, server: Server, path: str, form: dict[str, str] | None = None, **types: type) -> dict[str, Any]:
    """For a command: a failure names the server."""
    try:
        return fields(send(home, server, path, form), **types)
    except ServerError as error:
        raise CqError(f"{server.url}: {error}") from None
