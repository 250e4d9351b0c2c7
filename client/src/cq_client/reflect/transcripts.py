"""Streams a Claude Code, Codex or pi transcript as steps. The formats are unstable, so the unknown is skipped."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from cq_client.core.errors import InvalidInputError
from cq_client.core.render import TIP_MARK
from cq_client.core.search.failure import states_failure
from cq_client.core.search.logs import abridged
from cq_client.hooks import results
from cq_client.hooks.commands import Command
from cq_client.hooks.respond import REMINDER_MARK
from cq_client.hooks.results import first_text, mapping, text_of
from cq_client.hooks.steps import Step, has_failed
from cq_client.reflect.changes import describe_change

LONGEST_LINE = 32_000_000  # characters; a longer record is an image or a dump, and is skipped
PENDING_CALLS = 200
Record = dict[str, Any]


def read_steps(file: TextIO) -> Iterator[Step]:
    reader = _Reader()
    for record in _records(file):
        yield from reader.read(record)


def _records(file: TextIO) -> Iterator[Record]:
    understood = unreadable = 0
    while line := file.readline(LONGEST_LINE):
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict) and "type" in record:
            understood += 1
            yield record
        elif line.strip() and (line.endswith("\n") or not line.startswith("{")):  # else it is still being written
            unreadable += 1
    if unreadable > understood:
        raise InvalidInputError("transcript", "not a Claude Code, Codex or pi transcript (JSON Lines in UTF-8)")


class _Reader:
    """Pairs each tool call with its result, which comes in a later record."""

    def __init__(self) -> None:
        self.pending: dict[str, tuple[str, Record, str]] = {}  # call id: tool, arguments, what the agent said before
        self.running: dict[str, tuple[Record, str]] = {}  # Codex's process id: arguments, output so far
        self.said = ""
        self.folder = ""
        self.last_failure: Step | None = None

    def read(self, record: Record) -> Iterator[Step]:
        payload = mapping(record.get("payload"))
        self.folder = first_text(record, "cwd") or self.folder
        if message := mapping(record.get("message")):
            yield from self._message(message, record)
        elif attachment := mapping(record.get("attachment")):
            self._notice_tip(first_text(attachment, "content", "stdout"))
        else:
            yield from self._codex(payload or record)  # early versions wrote no envelope

    def _message(self, message: Record, record: Record) -> Iterator[Step]:
        content = message.get("content")
        if message.get("role") == "toolResult":  # pi
            yield from self._result(first_text(message, "toolCallId"), text_of(content), bool(message.get("isError")))
            return
        for block in content if isinstance(content, list) else [{"type": "text", "text": content}]:
            block = mapping(block)
            kind = block.get("type")
            if kind in ("tool_use", "toolCall"):
                self._call(first_text(block, "id"), block, block.get("input") or block.get("arguments"))
            elif kind == "tool_result" and _has_run(block, record):
                output = text_of(block.get("content"))
                yield from self._result(first_text(block, "tool_use_id"), output, bool(block.get("is_error")))
            elif kind == "text":
                self._speech(message, text_of(block))

    def _codex(self, payload: Record) -> Iterator[Step]:
        item = mapping(payload.get("item")) or payload
        kind = item.get("type")
        call = first_text(item, "call_id", "id")
        if kind in ("function_call", "custom_tool_call"):
            self._call(call, item, item.get("arguments") or item.get("input"))
        elif kind == "local_shell_call":
            self._call(call, {"name": "shell"}, item.get("action"))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            yield from self._codex_output(call, item.get("output"))
        elif kind in ("exec_command_end", "CommandExecution") and isinstance(item.get("exit_code"), int):
            self.pending.pop(call, None)
            self.running.pop(str(item.get("process_id")), None)
            output = first_text(item, "aggregated_output", "formatted_output", "stderr", "stdout")
            if item.get("status") != "declined":
                yield from self._run(call, item, output, item["exit_code"], self.said)
        elif kind in ("patch_apply_end", "FileChange") and call not in self.pending:
            if item.get("success") or item.get("status") == "completed":
                for path, change in mapping(item.get("changes")).items():
                    yield self._edit(call, path, mapping(change), self.said)
        elif kind == "message":
            self._speech(item, text_of(item.get("content")))
        else:
            self.folder = first_text(payload, "cwd") or self.folder

    def _codex_output(self, call: str, output: object) -> Iterator[Step]:
        wrapped = mapping(output if isinstance(output, dict) else text_of(output))
        exit_code = mapping(wrapped.get("metadata")).get("exit_code")
        if isinstance(exit_code, int):
            yield from self._result(call, first_text(wrapped, "output"), bool(exit_code), exit_code)
            return
        text = text_of(output)
        tool, arguments, said = self.pending.get(call, ("", {}, ""))
        earlier = ""
        if tool == "write_stdin" and str(arguments.get("session_id")) in self.running:
            arguments, earlier = self.running.pop(str(arguments["session_id"]))
            self.pending[call] = ("shell", arguments, said)
        body, exit_code = results.unwrap(text)
        if process := re.search(r"(?m)^Process running with session ID (\d+)$", text[:300]):
            self.pending.pop(call, None)
            _remember(self.running, process[1], (arguments, (earlier + body)[-100_000:]))
        else:
            refused = text.startswith("apply_patch verification failed")
            yield from self._result(call, earlier + body, bool(exit_code) or refused or None, exit_code)

    def _speech(self, message: Record, text: str) -> None:
        if message.get("role") == "assistant":
            self.said = "" if "ku_" in text else text  # talk of a unit is the store's knowledge, not new
        else:
            self._notice_tip(text)

    def _notice_tip(self, text: str) -> None:
        if self.last_failure and TIP_MARK in text:
            self.last_failure.tip = "shown"

    def _call(self, call: str, block: Record, given: object) -> None:
        tool = first_text(block, "name").lower()
        _remember(self.pending, call, (tool, mapping(given) or {"input": given}, self.said))

    def _result(self, call: str, text: str, is_error: bool | None, exit_code: int | None = None) -> Iterator[Step]:
        """`is_error` is None where the host does not say."""
        if call not in self.pending:
            return
        tool, arguments, said = self.pending.pop(call)
        line = results.command_of(arguments) if tool in results.SHELL_TOOLS else ""
        if tool in results.EDIT_TOOLS or "*** Begin Patch" in line:
            for path in [] if is_error else results.edited_files(arguments | {"patch": line}):
                yield self._edit(call, path, arguments, said)
        elif line:
            output, stated = results.unwrap(_without_our_words(text))
            known = (code for code in (exit_code, stated, is_error) if code is not None)
            for step in self._run(call, arguments, output, next(known, None), said):
                self._notice_tip(text if step.kind == "failed" else "")
                yield step
        else:
            yield Step("look")

    def _run(self, call: str, arguments: Record, output: str, exit_code: int | None, said: str) -> Iterator[Step]:
        if not (arguments.get("run_in_background") or results.is_unfinished(output, exit_code)):
            command, output = Command(results.command_of(arguments)), abridged(output)
            step = Step.of_run(command, output, has_failed(command, output, exit_code), call)
            step.note = said
            if step.kind == "failed":
                self.last_failure, self.said = step, ""
            yield step

    def _edit(self, call: str, path: str, arguments: Record, said: str) -> Step:
        step = Step("edit", path.removeprefix(self.folder.rstrip("/") + "/") if self.folder else path, call=call)
        step.change, step.note = describe_change(path, arguments), said
        return step


def _has_run(result: Record, record: Record) -> bool:
    """Claude Code marks refusals as errors too, in any words. Since version 2.1 a real failure has an exit code."""
    details = mapping(record.get("toolUseResult"))
    if details.get("interrupted") or details.get("backgroundTaskId") or record.get("toolDenialKind"):
        return False
    if not (result.get("is_error") and first_text(record, "version") >= "2.1"):
        return True
    output = text_of(result.get("content"))
    return "Exit code" in output[:20] or states_failure(output)


def _without_our_words(output: str) -> str:
    """Hosts append what hooks say to the tool's output."""
    for mark in ("<system-reminder>", TIP_MARK, REMINDER_MARK):
        output = output.partition(mark)[0]
    return output


def _remember(table: dict[str, Any], key: str, value: object) -> None:
    table[key] = value
    if len(table) > PENDING_CALLS:
        del table[next(iter(table))]
