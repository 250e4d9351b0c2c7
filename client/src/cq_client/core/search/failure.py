"""The lines of a command's output that state its failure."""

from __future__ import annotations

import re

from cq_client.core import limits
from cq_client.core.search.query import storable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_NOISE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FAILURE = re.compile(r"(?:error|exception|fatal|panic)\b[^:\n]{0,30}:", re.IGNORECASE)


def failure_excerpt(output: str, clean: Callable[[str], str] = str) -> str:
    """The lines that state the failure, passed through `clean` before any cut."""
    lines = [line.strip() for line in clean(_NOISE.sub("", storable(output))).split("\n") if line.strip()]
    return "\n".join([line for line in lines if _FAILURE.search(line)] or lines[-5:])[: limits.ERROR].strip()


def states_failure(output: str) -> bool:
    """Whether the output of a command that exited 0 reports a failure all the same."""
    return bool(_FAILURE.search(output))
