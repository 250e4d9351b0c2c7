"""A unit's text for a reviewer: findings marked, and nothing invisible."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from cq_client.core.types import Content
from knowledge.differences import differences
from review.guardrails import texts

_UNUSUAL = re.compile(r"[^\n\t -~]")
# Python calls these printable, but they show as nothing: fillers, variation selectors, the blank Braille cell.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_LABELS = {"action": "Fix", "detail": "Why", "errors": "Errors", "dead_ends": "Tried in vain"}
_FIRST = ("summary", "action", "detail", "errors", "dead_ends")


def revealed(html: str) -> SafeString:
    """Escaped text, with each invisible character replaced by its number."""
    return mark_safe(_UNUSUAL.sub(_shown, html))


def marked_fields(content: Content, findings: Iterable[Mapping[str, Any]]) -> list[tuple[str, str, list[SafeString]]]:
    """`(name, label, texts)` for each field that holds any text, the advice first."""
    fields: dict[str, list[SafeString]] = {name: [] for name in _FIRST}
    for path, text in texts(content):
        if text:
            spans = [(each["start"], each["end"]) for each in findings if each["field"] == path]
            fields.setdefault(path.partition(".")[0], []).append(_marked(text, spans))
    return [(name, _LABELS.get(name, name.capitalize()), values) for name, values in fields.items() if values]


def revealed_differences(old: Content, new: Content) -> list[tuple[str, SafeString]]:
    return [(field, revealed(html)) for field, html in differences(old, new)]


def _marked(text: str, spans: list[tuple[int, int]]) -> SafeString:
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span)})):
        piece = revealed(escape(text[start:end]))
        found = any(first <= start and end <= last for first, last in spans)
        pieces.append(format_html("<mark>{}</mark>", piece) if found else piece)
    return mark_safe("".join(pieces))


def _shown(match: re.Match[str]) -> str:
    character = match[0]
    if character.isprintable() and not _BLANK.match(character):
        return character
    return f'<span class="unseen">U+{ord(character):04X}</span>'
