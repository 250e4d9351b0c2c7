"""What proves who sends a request, and who wrote a unit."""

from cq_client.core.types import Content
from cq_client.settings import Server


def has_token(home: str, server: Server) -> bool:
    """Whether this client can write to the server. Never uses the network."""
    return bool(server.key)


def bearer_token(home: str, server: Server) -> str:
    """The token for the next request to this server, or "" if it is read without one."""
    return server.key


def signature_for(home: str, server: Server, content: Content, *, required: bool, may_prompt: bool) -> str | None:
    """The signature to send with content; "" to send it unsigned; None to hold it until `cq sync` is run."""
    return None if required else ""
