import json
import os
import shutil
import tomllib

import pytest

from cq_client.install import changes
from cq_client.install.jsonc import Document

MY_HOOKS = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo mine"}]}]}
SERVERS = '{\n\t// mine\n\t"mcpServers": {\n\t\t"other": {"command": "é"},\n\t},\n}\n'
OWN_FILES = {
    ".claude.json": '{\n  "numStartups": 3,\n  "mcpServers": {}\n}',
    ".claude/settings.json": json.dumps({"hooks": MY_HOOKS, "unknown": [1.50, None]}, indent=4),
    ".codex/config.toml": '# mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n\n# about tui\n[tui]\na = 1\n',
    ".codex/hooks.json": json.dumps({"hooks": MY_HOOKS}),
    ".codex/AGENTS.md": "# My rules\n\nBe brief.\n",
    ".copilot/mcp-config.json": SERVERS,
    ".config/Code/User/mcp.json": '{\n  "servers": {},\n  "inputs": []\n}\n',
    ".cursor/mcp.json": "{}\n",
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "sessionStart": []\n  }\n}\n',
    ".gemini/settings.json": SERVERS,
    ".gemini/GEMINI.md": "No line break at the end",
    ".config/opencode/opencode.jsonc": '{/* keep */ "u":"http://127.0.0.1/a//b",}',
    ".config/opencode/AGENTS.md": "",
    ".pi/agent/mcp.json": SERVERS,
    ".config/devin/config.json": '{\n  // mine\n  "agent": {}\n}\n',
    ".codeium/windsurf/mcp_config.json": SERVERS,
}


def test_a_second_install_changes_nothing_and_uninstall_leaves_nothing(machine, host):
    assert machine.cq("install", host) == 0
    installed = machine.tree()
    assert any(name.endswith("skills/cq/SKILL.md") for name in installed)
    assert any(str(machine.program).encode() in data for data in installed.values() if data)
    assert machine.cq("install", host) == 0
    assert (machine.tree(), machine.out.splitlines()[0]) == (installed, f"{host}: nothing to change")
    assert machine.cq("uninstall", host) == 0
    assert machine.tree() == {}


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_users_files_come_back_byte_for_byte(machine, mark, newline):
    for name, text in OWN_FILES.items():
        machine.write(name, (mark if text else "") + text.replace("\n", newline))
    (machine.home / ".cursor/rules").mkdir()
    before = machine.tree()
    assert machine.cq("install") == machine.cq("install") == 0
    for name, text in OWN_FILES.items():
        assert "cq" in machine.read(name)
        if "\n" in text:
            assert machine.read(name).startswith(mark)
            assert machine.read(name).count("\n") == machine.read(name).count(newline)
    mine, ours = json.loads((machine.home / ".claude/settings.json").read_bytes())["hooks"]["SessionStart"]
    assert mine == MY_HOOKS["SessionStart"][0]
    assert " hook claude" in ours["hooks"][0]["command"]
    assert machine.read(".config/opencode/opencode.jsonc").startswith(mark + '{/* keep */ "u":"http://127.0.0.1/a//b",')
    assert not (machine.home / ".config/opencode/opencode.json").exists()
    assert machine.cq("uninstall") == 0
    assert machine.tree() == before


@pytest.mark.parametrize(
    ("host", "name", "content", "problem"),
    [
        ("opencode", ".config/opencode/opencode.jsonc", '{"mcp": {"a"', "not valid JSON: Expecting ':'"),
        ("claude", ".claude/settings.json", "null", "the top level should be an object"),
        ("claude", ".claude/settings.json", '{"hooks": {"SessionStart": 1}}', "`hooks.SessionStart` should be a list"),
        ("cursor", ".cursor/hooks.json", "[" * 100_000, "too deep"),
        ("cursor", ".cursor/mcp.json", "{}".encode("utf-16"), "not UTF-8"),
        ("cursor", ".cursor/mcp.json", '{"mcpServers": {"cq": {"url": "u"}}}', "remote MCP server"),
        ("codex", ".codex/config.toml", "[mcp_servers", "not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = 1", "should be a table"),
        ("codex", ".codex/AGENTS.md", "<!-- cq:start -->\nmine", "do not pair up"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_stops_its_host_and_no_other(machine, host, name, content, problem):
    path = machine.write(name, content)
    before = machine.tree()
    assert machine.cq("install", host) == 1
    assert f"Error: {path}: " in machine.err
    assert problem in machine.err
    assert machine.tree() == before
    assert machine.cq("install", host, "pi") == 1
    assert (machine.home / ".pi/agent/mcp.json").exists()


def test_a_failed_write_undoes_the_earlier_ones(machine, monkeypatch):
    machine.write(".cursor/mcp.json", SERVERS)
    sync, calls = os.fsync, iter(range(99))

    def fill_the_disk_once(descriptor):
        if next(calls) == 5:
            raise OSError(28, "No space left on device")
        sync(descriptor)

    monkeypatch.setattr(changes.os, "fsync", fill_the_disk_once)
    assert machine.cq("install", "cursor") == 1
    assert "No space left on device" in machine.err
    assert {name: data for name, data in machine.tree().items() if data} == {".cursor/mcp.json": SERVERS.encode()}


def test_a_file_changed_meanwhile_is_not_overwritten(machine):
    path = machine.write("settings.json", "old")
    staged = changes.Changes()
    staged.write(path, "ours")
    path.write_text("theirs")
    with pytest.raises(changes.UneditableFileError, match="another program"):
        staged.commit()
    assert path.read_text() == "theirs"


def test_links_and_permissions_survive(machine):
    target = machine.write("dotfiles/mcp.json", SERVERS)
    target.chmod(0o640)
    link = machine.home / ".cursor/mcp.json"
    link.parent.mkdir()
    link.symlink_to(target)
    machine.cq("install", "cursor")
    assert link.is_symlink()
    assert list(Document(target.read_text()).value["mcpServers"]) == ["other", "cq"]
    assert target.stat().st_mode & 0o777 == 0o640


def test_dry_run_shows_the_change_without_writing_or_showing_keys(machine):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    machine.write(".cursor/mcp.json", json.dumps({"mcpServers": {"x": {"env": {"GITHUB_TOKEN": token}}}}))
    before = machine.tree()
    assert machine.cq("install", "--dry-run") == 0
    assert f"would update {machine.home}/.cursor/mcp.json" in machine.out
    assert str(machine.program) in machine.out
    assert token not in machine.out
    assert machine.tree() == before
    assert not machine.cq_home.exists()


def test_with_no_host_named_only_those_found_are_set_up(machine):
    assert machine.cq("install") == 0
    assert "No coding agent was found" in machine.out
    (machine.home / ".codeium/windsurf").mkdir(parents=True)
    machine.cq("install")
    assert sorted(os.listdir(machine.home)) == [".agents", ".codeium"]


def test_the_shared_skill_goes_with_its_last_user(machine):
    machine.cq("install", "cursor", "pi", "claude")
    machine.cq("uninstall", "cursor")
    assert (machine.home / ".agents/skills/cq/SKILL.md").exists()
    machine.cq("uninstall", "pi")
    assert sorted(os.listdir(machine.home)) == [".claude", ".claude.json"]


def test_an_edited_skill_is_never_lost(machine):
    machine.cq("install", "claude")
    machine.write(".claude/skills/cq/SKILL.md", "my version")
    machine.cq("install", "claude")
    assert machine.read(".claude/skills/cq/SKILL.md.1.bak") == "my version"
    machine.write(".claude/skills/cq/SKILL.md", "my next version")
    machine.cq("uninstall", "claude")
    assert machine.read(".claude/skills/cq/SKILL.md") == "my next version"


def test_a_moved_program_replaces_its_old_entries(machine, host, monkeypatch):
    machine.cq("install", host)
    names = machine.tree().keys()
    moved = shutil.copy(machine.program, machine.home.parent / "cq")
    monkeypatch.setattr("sys.argv", [str(moved)])
    machine.cq("install", host)
    assert machine.tree().keys() == names
    assert not any(b"Neil" in data for data in machine.tree().values() if data)


def test_the_users_own_hooks_around_ours_stay(machine):
    theirs = [{"command": "echo cq hook"}, {"command": "acq hook"}, {"command": "cq sync"}, {"prompt": "it's"}]
    group = {"hooks": [{"command": "/old/cq hook claude"}, *theirs]}
    machine.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [group]}}))
    machine.cq("uninstall", "claude")
    assert json.loads(machine.read(".claude/settings.json")) == {"hooks": {"Stop": [{"hooks": theirs}]}}


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "x" } } # mine\n',
        'mcp_servers.other.command = "x" # mine\n',
        '[mcp_servers]\ncq = { command = "old" }\nother = { command = "x" } # mine\n',
        '[mcp_servers.cq]\ncommand = "old"\n\n# mine\n[mcp_servers.other]\ncommand = "x"',
        '[mcp_servers."cq"]\ncommand = "old"\n[a]\n[mcp_servers.cq.env]\nA = "1"\n'
        '# mine\n[mcp_servers.other]\ncommand = "x"',
        'note = """\n[mcp_servers.cq]\n"""\n[mcp_servers.other]\ncommand = "x" # mine\n',
    ],
)
def test_every_way_to_write_a_toml_table(machine, text):
    machine.write(".codex/config.toml", text)
    assert machine.cq("install", "codex") == 0
    assert tomllib.loads(machine.read(".codex/config.toml"))["mcp_servers"]["cq"]["command"] == str(machine.program)
    assert machine.cq("uninstall", "codex") == 0
    assert tomllib.loads(machine.read(".codex/config.toml")) == {
        **tomllib.loads(text),
        "mcp_servers": {"other": {"command": "x"}},
    }
    assert "# mine" in machine.read(".codex/config.toml")


@pytest.mark.parametrize("text", ["", "a = 1", "a = 1\n\n\n", "# mine", "a = 1\r\nb = 2\n"])
def test_toml_comes_back_whatever_its_ending(machine, text):
    machine.write(".codex/config.toml", text)
    assert machine.cq("install", "codex") == machine.cq("uninstall", "codex") == 0
    assert machine.read(".codex/config.toml") == text


def test_rules_that_a_host_falls_back_on_are_not_hidden(machine):
    machine.write(".claude/CLAUDE.md", "mine")
    machine.cq("install", "opencode")
    assert not (machine.home / ".config/opencode/AGENTS.md").exists()


@pytest.mark.parametrize(
    ("host", "variable", "name"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("copilot", "COPILOT_HOME", "mcp-config.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("opencode", "OPENCODE_CONFIG_DIR", "opencode.json"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"),
        ("pi", "PI_CODING_AGENT_DIR", "mcp.json"),
    ],
)
def test_a_hosts_own_variable_moves_its_folder(machine, monkeypatch, host, variable, name):
    monkeypatch.setenv(variable, str(machine.home / "moved"))
    machine.cq("install", host)
    assert str(machine.program) in machine.read(f"moved/{name}")


def test_an_unknown_host_is_refused_before_any_change(machine):
    assert machine.cq("install", "cursor", "emacs") == 1
    assert "'emacs' is not one of claude, codex" in machine.err
    assert machine.tree() == {}
