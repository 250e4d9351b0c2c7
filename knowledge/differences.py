"""What changed between two wordings, as HTML for reviewers and readers."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from cq_client.core.types import Content

_WORDS = re.compile(r"\s+|\S+\s*")


def differences(old: Content, new: Content) -> list[tuple[str, SafeString]]:
    """Each changed field, with what was removed in `<del>` and what was added in `<ins>`."""
    before, after = dict(old), dict(new)
    return [
        (field.replace("_", " "), mark_safe("".join(_marked(_as_text(before[field]), _as_text(after[field])))))
        for field in Content.__annotations__
        if before[field] != after[field]
    ]


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False) if value else ""
    return "".join(f"{item}\n" for item in value) if isinstance(value, list) else str(value)


def _marked(before: str, after: str) -> Iterator[str]:
    old, new = _WORDS.findall(before), _WORDS.findall(after)
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal":
            yield escape(added)
            continue
        if removed:
            yield format_html("<del>{}</del>", removed)
        if added:
            yield format_html("<ins>{}</ins>", added)
