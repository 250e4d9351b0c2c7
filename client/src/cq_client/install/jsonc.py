"""Editing JSON with comments in place, so that every character outside the edit stays as it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_STRING = r'"(?>[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)|/\*.*", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{,]\s*+,|(,)(?=\s*+[\]}}])")
_BETWEEN_TOKENS = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class Document:
    """A JSONC text. Raises ValueError if it is not one."""

    def __init__(self, text: str) -> None:
        self._load(text)

    def _load(self, text: str) -> None:
        # Blanking keeps every offset, so the standard parser both validates the text and finds the spans in it.
        self.text = text
        self._uncommented = _COMMENT.sub(_blank_group, text)
        self._plain = _TRAILING_COMMA.sub(_blank_group, self._uncommented)
        self.value: Any = json.loads(self._plain) if not self.is_blank() else None

    def is_blank(self) -> bool:
        return not self._plain.strip()

    def has_comments(self, keys: Keys = ()) -> bool:
        span = slice(*self._span(keys)) if keys else slice(None)
        return self.text[span] != self._uncommented[span]

    def replace(self, keys: Keys, value: object) -> None:
        start, end = self._span(keys)
        self._splice(start, end, self._render(value, self._margin(start)))

    def add(self, keys: Keys, value: object, name: str | None = None) -> None:
        """Append to the array at `keys`, or under `name` to the object there."""
        start, end = self._span(keys)
        members = self._members(start)
        label = "" if name is None else f"{json.dumps(name)}: "
        closing = end - 1
        after_last = members[-1].end if members else start + 1
        has_comma = "," in self._uncommented[after_last:closing]
        comma_before, comma_after = ("," if members and not has_comma else ""), ("," if has_comma else "")
        kept = self.text[after_last:closing].rstrip()
        if members and "\n" not in self.text[start:end]:
            addition = f" {label}{json.dumps(value, ensure_ascii=False)}{comma_after}"
        else:
            margin = self._margin(members[-1].start) if members else self._margin(start) + self._indent()
            addition = f"\n{margin}{label}{self._render(value, margin)}{comma_after}"
            if not members and "\n" not in self.text[after_last + len(kept) : closing]:
                addition += f"\n{self._margin(start)}"
        self._splice(after_last, after_last + len(kept), comma_before + kept + addition)

    def remove(self, keys: Keys) -> None:
        """The reverse of `add`. Comments beside the member stay."""
        start, end = self._span(keys[:-1])
        members = self._members(start)
        member = {each.key: each for each in members}[keys[-1]]
        position = members.index(member)
        before = members[position - 1].end if position else start + 1
        after = members[position + 1].start if member != members[-1] else end - 1
        head, tail = self.text[before : member.start], self.text[member.end : after]
        if (comma := self._uncommented.find(",", member.end, after)) >= 0:
            tail = self.text[member.end : comma] + self.text[comma + 1 : after]
        elif position:
            comma = self._uncommented.index(",", before)
            head = self.text[before:comma] + self.text[comma + 1 : member.start]
        # The line break that ends a `//` comment may go only if another takes its place.
        if "//" not in head or tail.lstrip(" \t\r").startswith("\n"):
            head = head.rstrip()
        between = head + tail
        self._splice(before, after, "" if len(members) == 1 and not between.strip() else between)

    def _span(self, keys: Keys) -> tuple[int, int]:
        start, end = self._next_token(0), len(self._plain.rstrip())
        for key in keys:
            _, _, start, end = {member.key: member for member in self._members(start)}[key]
        return start, end

    def _members(self, opening: int) -> list[_Member]:
        members: list[_Member] = []
        start = self._next_token(opening + 1)
        while self._plain[start] not in "]}":
            key, value_start = len(members), start
            if self._plain[opening] == "{":
                key, key_end = _DECODER.raw_decode(self._plain, start)
                value_start = self._next_token(key_end)
            _, end = _DECODER.raw_decode(self._plain, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._next_token(end)
        return members

    def _next_token(self, position: int) -> int:
        gap = _BETWEEN_TOKENS.match(self._plain, position)
        assert gap
        return gap.end()

    def _indent(self) -> str:
        first = _INDENT.search(self.text)
        return first[0] if first else "  "

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _render(self, value: object, margin: str) -> str:
        return json.dumps(value, ensure_ascii=False, indent=self._indent()).replace("\n", f"\n{margin}")

    def _splice(self, start: int, end: int, replacement: str) -> None:
        self._load(self.text[:start] + replacement + self.text[end:])


def _blank_group(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]
