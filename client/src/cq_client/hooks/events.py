"""Each host's hook events, read into one shape, and the reply that each host understands."""

from __future__ import annotations

import json
import os
import time

from cq_client.core.search.logs import abridged
from cq_client.hooks import results
from cq_client.hooks.results import first_text, mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each host, the (event, tool matcher) pairs to install; "" is no matcher. Edits are followed because most
# fixes are edits. OpenCode and pi have no command hooks: their plugins send these events in Claude Code's shape.
SUBSCRIPTIONS: dict[str, tuple[tuple[str, str], ...]] = {
    "claude": (
        ("SessionStart", ""),
        ("PostToolUse", "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit"),
        ("PostToolUseFailure", "Bash|PowerShell"),
    ),
    "cursor": (("sessionStart", ""), ("postToolUse", "Shell|Write"), ("postToolUseFailure", "Shell")),
    "codex": (("SessionStart", ""), ("PostToolUse", "Bash|apply_patch")),
    "copilot": (("sessionStart", ""), ("postToolUse", "")),
    "gemini": (("SessionStart", ""), ("AfterTool", "run_shell_command|replace|write_file")),
    "opencode": (("SessionStart", ""), ("PostToolUse", "bash|edit|write"), ("PostToolUseFailure", "bash")),
    "pi": (("SessionStart", ""), ("PostToolUse", "bash|edit|write"), ("PostToolUseFailure", "bash")),
    "windsurf": (("SessionStart", ""), ("PostToolUse", "exec|edit|write")),
}
_ROLLOUT_END = 300_000  # bytes


class Event:
    """`kind` is "start" (of a conversation), "run" (of a shell command), "edit", or "" for all that cq ignores."""

    def __init__(self, fields: dict[str, Any], host: str, name: str) -> None:
        self.name = first_text(fields, "hook_event_name", "hookEventName") or name
        self.host = _sender(fields, host)
        roots = results.text_of(fields.get("workspace_roots")).partition("\n")[0]
        self.folder = first_text(fields, "cwd") or roots or os.getcwd()
        session = first_text(fields, "conversation_id", "session_id", "sessionId")
        # A subagent does not see what its parent was told, so it is a conversation of its own.
        self.conversation = (session or self.folder + time.strftime("%Y-%m-%d")) + first_text(fields, "agent_id")
        # Copilot CLI and Gemini CLI give a call no id, but a time.
        self.call = first_text(fields, "tool_use_id") or str(fields.get("timestamp") or os.urandom(8))
        self.kind = self.command = self.output = ""
        self.files: list[str] = []
        self.exit_code: int | None = None
        if self.name.lower() == "sessionstart":
            self.kind = "start"
        elif self.name.lower() in ("posttooluse", "posttoolusefailure", "aftertool", ""):
            self._read_tool_call(fields)

    def _read_tool_call(self, fields: dict[str, Any]) -> None:
        tool = first_text(fields, "tool_name", "toolName").lower()
        given = fields.get("tool_input") or fields.get("toolArgs")
        arguments = mapping(given) or {"input": given}
        failed = self.name.lower() == "posttoolusefailure"
        if tool in results.EDIT_TOOLS and not failed:
            self.kind, self.files = "edit", results.edited_files(arguments)
        elif tool in results.SHELL_TOOLS:
            self.command = results.command_of(arguments)
            output, self.exit_code, stopped = _failure(fields) if failed else _result(fields)
            self.output = abridged(output)
            if self.exit_code is None:
                self.exit_code = _logged_exit_code(first_text(fields, "transcript_path"), self.call)
            if not (stopped or results.is_unfinished(self.output, self.exit_code)):
                self.kind = "run"

    def reply(self, context: str) -> str:
        if self.host == "cursor":
            return json.dumps({"additional_context": context})
        if self.host == "copilot":
            return json.dumps({"additionalContext": context})
        return json.dumps({"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}})


def read_event(payload: bytes, host: str = "", name: str = "") -> Event | None:
    """`name` is for Copilot CLI, whose events do not say what they are."""
    fields = mapping(payload.decode("utf-8-sig", "replace").lstrip())
    event = Event(fields, host, name) if fields else None
    return event if event and event.kind else None


def _sender(fields: dict[str, Any], installed_for: str) -> str:
    """Cursor, Copilot CLI and VS Code also run hooks that were installed for another host."""
    if "cursor_version" in fields:
        return "cursor"
    if "toolResult" in fields or "tool_result" in fields:
        return "copilot"
    if installed_for == "copilot" and "tool_response" in fields:
        return "vscode"
    return installed_for


def _logged_exit_code(rollout: str, call: str) -> int | None:
    """Codex tells hooks no exit code, but has just written it to its transcript."""
    if not os.path.isfile(rollout):
        return None
    try:
        with open(rollout, "rb") as file:
            file.seek(max(0, os.path.getsize(rollout) - _ROLLOUT_END))
            lines = file.read(2 * _ROLLOUT_END).decode("utf-8", "replace").split("\n")
    except OSError:
        return None
    for line in reversed(lines):
        if call in line:
            payload = mapping(mapping(line).get("payload"))
            item = mapping(payload.get("item")) or payload
            if first_text(item, "call_id", "id") == call and isinstance(code := item.get("exit_code"), int):
                return code
    return None


def _failure(fields: dict[str, Any]) -> tuple[str, int | None, bool]:
    """Output, exit code, and whether the command was stopped, from an event that only failures cause."""
    output, exit_code = results.unwrap(first_text(fields, "error", "error_message"))
    stopped = bool(fields.get("is_interrupt")) or fields.get("failure_type") in ("timeout", "permission_denied")
    return output, exit_code or 1, stopped


def _result(fields: dict[str, Any]) -> tuple[str, int | None, bool]:
    """The same from an event that follows any command. The exit code is None where the host does not tell."""
    response = fields.get("tool_response") or fields.get("toolResult") or fields.get("tool_result")
    if "tool_output" in fields:
        response = mapping(fields["tool_output"]) or fields["tool_output"]
    if not isinstance(response, dict):
        return *results.unwrap(results.text_of(response)), False
    names = ("llmContent", "textResultForLlm", "text_result_for_llm", "stdout", "output", "stderr", "error")
    output, exit_code = results.unwrap("\n".join(filter(None, (first_text(response, name) for name in names))))
    stated = response.get("exitCode", response.get("exit_code"))
    if isinstance(stated, int):
        exit_code = stated
    elif exit_code is None and response.get("success") is False:
        exit_code = 1
    elif exit_code is None and ("stdout" in response or "llmContent" in response):
        exit_code = 0  # Claude Code has another event for failures, and Gemini CLI names any other code
    refused = first_text(response, "resultType", "result_type") in ("denied", "rejected")
    return output, exit_code, refused or bool(response.get("interrupted") or response.get("backgroundTaskId"))
