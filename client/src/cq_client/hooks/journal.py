"""What the hook remembers: a folder for each conversation, and daily counts of tips.

Hooks run in parallel and may not wait, so there are no locks. Lines are appended in one write, and whatever must
happen only once is claimed by creating a file that must not exist yet.
"""

from __future__ import annotations

import json
import os
import time
import zlib

from cq_client.hooks.results import mapping
from cq_client.project import project_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONVERSATION_DAYS = 14
CONVERSATIONS = 200
STEPS_BYTES = 256_000  # of the current file; one older file is kept beside it
COUNT_DAYS = 90
CAPTURED = "captured:"


class Journal:
    """One conversation's record. Callers mask and redact what they hand to it."""

    def __init__(self, home: str, name: str) -> None:
        self.home = home
        self.folder = _path(home, "conversations", name)
        self.steps_path = os.path.join(self.folder, "steps.jsonl")

    @classmethod
    def of(cls, home: str, conversation: str) -> Journal:
        return cls(home, digest(conversation))

    def begin(self, folder: str, host: str) -> None:
        """Make the folder, once there is something to record."""
        if not os.path.isdir(self.folder):
            _make_private(self.home, self.folder)
            self.claim(f"project-{_project_name(folder)}")
            self.claim(f"host-{digest(host)}")
            if len(_names(self.home, "conversations")) > CONVERSATIONS:
                prune(self.home)

    def is_about(self, project: str) -> bool:
        return self.has(f"project-{_project_name(project)}")

    def is_from(self, host: str) -> bool:
        return self.has(f"host-{digest(host)}")

    def has(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.folder, name))

    def claim(self, name: str, text: str = "") -> bool:
        """True for exactly one of all the processes that ever ask for this name."""
        try:
            _write(os.path.join(self.folder, name), os.O_EXCL, text)
        except FileExistsError:
            return False
        return True

    def claim_tip(self, unit_id: str) -> bool:
        first = self.claim(f"shown-{digest(unit_id)}")
        if first:
            _count(self.home, "shown")
        return first

    def is_confirmed(self, unit_id: str) -> bool:
        return self.has(f"confirmed-{digest(unit_id)}")

    def capture(self, error: str) -> str:
        """Keep an error for `propose` and `confirm`, and return what stands for it."""
        reference = digest(error)[:10]
        self.claim(f"error-{reference}", error)
        return CAPTURED + reference

    def append(self, step: dict[str, Any]) -> None:
        # The line break comes first, so that a line torn by a killed hook spoils no other.
        if _write(self.steps_path, os.O_APPEND, "\n" + json.dumps(step)) > STEPS_BYTES:
            try:
                os.replace(self.steps_path, self.steps_path + ".old")
            except OSError:
                return  # another hook has just moved it, or is reading it

    def steps(self, last: int | None = None) -> list[dict[str, Any]]:
        lines = _read(self.steps_path).splitlines()
        if last is None or len(lines) <= last:
            lines[:0] = _read(self.steps_path + ".old").splitlines()
        return [step for line in lines[-(last or len(lines)) :] if (step := mapping(line))]

    def changed_at(self) -> float:
        return max(_changed_at(self.folder), _changed_at(self.steps_path))


def digest(text: str) -> str:
    """A short name that is safe in a path, whatever the text."""
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def journals(home: str) -> list[Journal]:
    """Every recorded conversation, the latest first."""
    found = (Journal(home, name) for name in _names(home, "conversations"))
    return sorted(found, key=Journal.changed_at, reverse=True)


def captured_error(home: str, reference: str) -> str | None:
    """The error that `captured:REF`, or `REF` alone, stands for."""
    reference = reference.strip().removeprefix(CAPTURED)
    if not (len(reference) == 10 and reference.isalnum()):
        return None
    errors = (_read(os.path.join(journal.folder, f"error-{reference}")) for journal in journals(home))
    return next(filter(None, errors), None)


def record_confirmation(home: str, unit_id: str) -> None:
    """Count a confirmation if it answers a tip, once for each time that the tip was shown."""
    name = digest(unit_id)
    if any(journal.has(f"shown-{name}") and journal.claim(f"confirmed-{name}") for journal in journals(home)):
        _count(home, "confirmed")


def tip_counts(home: str) -> dict[str, dict[str, int]]:
    """Tips shown and confirmed on each UTC day, such as `{"2027-01-05": {"shown": 3, "confirmed": 1}}`."""
    days = sorted({name.partition(".")[0] for name in _names(home, "counts")})
    return {
        day: {kind: len(_read(_path(home, "counts", f"{day}.{kind}"))) for kind in ("shown", "confirmed")}
        for day in days
    }


def prune(home: str) -> None:
    """Leaves a tenth of the places free, so that a failing command seldom waits for this."""
    cutoff = time.time() - CONVERSATION_DAYS * 86400
    try:
        for place, journal in enumerate(journals(home)):
            if place >= CONVERSATIONS * 0.9 or journal.changed_at() < cutoff:
                for name in os.listdir(journal.folder):
                    os.remove(os.path.join(journal.folder, name))
                os.rmdir(journal.folder)
        for name in _names(home, "counts"):
            if name < _day(COUNT_DAYS):
                os.remove(_path(home, "counts", name))
    except OSError:
        return  # another hook is pruning too


def _count(home: str, kind: str) -> None:
    """A count is the length of a file, since appending needs no lock."""
    _make_private(home, _path(home, "counts"))
    _write(_path(home, "counts", f"{_day()}.{kind}"), os.O_APPEND, ".")


def _day(days_ago: int = 0) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(time.time() - days_ago * 86400))


def _project_name(folder: str) -> str:
    return digest(project_root(os.path.realpath(folder)))


def _path(home: str, *names: str) -> str:
    return os.path.join(home, "journal", *names)


def _names(home: str, folder: str) -> list[str]:
    path = _path(home, folder)
    return [name for name in os.listdir(path) if name[0] != "."] if os.path.isdir(path) else []


def _changed_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0.0


def _make_private(home: str, folder: str) -> None:
    for level in (home, _path(home), os.path.dirname(folder), folder):
        os.makedirs(level, 0o700, exist_ok=True)


def _write(path: str, flag: int, text: str) -> int:
    """Write to a file that only its owner can read, and return its size."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | flag, 0o600), "wb", buffering=0) as file:
        file.write(text.encode("utf-8", "replace"))
        return file.tell()


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "replace")
    except FileNotFoundError:
        return ""
