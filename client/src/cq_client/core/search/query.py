"""What is asked, and what is answered."""

from __future__ import annotations

from cq_client.core import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from cq_client.core.types import Unit


class Query:
    """Text, tags or both, in the form that every store can take."""

    __slots__ = ("domains", "frameworks", "languages", "limit", "pattern", "repository", "text")

    def __init__(
        self,
        text: str = "",
        domains: Iterable[str] = (),
        languages: Iterable[str] = (),
        frameworks: Iterable[str] = (),
        pattern: str = "",
        limit: int = limits.DEFAULT_RESULTS,
        repository: str = "",
    ) -> None:
        self.text = storable(text).strip()
        self.domains = _tags(domains)
        self.languages = _tags(languages)
        self.frameworks = _tags(frameworks)
        self.pattern = storable(pattern).strip().lower()
        self.limit = min(limit, limits.RESULTS) if limit > 0 else limits.DEFAULT_RESULTS
        self.repository = storable(repository)


class Match:
    """A unit, how well it answers (higher is better, within one reply), and why in a few words."""

    __slots__ = ("score", "unit", "why")

    def __init__(self, unit: Unit, score: float, why: str) -> None:
        self.unit = unit
        self.score = score
        self.why = why

    def __repr__(self) -> str:
        return f"Match({self.unit['id']}, {self.score:.3f}, {self.why!r})"


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which databases refuse."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def _tags(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (storable(tag).strip().lower() for tag in tags))))
