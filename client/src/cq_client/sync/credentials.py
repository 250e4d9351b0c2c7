"""What proves who sends a request, and who wrote a unit."""

from cq_client.core.types import Content
from cq_client.settings import Server

LOGIN_HANDLE = "login:"  # begins what the settings hold for a login, in the place of a key


def bearer_token(home: str, server: Server) -> str:
    """The token for the next request to this server, or "" if it is read without one."""
    if not server.key.startswith(LOGIN_HANDLE):
        return server.key
    from cq_client.identity.tokens import access_token  # it refreshes through the transport, which imports this

    return access_token(home, server)


def signature_for(home: str, server: Server, content: Content, *, required: bool, may_prompt: bool) -> str | None:
    """The signature to send with content; "" to send it unsigned; None to hold it until `cq sync` is run."""
    from cq_client.identity.signing import signature_of

    signature = signature_of(home, server.url, content, may_prompt=may_prompt)
    return None if required and not signature else signature
