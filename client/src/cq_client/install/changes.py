"""Changes to a set of files: staged in memory, then written all or not at all."""

import codecs
import difflib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cq_client.core.errors import CqError
from cq_client.core.redaction import redact
from cq_client.core.render import printable


class UneditableFileError(CqError):
    def __init__(self, path: Path, problem: object) -> None:
        super().__init__(f"{path}: {problem}")


@dataclass
class Change:
    """One file's bytes before and after. None stands for no file."""

    path: Path
    before: bytes | None
    after: bytes | None

    @property
    def verb(self) -> str:
        return "create" if self.before is None else "remove" if self.after is None else "update"

    def diff(self) -> Iterator[str]:
        """The changed lines alone, redacted: these files hold other tools' keys."""
        old, new = (_decode(data or b"").splitlines() for data in (self.before, self.after))
        for line in list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]:
            if not line.startswith("@@"):
                yield printable(redact(line.encode(errors="replace").decode())[0])


class Changes:
    """Files as text with plain line feeds. A file's own byte order mark and line endings are put back on writing."""

    def __init__(self) -> None:
        self._files: dict[Path, Change] = {}

    def __iter__(self) -> Iterator[Change]:
        return (change for change in self._files.values() if change.before != change.after)

    def read(self, path: Path) -> str | None:
        data = self._file(path).after
        if data is None:
            return None
        if b"\0" in data:
            raise UneditableFileError(path, "is not UTF-8 text; save it as UTF-8")
        return _decode(data).replace("\r\n", "\n") if _has_only_crlf(data) else _decode(data)

    def write(self, path: Path, text: str | None) -> None:
        change = self._file(path)
        if text is None:
            change.after = None
            return
        before = change.before or b""
        data = text.replace("\n", "\r\n" if _has_only_crlf(before) else "\n").encode(errors="surrogateescape")
        change.after = codecs.BOM_UTF8 + data if before.startswith(codecs.BOM_UTF8) else data

    def commit(self) -> None:
        done: list[Change] = []
        try:
            for change in self:
                if _load(change.path) != change.before:
                    raise UneditableFileError(change.path, "another program just changed it; try again")
                _store(change.path, change.after)
                done.append(change)
        except BaseException:
            for change in reversed(done):
                _store(change.path, change.before)
            raise

    def _file(self, path: Path) -> Change:
        # Hosts may share one file through links, as dotfile managers arrange it.
        target = Path(os.path.realpath(path))
        if target not in self._files:
            data = _load(path)
            self._files[target] = Change(path, data, data)
        return self._files[target]


def _decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "surrogateescape")


def _has_only_crlf(data: bytes) -> bool:
    return 0 < data.count(b"\r\n") == data.count(b"\n")


def _load(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UneditableFileError(path, f"cannot be read: {error.strerror}") from error


def _store(path: Path, data: bytes | None) -> None:
    try:
        if data is None:
            path.unlink()
        elif path.exists() and not os.access(path, os.W_OK):
            raise UneditableFileError(path, "is read-only")
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise UneditableFileError(path, f"cannot be written: {error.strerror}") from error


def _replace(target: Path, data: bytes) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".cq-") as folder:
        draft = Path(folder, target.name)
        draft.touch(0o600)  # the hosts go on to keep keys in these files
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
