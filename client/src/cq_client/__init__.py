"""The cq client. `Client` loads on first use, because the hook imports this package after every shell command."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.api import Client

__all__ = ["Client"]


def __getattr__(name: str) -> object:
    if name != "Client":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cq_client.api import Client

    return Client
