"""Takes credentials and private details out of text. Standard library only, linear in the text, idempotent."""

from __future__ import annotations

from cq_client.core.redaction.contexts import credentials_in_context
from cq_client.core.redaction.formats import credentials_by_format
from cq_client.core.redaction.private import find_private
from cq_client.core.redaction.values import MARKER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Span = tuple[int, int, str]

__all__ = ["MARKER", "find_credentials", "find_private", "mask_private", "redact"]

_MASKS = {"home folder": "~", "email address": "<email>", "IP address": "<ip>", "hardware address": "<mac>"}


def find_credentials(text: str, name: str = "") -> list[Span]:
    """Ordered, disjoint `(start, end, kind)`. `name` is the key under which `text` is stored, if it is a JSON value."""
    if name:
        shift = len(name) + 2
        named = [(start - shift, end - shift, kind) for start, end, kind in find_credentials(f'{name}="{text}"')]
        inside = [span for span in named if span[0] >= 0 and span[1] <= len(text)]
        return _merged(find_credentials(text) + inside)
    if len(text) < 8 or (len(text) < 20 and text.isalnum()):  # most tags
        return []
    spans = credentials_by_format(text) + credentials_in_context(text)
    return spans and _merged(spans)


def redact(text: str, name: str = "") -> tuple[str, list[str]]:
    """The text with a marker in place of each credential, and the kinds that were found."""
    kinds: dict[str, None] = {}
    # A marker can be shorter than its secret, which brings the next one within reach of the word that names it.
    while spans := find_credentials(text, name):
        kinds.update((kind, None) for _, _, kind in spans)
        text = _replaced(text, spans, lambda _: MARKER)
    return text, list(kinds)


def mask_private(text: str) -> str:
    """The text without home folders, email addresses and network addresses."""
    while spans := find_private(text):
        text = _replaced(text, _merged(spans), _MASKS.__getitem__)
    return text


def _merged(spans: list[Span]) -> list[Span]:
    """Overlapping spans as one, of the kind that starts first, or else was listed first."""
    merged: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, kind))
    return merged


def _replaced(text: str, spans: list[Span], replacement: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end, kind in spans:
        pieces += [text[position:start], replacement(kind)]
        position = end
    return "".join([*pieces, text[position:]])
