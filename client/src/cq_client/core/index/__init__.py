"""The search index: bitmaps of the units that hold each tag and term, kept in the store's own SQL database."""

from __future__ import annotations

from cq_client.core.index.relevance import tag_relevance, tag_score

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cq_client.core.index.protocols import Index, Load

__all__ = ["Index", "Load", "tag_relevance", "tag_score"]


def __getattr__(name: str) -> object:
    """The protocols need `typing`, which a hook cannot afford, so they load on first use."""
    if name not in ("Index", "Load"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from cq_client.core.index import protocols

    return getattr(protocols, name)
