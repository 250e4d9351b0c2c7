"""Settings that are the user's to change, and that keep an installed cq from working. Each check gives advice or ""."""

import os
import tomllib
from pathlib import Path
from typing import Any

from cq_client import settings
from cq_client.install.changes import Changes
from cq_client.install.jsonc import Document
from cq_client.install.launcher import runs_cq_hook


def claude(folder: Path) -> str:
    path = folder / "settings.json"
    return f"All hooks are off. Remove `disableAllHooks` from {path}." if _value(path, "disableAllHooks") else ""


def gemini(folder: Path) -> str:
    path = folder / "settings.json"
    is_off = _value(path, "hooksConfig", "enabled") is False
    return f"All hooks are off. Remove `hooksConfig.enabled` from {path}." if is_off else ""


def codex(folder: Path) -> str:
    groups = _value(folder / "hooks.json", "hooks", "PostToolUse") or []
    ours = [place for place, group in enumerate(groups) if runs_cq_hook(_first_handler(group))]
    keys = [f"{folder / 'hooks.json'}:post_tool_use:{place}:0" for place in ours]
    if all(_value(folder / "config.toml", "hooks", "state", key, "trusted_hash") for key in keys):
        return ""
    return "Codex skips hooks until you trust them. Type /hooks in Codex."


def server_only_in_shell() -> str:
    url = settings.normalise_url(os.environ.get("CQ_ADDR", ""))
    if not url or settings.saved_key(url):
        return ""
    return f"Many agents do not see this shell's CQ_ADDR and CQ_API_KEY. To save them, run `cq login {url}`."


def _first_handler(group: object) -> object:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers[0] if isinstance(handlers, list) and handlers else None


def _value(path: Path, *keys: str) -> Any:
    text = Changes().read(path) or ""
    value = tomllib.loads(text) if path.suffix == ".toml" else Document(text).value
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
