"""The entry for cq among a host's MCP servers. Fields that the user added to it, such as `env`, are kept."""

import re
import tomllib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from cq_client.install.changes import Changes, UneditableFileError
from cq_client.install.edits.json_settings import json_settings
from cq_client.install.receipt import Receipt

_USERS_OPTIONS = ("--addr", "--api-key", "--db-path", "--timeout")
_TABLE = "mcp_servers"
_OUR_HEADER = re.compile(rf"""(?:^\n)?^[ \t]*\[\s*["']?{_TABLE}["']?\s*\.\s*["']?cq["']?\s*[.\]].*\n?""", re.MULTILINE)


@dataclass(frozen=True)
class JsonServer:
    path: Path
    key: str
    fields: dict[str, Any]

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        with json_settings(self.path, changes, receipt) as settings:
            entry = settings.get((self.key, "cq"))
            settings.put((self.key, "cq"), _fields_over(entry, self.fields, self.path))

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        with json_settings(self.path, changes, receipt) as settings:
            if "command" in settings.get((self.key, "cq")):
                settings.document.remove((self.key, "cq"))
                settings.prune((self.key,))


@dataclass(frozen=True)
class TomlServer:
    path: Path
    fields: dict[str, Any]

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        text = changes.read(self.path)
        if text == "":
            receipt.note_found_empty(self.path)
        text = text or ""
        entry = self._entry(text)
        fields = _fields_over(entry or {}, self.fields, self.path)
        outdated = {name: value for name, value in fields.items() if (entry or {}).get(name) != value}
        if not outdated:
            return
        document: Any = tomlkit.parse(text)
        if entry is not None:
            document[_TABLE]["cq"].update(outdated)
        elif isinstance(document.get(_TABLE), InlineTable):
            document[_TABLE]["cq"] = self.fields
        else:
            # At the end of the file, a new table parts no comment from the table that it describes.
            table = tomlkit.dumps({_TABLE: {"cq": self.fields}})
            document = tomlkit.parse(_ending_like(text, f"{text}\n{table}") if text else table)
        changes.write(self.path, tomlkit.dumps(document))

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        text = changes.read(self.path) or ""
        if "command" not in (self._entry(text) or {}):
            return
        # tomlkit would delete the comments after a table along with it, so the values and the headers go separately.
        document: Any = tomlkit.parse(text)
        _clear_values(document[_TABLE], "cq")
        text = _ending_like(text, _OUR_HEADER.sub(_drop_header, tomlkit.dumps(document)))
        changes.write(self.path, text if text or receipt.found_empty(self.path) or self.path.is_symlink() else None)

    def _entry(self, text: str) -> dict[str, Any] | None:
        try:
            servers = tomllib.loads(text).get(_TABLE, {})
        except (ValueError, RecursionError) as error:
            raise UneditableFileError(self.path, f"is not valid TOML: {error}") from error
        if not isinstance(servers, dict) or not isinstance(servers.get("cq", {}), dict):
            raise UneditableFileError(self.path, f"`{_TABLE}` should be a table of tables")
        return servers.get("cq")


def _clear_values(table: Any, key: str) -> None:
    if isinstance(table[key], dict) and not isinstance(table[key], InlineTable):
        for name in list(table[key]):
            _clear_values(table[key], name)
    else:
        del table[key]


def _drop_header(match: re.Match[str]) -> str:
    try:
        tomllib.loads(match.string[: match.start()])
    except tomllib.TOMLDecodeError:  # the line is inside a long string
        return match[0]
    return ""


def _ending_like(old: str, new: str) -> str:
    return new if old.endswith("\n") else new.removesuffix("\n")


def _fields_over(entry: dict[str, Any], fields: dict[str, Any], path: Path) -> dict[str, Any]:
    """Our fields, with the options that the user gave `cq mcp` in the entry that is there."""
    if not entry.keys().isdisjoint({"url", "httpUrl", "serverUrl"}):
        raise UneditableFileError(path, "already has a remote MCP server named `cq`; rename or remove that entry")
    name = "args" if "args" in fields else "command"
    words = entry[name] if isinstance(entry.get(name), list) else []
    pairs = pairwise(["", *map(str, words)])
    options = [word for before, word in pairs if before in _USERS_OPTIONS or word.partition("=")[0] in _USERS_OPTIONS]
    return fields | {name: [*fields[name], *options]}
