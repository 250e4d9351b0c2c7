"""The words that a store indexes."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.types import Content

_WORD = re.compile(r"[a-z0-9]{2,40}|[^\W\x00-\x7f]{1,2}")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def index_terms(content: Content) -> Iterable[str]:
    """Each distinct term of a unit."""
    texts = [content["summary"], content["detail"], content["action"], *content["errors"], *content["domains"]]
    return set(words(" ".join(texts)))
