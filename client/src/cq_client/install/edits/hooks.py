"""cq's entries among a host's hooks, and the Claude Code plugins that would double them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cq_client.install.changes import Changes
from cq_client.install.edits.json_settings import JsonSettings, json_settings
from cq_client.install.launcher import runs_cq_hook
from cq_client.install.receipt import Receipt


@dataclass(frozen=True)
class Hooks:
    """For each event, one entry: a handler, or a group that lists handlers under `hooks`."""

    path: Path
    entries: dict[str, dict[str, Any]]
    versioned: bool = False  # the host wants `"version": 1` in the file

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        with json_settings(self.path, changes, receipt) as settings:
            if self.versioned and "version" not in settings.get(()):
                settings.put((), {"version": 1})
            elif settings.get(()) == {"version": 1}:
                receipt.note_found_empty(self.path, "version")
            for event in [event for event in settings.get(("hooks",)) if event not in self.entries]:
                _remove_ours(settings, event)
            for event, entry in self.entries.items():
                settings.make(("hooks", event), list)
                # An entry that is right keeps its place: Codex trusts a hook by its position.
                if [each for each in settings.get(("hooks", event), list) if _has_ours(each)] != [entry]:
                    _remove_ours(settings, event, prune=False)
                    settings.document.add(("hooks", event), entry)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        with json_settings(self.path, changes, receipt) as settings:
            removed = [_remove_ours(settings, event) for event in settings.get(("hooks",))]
            if any(removed) and settings.get(()) == {"version": 1} and not receipt.found_empty(self.path, "version"):
                settings.document.remove(("version",))


@dataclass(frozen=True)
class PluginsOff:
    path: Path
    plugins: tuple[str, ...]

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        with json_settings(self.path, changes, receipt) as settings:
            for plugin in self.plugins:
                if settings.get(("enabledPlugins",)).get(plugin):
                    settings.document.replace(("enabledPlugins", plugin), False)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        """They stay off: whoever uninstalls cq does not want another cq back."""


def _handlers(entry: object) -> list[object]:
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def _has_ours(entry: object) -> bool:
    return any(map(runs_cq_hook, _handlers(entry)))


def _remove_ours(settings: JsonSettings, event: str, prune: bool = True) -> bool:
    entries = settings.get(("hooks",))[event]
    if not isinstance(entries, list) or not any(map(_has_ours, entries)):
        return False
    for position, entry in reversed(list(enumerate(entries))):
        ours = [index for index, handler in enumerate(_handlers(entry)) if runs_cq_hook(handler)]
        if ours and len(ours) == len(_handlers(entry)):
            settings.document.remove(("hooks", event, position))
        else:
            for index in reversed(ours):
                settings.document.remove(("hooks", event, position, "hooks", index))
    if prune:
        settings.prune(("hooks", event), list)
    return True
