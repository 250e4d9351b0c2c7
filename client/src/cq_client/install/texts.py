"""The skill, the prompts and the adapters. The Claude Code plugin holds the only copy of each text."""

import json
from importlib.resources import files

import tomlkit

from cq_client.install.launcher import Launcher

HOOK_TIMEOUT_SECONDS = 5
PROMPTS = {"skill": "skills/cq/SKILL.md", "reflect": "commands/reflect.md", "status": "commands/status.md"}
COMMANDS = ("reflect", "status")
RULE = (
    "cq is a shared memory of fixes. Call its `query` tool before work on an unfamiliar API, tool or build, and with "
    "the output of any error that you do not understand. The `cq` skill says when to `propose`, `confirm` and `flag`."
)


def prompt(name: str) -> str:
    return _read(f"plugin/{PROMPTS[name]}")


def command_as_plain_text(name: str) -> str:
    """For hosts that pass the user's words beside the command, not into it."""
    return _parts(name)[1].replace("$ARGUMENTS", "see their message.")


def command_as_skill(name: str) -> str:
    description = f"{_parts(name)[0]}. Use only when the user asks for it."
    return f"---\nname: cq-{name}\ndescription: {description}\n---\n\n{command_as_plain_text(name)}"


def command_as_toml(name: str) -> str:
    description, body = _parts(name)
    body = body.replace("$ARGUMENTS", "{{args}}")
    return tomlkit.dumps({"description": description, "prompt": tomlkit.string(body, multiline=True)})


def adapter(host: str, launcher: Launcher) -> str:
    """The JavaScript that stands in for command hooks on a host that has none."""
    shared = _read("adapters/ask.js").replace("TIMEOUT_MILLISECONDS", str(HOOK_TIMEOUT_SECONDS * 1000))
    return (
        shared.replace("HOOK_COMMAND", json.dumps(launcher.words("hook", host))) + "\n" + _read(f"adapters/{host}.js")
    )


def _parts(name: str) -> tuple[str, str]:
    _, front_matter, body = prompt(name).split("---\n", 2)
    return front_matter.splitlines()[0].removeprefix("description: "), body.lstrip()


def _read(path: str) -> str:
    return files("cq_client.install").joinpath(path).read_text(encoding="utf-8")
