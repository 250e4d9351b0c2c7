"""One thing that an agent did, in the same shape whether a hook saw it or a transcript tells of it."""

from __future__ import annotations

import re

from cq_client.core.search.failure import failure_excerpt, states_failure
from cq_client.hooks.commands import Command, without_documents

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_TEXT = 1000

# As printed by `make; echo "exit: $?"`.
_ECHOED_CODE = r"(?im)^\W{0,9}(?:\w+[ _-])?(?:exit|rc|status)(?:[ _]?(?:code|status))?\W{1,3}(\d+)\W{0,9}$"
# `| tail` often keeps no more than a runner's last word, which says that it failed but not why.
_VERDICT = (
    r"(?m)(?<![\w.])[1-9]\d{0,5} (?:failed|failing|failures?|errors?)(?:[,.)]|$| in | \| )|^ *(?:--- )?FAIL(?:ED)?\b"
    r"|\] Error \d|BUILD FAIL|command not found"
)


class Step:
    """`kind` is "passed" or "failed" (`text` is the command), "edit" (`text` is the file) or "look"."""

    def __init__(self, kind: str, text: str = "", error: str = "", call: str = "", tip: str = "") -> None:
        self.kind = kind
        self.text = text
        self.error = error  # cut, masked and redacted
        self.call = call  # the host's id for the tool call
        self.tip = tip  # id of the unit that was shown for this failure
        self.change = ""  # of an edit, where a transcript tells it
        self.note = ""  # what the agent said just before
        self._command: Command | None = None

    @classmethod
    def of_run(cls, command: Command, output: str, failed: bool, call: str = "") -> Step:
        error = failure_excerpt(output, clean) if failed else ""
        step = cls("failed" if failed else "passed", command.line, error, call)
        step._command = command
        return step

    @classmethod
    def of_record(cls, record: dict[str, Any]) -> Step:
        return cls(*(str(record.get(name, "")) for name in ("kind", "text", "error", "call", "tip")))

    def record(self) -> dict[str, str]:
        """What may be stored. Of a command that only looked around nothing is, nor the text of a here-document."""
        if self.kind == "look" or (self.kind == "passed" and not self.command.work):
            return {"kind": "look", "call": self.call}
        text = clean(without_documents(self.text))[:LONGEST_TEXT]
        return {"kind": self.kind, "text": text, "error": self.error, "call": self.call, "tip": self.tip}

    def has_effect(self) -> bool:
        """Whether it could have made a difference to a later command."""
        if self.kind in ("passed", "failed"):
            return not all(call.only_checks() for call in self.command.work)
        return self.kind == "edit"

    def is_reworded_from(self, failed: Step) -> bool:
        from cq_client.hooks.wording import is_reworded  # late: rarely needed by the hook

        return is_reworded(failed.command, self.command, failed.error)

    @property
    def command(self) -> Command:
        self._command = self._command or Command(self.text)
        return self._command


def has_failed(command: Command, output: str, exit_code: int | None) -> bool:
    """By the exit code where it is known and is the command's own, and otherwise by what was printed."""
    if exit_code:
        # `make | grep error` exits 1 when all is well.
        filtered = command.hides_exit_code and any(call.program in ("grep", "rg") for call in command.calls[-1:])
        return bool(output.strip()) or not filtered
    if not command.work or not (exit_code is None or command.hides_exit_code):
        return False
    ending = output[-2000:]
    if "$?" in command.line or "PIPESTATUS" in command.line:
        echoed = re.findall(_ECHOED_CODE, ending)
        if echoed and echoed[-1] != "0":
            return True
    has_verdict = any(sign in ending.lower() for sign in ("fail", "error", "not found")) and re.search(_VERDICT, ending)
    return bool(has_verdict) or states_failure(output)


def clean(text: str) -> str:
    """Without credentials, home folders and addresses."""
    from cq_client.core.redaction import mask_private, redact  # late: most hook runs store nothing

    return mask_private(redact(text)[0])
