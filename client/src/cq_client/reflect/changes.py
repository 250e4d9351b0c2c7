"""The lines that an edit removed and added, from any host's arguments for it."""

from __future__ import annotations

from typing import Any

from cq_client.hooks.results import first_text, mapping, text_of

LARGEST = 20_000  # characters; a rewrite of more than this is no fix to quote


def describe_change(path: str, arguments: dict[str, Any]) -> str:
    """`-old` and `+new` lines, whole, since a cut could hide a credential from redaction."""
    patch = first_text(arguments, "unified_diff", "input", "patch", "command", "cmd")
    if patch:
        own = patch.partition(f" File: {path}\n")[2].partition("\n*** ")[0] or patch
        lines = [line for line in own.split("\n") if line.startswith(("+", "-"))]
    else:
        edits = arguments.get("edits")
        lines = [line for edit in (edits if isinstance(edits, list) else [arguments]) for line in _replaced(edit)]
    change = "\n".join(lines)
    return change if len(change) <= LARGEST else ""


def _replaced(edit: object) -> list[str]:
    fields = mapping(edit)
    old = first_text(fields, "old_string", "oldText").split("\n")
    new = (first_text(fields, "new_string", "newText", "new_source") or text_of(fields.get("content"))).split("\n")
    unchanged = {"", *set(old).intersection(new)}
    return [sign + line.strip() for sign, lines in (("-", old), ("+", new)) for line in lines if line not in unchanged]
