"""The Claude Code plugin, and the texts that every host gets from it."""

import json
import tomllib
from pathlib import Path

import pytest

from cq_client.core import VERSION
from cq_client.install import texts
from cq_client.install.hosts import all_hosts
from cq_client.install.installer import Plan, named
from cq_client.install.launcher import Launcher

ROOT = Path(__file__).parents[3]


@pytest.fixture
def plugin():
    (listed,) = json.loads((ROOT / ".claude-plugin/marketplace.json").read_text())["plugins"]
    return ROOT / listed["source"]


def test_the_plugin_has_what_the_installer_writes(machine, plugin):
    manifest = json.loads((plugin / ".claude-plugin/plugin.json").read_text())
    assert (manifest["name"], manifest["version"], manifest["mcpServers"]["cq"]["args"]) == ("cq", VERSION, ["mcp"])
    hooks = json.loads((plugin / "hooks/hooks.json").read_text())
    Plan.to_install(*named(["claude"], all_hosts(Launcher("cq")))).commit()
    assert hooks == json.loads(machine.read(".claude/settings.json"))
    assert sorted(path.stem for path in (plugin / "commands").iterdir()) == ["reflect", "status"]


def test_every_host_gets_the_one_short_skill(machine, host, plugin):
    machine.cq("install", host)
    (installed,) = machine.home.glob(".*/skills/cq/SKILL.md")
    assert installed.read_text() == (plugin / "skills/cq/SKILL.md").read_text()
    assert len(installed.read_text()) <= 4000


def test_each_host_gets_the_file_argument_in_its_own_way():
    assert "$ARGUMENTS" in texts.prompt("reflect")
    assert "if any: {{args}}" in tomllib.loads(texts.command_as_toml("reflect"))["prompt"]
    assert "$ARGUMENTS" not in texts.command_as_skill("reflect")
    assert texts.command_as_skill("reflect").startswith("---\nname: cq-reflect\ndescription: Turn ")
