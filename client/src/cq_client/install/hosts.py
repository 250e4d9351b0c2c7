"""Each host as a row: where it lives, and the edits that put cq into it."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cq_client.hooks.events import SUBSCRIPTIONS
from cq_client.install import obstacles, texts
from cq_client.install.edits import Edit
from cq_client.install.edits.hooks import Hooks, PluginsOff
from cq_client.install.edits.servers import JsonServer, TomlServer
from cq_client.install.edits.text import Block, OwnFile, UpstreamFile, UpstreamFolder
from cq_client.install.launcher import Launcher
from cq_client.install.texts import HOOK_TIMEOUT_SECONDS, RULE

ALIASES = {"claude-code": "claude", "devin": "windsurf", "devin-desktop": "windsurf", "vscode": "copilot"}

_UPSTREAM_CURSOR_RULE = "e2dab87531bcf8c0042de13a82a7bc80bd44c8577e7ee5069d1b05d3b726e036"
_UPSTREAM_COPILOT_RULE = "62b487b768ffb4e7464852ae44409198c01b0ead6a258414d58a41335627689a"


@dataclass(frozen=True)
class Host:
    name: str  # also the name of its program
    folders: list[Path]  # any of them shows that the host is on this machine
    edits: list[Edit]
    shares_skill: bool = True
    obstacle: Callable[[], str] = str  # says what in the host's own settings keeps an installed cq from working


def all_hosts(cq: Launcher) -> list[Host]:
    return [row(cq) for row in (_claude, _codex, _copilot, _cursor, _gemini, _opencode, _pi, _windsurf)]


def shared_skill() -> list[Edit]:
    skills = Path.home() / ".agents/skills"
    return [UpstreamFolder(skills), OwnFile(skills / "cq/SKILL.md", texts.prompt("skill"))]


def _claude(cq: Launcher) -> Host:
    folder = _folder("CLAUDE_CONFIG_DIR", ".claude")
    # On Windows its shell may be Git Bash or PowerShell, which quote differently, so none is used.
    handler = cq.fields("hook", "claude") if cq.windows else {"command": cq.line("hook", "claude")}
    server = {"type": "stdio", **cq.fields("mcp"), "alwaysLoad": True}
    edits: list[Edit] = [
        JsonServer(_folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", "mcpServers", server),
        Hooks(folder / "settings.json", _groups("claude", {**handler, "timeout": HOOK_TIMEOUT_SECONDS})),
        PluginsOff(folder / "settings.json", ("cq@cq", "cq@colloquy")),
        OwnFile(folder / "skills/cq/SKILL.md", texts.prompt("skill")),
        *_commands(folder, "commands/cq/{}.md", texts.prompt),
    ]
    return Host("claude", [folder], edits, shares_skill=False, obstacle=lambda: obstacles.claude(folder))


def _codex(cq: Launcher) -> Host:
    folder = _folder("CODEX_HOME", ".codex")
    handler = {"command": cq.line("hook", "codex"), "timeout": HOOK_TIMEOUT_SECONDS}
    edits: list[Edit] = [
        TomlServer(folder / "config.toml", cq.fields("mcp")),
        Hooks(folder / "hooks.json", _groups("codex", handler)),
        Block(folder / "AGENTS.md", RULE),
        *_commands(folder, "skills/cq-{}/SKILL.md", texts.command_as_skill),
    ]
    return Host("codex", [folder], edits, obstacle=lambda: obstacles.codex(folder))


def _copilot(cq: Launcher) -> Host:
    folder = _folder("COPILOT_HOME", ".copilot")
    editor = _application_settings("Library/Application Support") / "Code/User"
    shell = "powershell" if cq.windows else "bash"
    hooks = {
        event: {"type": "command", shell: cq.line("hook", "copilot", event), "timeoutSec": HOOK_TIMEOUT_SECONDS}
        | _matching(matcher)
        for event, matcher in SUBSCRIPTIONS["copilot"]
    }
    edits: list[Edit] = [
        JsonServer(folder / "mcp-config.json", "mcpServers", {"type": "local", **cq.fields("mcp"), "tools": ["*"]}),
        Hooks(folder / "hooks/cq.json", hooks, versioned=True),
        UpstreamFile(folder / "instructions/cq.md", _UPSTREAM_COPILOT_RULE),
        OwnFile(folder / "instructions/cq.instructions.md", f'---\napplyTo: "**"\n---\n\n{RULE}\n'),
        *_commands(folder, "skills/cq-{}/SKILL.md", texts.command_as_skill),
    ]
    if editor in _present_or_all(folder, editor):
        edits.append(JsonServer(editor / "mcp.json", "servers", {"type": "stdio", **cq.fields("mcp")}))
    return Host("copilot", [folder, editor], edits)


def _cursor(cq: Launcher) -> Host:
    folder = Path.home() / ".cursor"
    handler = {"command": cq.line("hook", "cursor"), "timeout": HOOK_TIMEOUT_SECONDS}
    hooks = {event: handler | _matching(matcher) for event, matcher in SUBSCRIPTIONS["cursor"]}
    edits: list[Edit] = [
        JsonServer(folder / "mcp.json", "mcpServers", cq.fields("mcp")),
        Hooks(folder / "hooks.json", hooks, versioned=True),
        UpstreamFile(folder / "rules/cq.mdc", _UPSTREAM_CURSOR_RULE),
        OwnFile(folder / "rules/cq.mdc", f"---\ndescription: When to use cq\nalwaysApply: true\n---\n\n{RULE}\n"),
        *_commands(folder, "commands/cq-{}.md", texts.command_as_plain_text),
    ]
    return Host("cursor", [folder], edits)


def _gemini(cq: Launcher) -> Host:
    folder = _folder("GEMINI_CLI_HOME", "") / ".gemini"
    handler = {"command": cq.line("hook", "gemini"), "timeout": HOOK_TIMEOUT_SECONDS * 1000}
    edits: list[Edit] = [
        JsonServer(folder / "settings.json", "mcpServers", cq.fields("mcp")),
        Hooks(folder / "settings.json", _groups("gemini", handler)),
        Block(folder / "GEMINI.md", RULE),
        *_commands(folder, "commands/cq/{}.toml", texts.command_as_toml),
    ]
    return Host("gemini", [folder], edits, obstacle=lambda: obstacles.gemini(folder))


def _opencode(cq: Launcher) -> Host:
    folder = _folder("OPENCODE_CONFIG_DIR", _folder("XDG_CONFIG_HOME", ".config") / "opencode")
    configs = [folder / "opencode.json", folder / "opencode.jsonc"]
    server = {"type": "local", "command": cq.words("mcp")}
    edits: list[Edit] = [
        *(JsonServer(path, "mcp", server) for path in _present(*configs) or configs[:1]),
        OwnFile(folder / "plugins/cq.js", texts.adapter("opencode", cq)),
        *_rule_unless_it_hides(folder / "AGENTS.md", Path.home() / ".claude/CLAUDE.md"),
        UpstreamFolder(folder / "commands"),
        *_commands(folder, "commands/cq-{}.md", texts.prompt),
    ]
    return Host("opencode", [folder], edits)


def _pi(cq: Launcher) -> Host:
    folder = _folder("PI_CODING_AGENT_DIR", ".pi/agent")
    edits: list[Edit] = [
        JsonServer(folder / "mcp.json", "mcpServers", {**cq.fields("mcp"), "exposure": "direct"}),
        OwnFile(folder / "extensions/cq.js", texts.adapter("pi", cq)),
        *_rule_unless_it_hides(folder / "AGENTS.md", folder / "CLAUDE.md"),
        UpstreamFolder(folder / "prompts"),
        *_commands(folder, "prompts/cq-{}.md", texts.prompt),
    ]
    return Host("pi", [folder], edits)


def _windsurf(cq: Launcher) -> Host:
    devin, cascade = _application_settings(".config") / "devin", Path.home() / ".codeium/windsurf"
    handler = {"command": cq.line("hook", "windsurf"), "timeout": HOOK_TIMEOUT_SECONDS}
    generations: dict[Path, list[Edit]] = {
        devin: [
            JsonServer(devin / "mcp_config.json", "mcpServers", cq.fields("mcp")),
            Hooks(devin / "config.json", _groups("windsurf", handler)),
            Block(devin / "AGENTS.md", RULE),
            *_commands(devin, "skills/cq-{}/SKILL.md", texts.command_as_skill),
        ],
        cascade: [  # its hooks do not see a command's output
            JsonServer(cascade / "mcp_config.json", "mcpServers", cq.fields("mcp")),
            Block(cascade / "memories/global_rules.md", RULE),
            *_commands(cascade, "skills/cq-{}/SKILL.md", texts.command_as_skill),
        ],
    }
    edits = [edit for folder in _present_or_all(devin, cascade) for edit in generations[folder]]
    return Host("windsurf", [devin, cascade], edits)


def _groups(host: str, handler: dict[str, Any]) -> dict[str, dict[str, Any]]:
    handlers = {"hooks": [{"type": "command", **handler}]}
    return {event: _matching(matcher) | handlers for event, matcher in SUBSCRIPTIONS[host]}


def _matching(matcher: str) -> dict[str, Any]:
    return {"matcher": matcher} if matcher else {}


def _commands(folder: Path, pattern: str, render: Callable[[str], str]) -> list[Edit]:
    return [OwnFile(folder / pattern.format(name), render(name)) for name in texts.COMMANDS]


def _rule_unless_it_hides(path: Path, fallback: Path) -> list[Edit]:
    """The host reads `fallback` only while `path` is missing, so creating it would silence the user's own rules."""
    return [] if _present(path, fallback) == [fallback] else [Block(path, RULE)]


def _folder(variable: str, default: str | Path) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()


def _application_settings(on_macos: str) -> Path:
    if sys.platform == "win32":
        return _folder("APPDATA", "AppData/Roaming")
    return Path.home() / on_macos if sys.platform == "darwin" else _folder("XDG_CONFIG_HOME", ".config")


def _present(*paths: Path) -> list[Path]:
    return [path for path in paths if os.path.exists(path)]


def _present_or_all(*paths: Path) -> list[Path]:
    return _present(*paths) or list(paths)
