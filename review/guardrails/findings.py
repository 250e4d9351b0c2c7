"""What a guardrail is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypedDict

from cq_client.core.types import Content
from review.guardrails.reading import Passage

PROSE_FIELDS = ("summary", "detail", "action")


@dataclass(frozen=True)
class Submission:
    content: Content
    passages: Sequence[Passage]
    commons: bool
    internal_names: Sequence[str]

    @cached_property
    def prose(self) -> str:
        """The folded summary, detail and action together."""
        return "\n".join(passage.folded for passage in self.passages if passage.field in PROSE_FIELDS)

    @cached_property
    def action(self) -> str:
        return "".join(passage.folded for passage in self.passages if passage.field == "action")


class Hit(NamedTuple):
    """`message` is fixed wording, never unit text: findings are kept and logged where unit text is not."""

    kind: str
    message: str
    field: str = ""
    start: int = 0
    end: int = 0
    blocks: bool = False


Guardrail = Callable[[Submission], Iterable[Hit]]


class Finding(TypedDict):
    guardrail: str
    kind: str
    field: str
    start: int
    end: int
    message: str
    blocks: bool


class Screening(NamedTuple):
    findings: list[Finding]

    @property
    def verdict(self) -> Literal["pass", "hold", "block"]:
        if any(finding["blocks"] for finding in self.findings):
            return "block"
        return "hold" if self.findings else "pass"


def finding(guardrail: str, hit: Hit) -> Finding:
    return {
        "guardrail": guardrail,
        "kind": hit.kind,
        "field": hit.field,
        "start": hit.start,
        "end": hit.end,
        "message": hit.message,
        "blocks": hit.blocks,
    }
