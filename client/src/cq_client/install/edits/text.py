"""Edits of plain files: those that are wholly ours, a block in the user's, and those that upstream left."""

import json
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from cq_client.install.changes import Changes, UneditableFileError
from cq_client.install.receipt import Receipt, digest

_START, _END = "<!-- cq:start -->", "<!-- cq:end -->"
_BLOCK = re.compile(f"(\n?){_START}.*?{_END}(\n?)", re.DOTALL)


@dataclass(frozen=True)
class OwnFile:
    """A file named for cq. Text in it that no installer wrote is the user's, and is kept in a backup."""

    path: Path
    text: str

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        if self._is_users(changes, receipt):
            names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
            changes.write(next(name for name in names if changes.read(name) is None), changes.read(self.path))
        changes.write(self.path, self.text)
        receipt.note_written(self.path, self.text)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        if not self._is_users(changes, receipt):
            changes.write(self.path, None)

    def _is_users(self, changes: Changes, receipt: Receipt) -> bool:
        text = changes.read(self.path)
        return text is not None and text != self.text and not receipt.wrote(self.path, text)


@dataclass(frozen=True)
class Block:
    """Marked lines in an instruction file. The marks are upstream's, so its block is replaced."""

    path: Path
    text: str

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        old = self._read(changes)
        if old == "":
            receipt.note_found_empty(self.path)
        block = f"{_START}\n{self.text}\n{_END}"
        new, found = _BLOCK.subn(lambda match: match[1] + block + match[2], old or "")
        if not found:
            new = f"{old}\n{block}" if old else block
            new += "\n" if not old or old.endswith("\n") else ""
        changes.write(self.path, new)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        old = self._read(changes) or ""
        new, found = _BLOCK.subn(lambda match: "" if match.end() == len(old) else match[1], old)
        if found:
            changes.write(self.path, new if new or receipt.found_empty(self.path) or self.path.is_symlink() else None)

    def _read(self, changes: Changes) -> str | None:
        text = changes.read(self.path)
        marks = re.findall(f"{_START}|{_END}", text or "")
        if marks != [_START, _END] * (len(marks) // 2):
            raise UneditableFileError(self.path, f"the lines {_START} and {_END} do not pair up")
        return text


@dataclass(frozen=True)
class UpstreamFile:
    """A file of upstream's, removed if it is as upstream wrote it."""

    path: Path
    sha256: str

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        if digest(changes.read(self.path) or "") == self.sha256:
            changes.write(self.path, None)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        self.apply(changes, receipt)


@dataclass(frozen=True)
class UpstreamFolder:
    """The files that upstream lists in a folder's manifest."""

    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / ".cq-install-manifest.json"

    def apply(self, changes: Changes, receipt: Receipt) -> None:
        manifest = changes.read(self.path)
        if manifest is None:
            return
        try:
            files = [UpstreamFile(self.folder / row["path"], row["sha256"]) for row in json.loads(manifest)["files"]]
        except (ValueError, KeyError, TypeError) as error:
            raise UneditableFileError(self.path, "is not a list of installed files; delete it") from error
        for file in files:
            if self.folder.resolve() in file.path.resolve().parents:
                file.apply(changes, receipt)
        changes.write(self.path, None)

    def revert(self, changes: Changes, receipt: Receipt) -> None:
        self.apply(changes, receipt)
