"""The one installer that all hosts share."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from shutil import which

from cq_client.core.errors import InvalidInputError
from cq_client.install.changes import Change, Changes, UneditableFileError
from cq_client.install.hosts import ALIASES, Host, shared_skill
from cq_client.install.receipt import Receipt


class Plan:
    """What an install or uninstall would do to one host. Nothing is written before `commit`."""

    def __init__(self) -> None:
        self._changes = Changes()
        self._receipt = Receipt(self._changes)

    @classmethod
    def to_install(cls, host: Host) -> "Plan":
        plan = cls()
        for edit in [*host.edits, *(shared_skill() if host.shares_skill else [])]:
            edit.apply(plan._changes, plan._receipt)
        for folder in {folder for change in plan.changes() for folder in change.path.parents}:
            if Path.home() in folder.parents and folder.is_dir() and not any(folder.iterdir()):
                plan._receipt.note_found_empty(folder)
        return plan

    @classmethod
    def to_uninstall(cls, host: Host, with_skill: bool = False) -> "Plan":
        plan = cls()
        for edit in [*host.edits, *(shared_skill() if with_skill else [])]:
            edit.revert(plan._changes, plan._receipt)
        return plan

    def changes(self) -> list[Change]:
        return [change for change in self._changes if change.path != self._receipt.path]

    def commit(self) -> None:
        self._changes.commit()
        for change in self.changes():
            if change.after is None:
                self._remove_emptied_folders(change.path)

    def _remove_emptied_folders(self, path: Path) -> None:
        with suppress(OSError):  # the first folder that holds anything ends it
            for folder in path.parents:
                if Path.home() not in folder.parents or self._receipt.found_empty(folder):
                    return
                folder.rmdir()


def named(names: Iterable[str], hosts: list[Host]) -> list[Host]:
    by_name = {host.name: host for host in hosts}
    words = [word.strip().lower() for name in names for word in name.split(",")]
    wanted = dict.fromkeys(ALIASES.get(word, word) for word in words if word)
    for name in wanted or [""]:
        if name not in by_name:
            raise InvalidInputError("host", f"{name[:80]!r} is not one of {', '.join(by_name)}")
    return [by_name[name] for name in wanted]


def is_on_machine(host: Host) -> bool:
    return any(map(os.path.isdir, host.folders)) or which(host.name) is not None


def has_cq(host: Host) -> bool:
    """Also true where a file cannot be read, since that needs the user's attention."""
    try:
        return bool(Plan.to_uninstall(host).changes())
    except UneditableFileError:
        return True
