"""A tool call as hosts report it, in hook events and transcripts alike: its arguments, output and exit code."""

from __future__ import annotations

import json
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELL_TOOLS = {
    *("bash", "powershell", "shell", "exec", "exec_command", "shell_command", "local_shell", "container.exec"),
    *("run_shell_command", "run_in_terminal"),
}
EDIT_TOOLS = {
    *("edit", "multiedit", "write", "notebookedit", "apply_patch", "create", "replace", "write_file", "strreplace"),
    *("create_file", "replace_string_in_file", "insert_edit_into_file"),
}

# What hosts put around a command's output: (a cheap sign of it, its pattern). Group 1, if any, is the exit code.
_HEADERS = (
    ("Exit code ", r"(?:Error: )?Exit code (-?\d{1,10})(?:\n|\Z)"),  # Claude Code
    (  # Codex
        "Wall time:",
        r"(?:(?:Exit code:|Process exited with code) (-?\d{1,10})\n"
        r"|(?:Command|Chunk ID|Wall time|Process running|Original token count|Total output lines)\b.*\n)+Output:\n?",
    ),
    ("Output: ", r"(?:<untrusted_context>\n)?(?:Command: .*\nDirectory: .*\n)?Output: "),  # Gemini CLI
)
_FOOTERS = (
    ("with exit code", r"<[^<>\n]*with exit code (-?\d{1,10})>\s*\Z"),  # Copilot CLI
    ("Command exited", r"Command exited with code (-?\d{1,10})\s*\Z"),  # pi
    ("Exit code: ", r"\nExit code: (-?\d{1,10})\s*\Z"),  # Devin
    ("</untrusted_context>", r"\n</untrusted_context>\s*\Z"),  # Gemini CLI, from the last line upwards
    ("Process Group PGID", r"\nProcess Group PGID: .*\s*\Z"),
    ("Exit Code: ", r"\nExit Code: (-?\d{1,10})(?:\n(?:Signal|Background PIDs): .*)*\s*\Z"),
)
_EDGE = 600  # characters at either end of an output in which to look for them

# How hosts say that a command was refused, stopped or is still running, in place of its output.
_UNFINISHED_STARTS = (
    *("The user doesn't want to", "[Request interrupted", "Permission to use ", "Permission for this ", "Interrupted"),
    *("<tool_use_error>", "Claude requested permissions", "This command requires approval", "Tool execution was"),
    *("Command running in background", "Command timed out", "command timed out", "Command was cancelled"),
    *("exec command rejected", "aborted by user", "PreToolUse:", "Hook PreToolUse", "User rejected", "User declined"),
)
_UNFINISHED_ENDS = ("Command aborted", "[Request interrupted by user for tool use]")
_INTERRUPTED_CODES = (130, 143, -1)


def mapping(value: object) -> dict[str, Any]:
    """The value as a dict, also where the host sent it as a JSON string; otherwise an empty one."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def text_of(value: object) -> str:
    """The text of a string, a content block or a list of those."""
    blocks = value if isinstance(value, list) else [value]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return "\n".join(text for text in texts if isinstance(text, str))


def first_text(fields: dict[str, Any], *names: str) -> str:
    return next((text for name in names if (text := text_of(fields.get(name)))), "")


def command_of(arguments: dict[str, Any]) -> str:
    """The command line of a shell tool's call. Codex gives a list such as `["bash", "-lc", "make"]`."""
    command = arguments.get("command") or arguments.get("cmd")
    if not isinstance(command, list):
        return text_of(command)
    words = [word for word in command if isinstance(word, str)]
    if len(words) == 3 and words[1] in ("-c", "-lc", "-Command"):
        return words[2]
    return " ".join(f"'{word}'" if " " in word else word for word in words)


def edited_files(arguments: dict[str, Any]) -> list[str]:
    if path := first_text(arguments, "file_path", "filePath", "path", "notebook_path"):
        return [path]
    patch = first_text(arguments, "input", "patch", "patchText", "command")
    return re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)", patch)


def unwrap(text: str) -> tuple[str, int | None]:
    """A command's own output without the host's framing, and the exit code if the framing gave one."""
    codes: list[str | None] = []
    for sign, pattern in _HEADERS:
        if sign in text[:_EDGE] and (found := re.match(pattern, text[:_EDGE])):
            text = text[found.end() :]
            codes += found.groups()
            break
    for sign, pattern in _FOOTERS:
        if sign in text[-_EDGE:] and (found := re.search(pattern, text[-_EDGE:])):
            text = text[: len(text) - len(found[0])]
            codes += found.groups()
    return text, next((int(code) for code in codes if code), None)


def is_unfinished(output: str, exit_code: int | None) -> bool:
    """Refused, interrupted or still running: the command neither failed nor passed."""
    return (
        exit_code in _INTERRUPTED_CODES
        or output.startswith(_UNFINISHED_STARTS)
        or output[-_EDGE:].rstrip().endswith(_UNFINISHED_ENDS)
    )
