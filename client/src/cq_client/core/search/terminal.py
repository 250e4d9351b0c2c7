"""Output as a terminal or a CI service delivers it, reduced to the text that the command wrote."""

from __future__ import annotations

import json
import re
from functools import cache

compiled = cache(re.compile)  # on first use, as a hook has no time for patterns that it does not need

_ESCAPES = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)?|[ -/]?[0-~])"
_CONTROLS = bytes([*range(9), 11, 12, *range(14, 32), 127])
_UNSEEN = "[\x80-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]"
_PREFIXES = (
    r"(?:(?:[^\t]{1,80}\t){2}(?=\d{4}-))?"  # the job and step of a CI log
    r"(?>\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d[.,\d]*+(?:Z|[+-]\d\d:?\d\d| UTC)?\]?(?: |$)"
    r"|(?:#\d+ \d+\.\d+|\d+\.\d{3})(?: |$)"  # a Docker build step
    r"|(?:[\w.-]{1,40}[-_.]\d+ +|[a-z][\w-]{1,40}  +)\|(?: |$)"  # a service of Compose or a Procfile
    r"|\[(?!(?i:info|warn|err|debug|trace|fatal|crit|notice|emerg|alert))(?:\d\d?|[a-z][\w./-]{1,99})\](?: |$)"
    r"|(?:[@a-z][\w./-]{0,60}:|[a-z-]+/[\w./-]{1,60} )(?:build|test|lint|dev|start|typecheck)[\w:-]{0,30}:(?: |$)"
    r"|(?:[A-Z][a-z]{2} [ \d]\d [\d:]{8} \S+ [\w.-]+\[\d+\]|app\[[\w.]+\]):(?: |$)"  # syslog and Heroku
    r"|\d\d[OE][ +]|##\[error\]|remote: |[│╷╵](?: |$))*+"
)
_LOGGED_STACK = (
    r'"(?:exc_info|exception|stack|stack_?trace|traceback)": ?("(?>[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+")'
)


def plain_text(output: str) -> str:
    """Without colours, control characters and lone surrogates. Each state of a progress bar becomes a line."""
    if "\\n" in output and '":' in output:  # a JSON log, whose stack traces get their own lines back
        output = re.sub(_LOGGED_STACK, lambda found: f"\n{json.loads(found[1], strict=False)}\n", output)
    if "\x1b" in output:
        output = re.sub(_ESCAPES, "", re.sub(r"\x1b\[[01]?G", "\r", output))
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
