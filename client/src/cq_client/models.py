"""What the Python API returns."""

from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from cq_client.core.types import Unit
from cq_client.core.upstream import to_upstream

_GROUPS = {
    "insight": ("summary", "detail", "action"),
    "context": ("languages", "frameworks", "pattern"),
    "evidence": ("confidence", "confirmations", "first_observed", "last_confirmed"),
}


class KnowledgeUnit:
    """Each field of a unit is an attribute, also in upstream's groups: `.summary` and `.insight.summary`."""

    __slots__ = ("fields", "id", "notes", "repeat", "why")

    def __init__(self, fields: Unit, notes: Sequence[str] = (), repeat: bool = False, why: str = "") -> None:
        self.fields = fields
        self.id = fields["id"]
        self.notes = notes  # after a write: where it went, and what was redacted
        self.repeat = repeat  # after `propose`: this unit was there already
        self.why = why  # after `query`: why it matched

    def __getattr__(self, name: str) -> Any:
        if name in _GROUPS:
            return SimpleNamespace(**{field: getattr(self, field) for field in _GROUPS[name]})
        if name in Unit.__required_keys__:
            return self.fields[name]  # type: ignore[literal-required]
        raise AttributeError(f"a knowledge unit has no {name!r}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KnowledgeUnit) and self.fields == other.fields

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"KnowledgeUnit({self.id}, {self.fields['summary']!r})"

    def to_dict(self) -> dict[str, Any]:
        """The unit in upstream's JSON shape."""
        return to_upstream(self.fields, self.why)


class Results(list[KnowledgeUnit]):
    """The units that answer a query, best first, and a line for each cache that is behind."""

    def __init__(self, units: Iterable[KnowledgeUnit], warnings: Sequence[str]) -> None:
        super().__init__(units)
        self.warnings = warnings
