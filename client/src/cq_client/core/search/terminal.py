"""Output as a terminal or a CI service delivers it, reduced to the text that the command wrote."""

from __future__ import annotations

import re
from functools import cache

compiled = cache(re.compile)  # on first use, as a hook has no time for patterns that it does not need

_ESCAPES = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|[ -/]?[0-~])"
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_UNSEEN = "[\x80-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
_PREFIXES = (
    r"(?:(?:[^\t]{1,80}\t){2}(?=\d{4}-))?"  # the job and step of a CI log
    r"(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*+(?:Z|[+-]\d\d:?\d\d| UTC)?\]?(?: |$)"
    r"|#\d+ \d+\.\d+ "  # a Docker build step
    r"|[\w.-]{1,40}[-_]\d+ +\| "  # a Compose service
    r"|##\[error\]|remote: |[│╷╵](?: |$))*+"
)


def plain_text(output: str) -> str:
    """Without colours, control characters and lone surrogates. Each state of a progress bar becomes a line."""
    if "\x1b" in output:
        output = re.sub(_ESCAPES, "", output)
    data = output.encode(errors="replace").translate(None, _CONTROLS)
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = data.decode()
    return text if text.isascii() else re.sub(_UNSEEN, "", text)


def unprefixed(line: str) -> str:
    """Without the timestamps and margins that a runner puts before every line. The line's own indent stays."""
    prefixes = compiled(_PREFIXES).match(line)
    assert prefixes  # every part is optional
    return line[prefixes.end() :].rstrip()
