"""Moving from upstream: its flags work, and its entries are replaced."""

import hashlib
import json

import pytest


def manifest(files):
    rows = [{"path": path, "sha256": hashlib.sha256(text.encode()).hexdigest()} for path, text in files.items()]
    return json.dumps({"files": rows})


def test_its_flags_and_host_names(machine):
    assert machine.cq("install", "--target", "Cursor, devin-desktop", "--target", "pi") == 0
    assert [line for line in machine.out.splitlines() if line.endswith(":")] == ["cursor:", "windsurf:", "pi:"]
    assert machine.cq("install", "--uninstall", "--target=cursor,windsurf,pi") == 0
    assert machine.tree() == {}
    assert machine.cq("install", "--target=cursor", "--project", ".") == 1
    assert machine.err.startswith("Error: --project: ")


@pytest.mark.parametrize("program", ["/opt/bin/cq", "'/my tools/cq'", r'"C:\My Tools\cq.exe"', r"C:\bin\cq.exe"])
def test_its_hooks_go_and_the_users_server_settings_stay(machine, program):
    theirs = [{"command": f"{program} _hook --host cursor --mode stop --state-dir x"}]
    machine.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": {"stop": theirs, "postToolUse": theirs}}))
    server = {
        "command": "/opt/bin/cq",
        "args": ["--timeout", "5s", "mcp", "--api-key=k"],
        "env": {"CQ_ADDR": "https://cq.example"},
    }
    machine.write(".cursor/mcp.json", json.dumps({"mcpServers": {"cq": server}}))
    machine.cq("install", "cursor")
    assert " _hook" not in machine.read(".cursor/hooks.json")
    assert "stop" not in json.loads(machine.read(".cursor/hooks.json"))["hooks"]
    ours = json.loads(machine.read(".cursor/mcp.json"))["mcpServers"]["cq"]
    assert (ours["command"], ours["env"]) == (str(machine.program), server["env"])
    assert ours["args"] == ["mcp", "--home", str(machine.cq_home), "--timeout", "5s", "--api-key=k"]
    machine.cq("install", "cursor")
    assert machine.out == "cursor: nothing to change\n"


def test_its_files_go_unless_the_user_changed_them(machine):
    machine.write(".agents/skills/cq/SKILL.md", "old skill")
    machine.write(".agents/skills/.cq-install-manifest.json", manifest({"cq/SKILL.md": "old skill"}))
    commands = {"reflect.md": "old", "status.md": "old", "../outside.md": "old"}
    for name, text in (commands | {"status.md": "edited"}).items():
        machine.write(f".config/opencode/commands/{name}", text)
    machine.write(".config/opencode/commands/.cq-install-manifest.json", manifest(commands))
    machine.write(".config/opencode/AGENTS.md", "above\n\n<!-- cq:start -->\nold block\n<!-- cq:end -->\n\nbelow\n")
    machine.cq("install", "opencode")
    assert sorted(name.rpartition("/")[2] for name, data in machine.tree().items() if data) == [
        *("AGENTS.md", "SKILL.md", "cq-reflect.md", "cq-status.md", "cq.js", "opencode.json", "outside.md", "status.md")
    ]
    assert "old" not in machine.read(".config/opencode/AGENTS.md")
    machine.cq("uninstall", "opencode")
    assert machine.read(".config/opencode/AGENTS.md").split() == ["above", "below"]


def test_its_claude_code_plugin_is_switched_off(machine):
    machine.write(".claude/settings.json", json.dumps({"enabledPlugins": {"cq@cq": True, "other@cq": True}}))
    machine.cq("install", "claude")
    assert json.loads(machine.read(".claude/settings.json"))["enabledPlugins"] == {"cq@cq": False, "other@cq": True}


@pytest.mark.parametrize("name", ["skill", "reflect", "status"])
def test_prompt_prints_text_or_json(machine, name):
    machine.cq("prompt", name)
    text = machine.out
    machine.cq("prompt", name, "--format", "json")
    assert json.loads(machine.out) == {"prompt": text}
    assert "description: " in text
