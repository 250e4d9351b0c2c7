"""Hook events and transcripts in the shapes that each host writes them."""

import json
from collections import namedtuple
from itertools import count

Run = namedtuple("Run", "command output code", defaults=("", 0))
Edit = namedtuple("Edit", "path old new", defaults=("old", "new"))
Say = namedtuple("Say", "text")

OPENSSL = (
    "Error: error:0308010C:digital envelope routines::unsupported\n    at new Hash (node:internal/crypto/hash:71:19)"
)
OPENSSL_UNIT = {
    "summary": "Webpack 4 fails on Node 17 and later",
    "detail": "OpenSSL 3 dropped the MD4 hash that it uses.",
    "action": "Set NODE_OPTIONS=--openssl-legacy-provider.",
    "domains": ["webpack"],
    "error": OPENSSL,
}

_calls = count()


def event(host, run, folder, session="s1"):
    """The payload that `host` sends after a command."""
    command, output, code = run
    call = next(_calls)
    base = {"session_id": session, "cwd": str(folder), "hook_event_name": "PostToolUse", "tool_name": "Bash"}
    base |= {"tool_input": {"command": command}, "tool_use_id": f"call-{call}"}
    if host == "cursor":
        base |= {"cwd": "", "workspace_roots": [str(folder)], "conversation_id": session, "tool_name": "Shell"}
        base |= {"cursor_version": "2026.10.01", "user_email": "dana@corp.example"}
        if code:
            return base | {"hook_event_name": "postToolUseFailure", "error_message": output, "failure_type": "error"}
        return base | {"hook_event_name": "postToolUse", "tool_output": json.dumps({"output": output, "exitCode": 0})}
    if host == "codex":
        return base | {"tool_response": output}
    if host == "copilot":
        text = f"{output}\n<shellId: 0 completed with exit code {code}>"
        return {
            "sessionId": session,
            "timestamp": 1791176774359 + call,
            "cwd": str(folder),
            "toolName": "bash",
            "toolArgs": {"command": command},
            "toolResult": {"resultType": "success", "textResultForLlm": text},
        }
    if host == "gemini":
        del base["tool_use_id"]
        status = f"Exit Code: {code}\n" if code else ""
        text = f"<untrusted_context>\nOutput: {output}\n{status}Process Group PGID: 7\n</untrusted_context>"
        base |= {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "timestamp": f"t{call}"}
        return base | {"tool_response": {"llmContent": text, "returnDisplay": output}}
    if host == "windsurf":
        return base | {"tool_name": "exec", "tool_response": {"success": not code, "output": output, "error": None}}
    if code:
        return base | {"hook_event_name": "PostToolUseFailure", "error": f"Exit code {code}\n{output}"}
    return base | {"tool_response": {"stdout": output, "stderr": "", "interrupted": False}}


def claude(actions, folder="/srv/app"):
    def line(role, block):
        return {"type": role, "cwd": folder, "version": "2.1.296", "message": {"role": role, "content": [block]}}

    records = [{"type": "file-history-snapshot"}]
    for action in actions:
        call = f"toolu_{next(_calls)}"
        result = {"type": "tool_result", "tool_use_id": call, "content": "Updated."}
        if isinstance(action, Run):
            use = {"name": "Bash", "input": {"command": action.command}}
            status = f"Exit code {action.code}\n" if action.code else ""
            result |= {"content": status + action.output, "is_error": action.code != 0}
        elif isinstance(action, Edit):
            change = {"file_path": f"{folder}/{action.path}", "old_string": action.old, "new_string": action.new}
            use = {"name": "Edit", "input": change}
        else:
            records.append(line("assistant", {"type": "text", "text": action.text}) if type(action) is Say else action)
            continue
        records += [line("assistant", {"type": "tool_use", "id": call, **use}), line("user", result)]
    return records


def pi(actions, folder="/srv/app"):
    records = [{"type": "session", "cwd": folder}]
    for action in actions:
        call = f"call_{next(_calls)}"
        if isinstance(action, Run):
            use = {"name": "bash", "arguments": {"command": action.command}}
            text = action.output + (f"\n\nCommand exited with code {action.code}" if action.code else "")
        else:
            use = {"name": "edit", "arguments": {"path": action.path, "oldText": action.old, "newText": action.new}}
            text = "Successfully replaced text."
        result = {"role": "toolResult", "toolCallId": call, "isError": bool(getattr(action, "code", 0))}
        records += [
            {"type": "message", "message": {"role": "assistant", "content": [{"type": "toolCall", "id": call, **use}]}},
            {"type": "message", "message": result | {"content": [{"type": "text", "text": text}]}},
        ]
    return records


def codex(actions, folder="/srv/app", style="exec_command"):
    """`style` is one of the ways in which versions of Codex have logged a command."""
    records = [{"type": "session_meta", "payload": {"cwd": folder}}]
    for action in actions:
        call = f"call_{next(_calls)}"
        if isinstance(action, Edit):
            patch = f"*** Begin Patch\n*** Update File: {action.path}\n@@\n-{action.old}\n+{action.new}\n*** End Patch"
            payloads = [
                {"type": "custom_tool_call", "name": "apply_patch", "input": patch},
                {"type": "patch_apply_end", "success": True, "changes": {f"{folder}/{action.path}": {}}},
                {"type": "custom_tool_call_output", "output": "Success. Updated the following files:"},
            ]
        else:
            payloads = _codex_run(action, style)
        records += [{"type": "response_item", "payload": payload | {"call_id": call}} for payload in payloads]
    return records


def _codex_run(run, style):
    def exchange(name, arguments, output):
        call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
        return [call, {"type": "function_call_output", "output": output}]

    def framed(status, output):
        return f"Chunk ID: 9f\nWall time: 0.5 seconds\n{status}\nOriginal token count: 9\nOutput:\n{output}"

    argv = ["bash", "-lc", run.command]
    exited = f"Process exited with code {run.code}"
    item = {"command": argv, "exit_code": run.code, "aggregated_output": run.output}
    direct = exchange("exec_command", {"cmd": run.command}, framed(exited, run.output))
    return {
        "exec_command": direct,
        "shell": exchange(
            "shell", {"command": argv}, json.dumps({"output": run.output, "metadata": {"exit_code": run.code}})
        ),
        "shell_command": exchange(
            "shell_command",
            {"command": run.command},
            f"Exit code: {run.code}\nWall time: 1 seconds\nOutput:\n{run.output}",
        ),
        "polled": exchange(
            "exec_command", {"cmd": run.command}, framed("Process running with session ID 7", run.output)
        )
        + exchange("write_stdin", {"session_id": 7, "chars": ""}, framed(exited, "")),
        "both": [direct[0], {"type": "exec_command_end", **item}, direct[1]],
        "item": [{"type": "item_completed", "item": {"type": "CommandExecution", "id": f"i{next(_calls)}", **item}}],
    }[style]


def write_transcript(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
