"""What the installer writes is run as each host would run it, with none of the shell's variables."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from cq_client import Client
from cq_client.install.launcher import Launcher, runs_cq_hook
from tests.support.agent_hosts import OPENSSL, OPENSSL_UNIT, Run, event

HOOK_FILES = {
    "claude": (".claude/settings.json", "timeout", 10),
    "codex": (".codex/hooks.json", "timeout", 10),
    "copilot": (".copilot/hooks/cq.json", "timeoutSec", 10),
    "cursor": (".cursor/hooks.json", "timeout", 10),
    "gemini": (".gemini/settings.json", "timeout", 10_000),
    "windsurf": (".config/devin/config.json", "timeout", 10),
}
ADAPTERS = {
    "opencode": (
        ".config/opencode/plugins/cq.js",
        """const hooks = await adapter.CqPlugin({ directory: process.cwd() });
        const result = { output, metadata: { exit: 1 } };
        await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s", callID: "c", args }, result);
        console.log(result.output);""",
    ),
    "pi": (
        ".pi/agent/extensions/cq.js",
        """const handlers = {};
        adapter.default({ on: (name, handler) => (handlers[name] = handler) });
        const content = [{ type: "text", text: output + "\\n\\nCommand exited with code 1" }];
        const event = { toolName: "bash", toolCallId: "c", input: args, content, isError: true };
        const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s" } };
        const result = (await handlers.tool_result(event, context)) ?? event;
        console.log(result.content.map((part) => part.text).join("\\n"));""",
    ),
}


def run(machine, command, stdin=""):
    env = {"HOME": str(machine.home), "PATH": os.defpath}
    done = subprocess.run(command, input=stdin, env=env, cwd=machine.home, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def handlers(machine, host):
    events = json.loads(machine.read(HOOK_FILES[host][0]))["hooks"]
    return {name: entry.get("hooks", [entry])[0] for name, (entry,) in events.items()}


@pytest.mark.parametrize("host", HOOK_FILES)
def test_each_hook_starts_in_time_and_a_failure_brings_the_tip(machine, host):
    Client().propose(**OPENSSL_UNIT)
    machine.cq("install", host)
    _, timeout, ten_seconds = HOOK_FILES[host]
    lines = {name: each.get("command") or each["bash"] for name, each in handlers(machine, host).items()}
    assert all(ten_seconds / 10 <= each[timeout] <= ten_seconds for each in handlers(machine, host).values())
    assert [run(machine, ["sh", "-c", line]) for line in lines.values()] == [""] * len(lines)
    failure = event(host, Run("npm run build", OPENSSL, 1), machine.home)
    line = lines[failure.get("hook_event_name", "postToolUse")]
    assert OPENSSL_UNIT["action"] in run(machine, ["sh", "-c", line], json.dumps(failure))


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("host", ADAPTERS)
def test_an_adapter_adds_the_tip_and_is_silent_without_cq(machine, host):
    Client().propose(**OPENSSL_UNIT)
    machine.cq("install", host)
    name, driver = ADAPTERS[host]
    machine.write("adapter.mjs", machine.read(name))
    given = f'const output = {json.dumps(OPENSSL)}, args = {{ command: "npm run build" }};'
    script = machine.write("host.mjs", f'import * as adapter from "./adapter.mjs";\n{given}\n{driver}')
    reply = run(machine, [shutil.which("node"), script])
    assert reply.startswith(OPENSSL)
    assert OPENSSL_UNIT["action"] in reply
    machine.program.unlink()
    assert run(machine, [shutil.which("node"), script]).split("\n\n")[0].strip() == OPENSSL


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("C:/Users/Zoë/cq.exe", "C:/Users/Zoë/cq.exe hook codex"),
        ("C:/Users/Zoë O'Neil (work)/cq.exe", "& 'C:/Users/Zoë O''Neil (work)/cq.exe' hook codex"),
        ("C:/Users/O’Neil $x/cq.exe", "& 'C:/Users/O’’Neil $x/cq.exe' hook codex"),
    ],
)
def test_windows_lines_are_quoted_for_powershell(program, line):
    assert Launcher(program, windows=True).line("hook", "codex") == line
    assert runs_cq_hook({"command": line})


@pytest.mark.parametrize(
    ("platform", "editor", "devin"),
    [("darwin", "Library/Application Support", ".config"), ("win32", "AppData/Roaming", "AppData/Roaming")],
)
def test_other_platforms_get_their_own_folders(machine, monkeypatch, platform, editor, devin):
    shutil.copy(machine.program, machine.program.with_suffix(".exe"))
    with monkeypatch.context() as patch:
        machine.cq("install", "--dry-run", "pi")  # imports everything for the real platform
        patch.setattr(sys, "platform", platform)
        assert machine.cq("install", "claude", "copilot", "windsurf") == 0
        assert {f"{editor}/Code/User/mcp.json", f"{devin}/devin/mcp_config.json"} <= machine.tree().keys()
        assert ("args" in handlers(machine, "claude")["SessionStart"]) == (platform == "win32")
        assert ("powershell" in handlers(machine, "copilot")["postToolUse"]) == (platform == "win32")
        assert machine.cq("uninstall") == 0
    assert machine.tree() == {}
