"""The kinds of file that hold units."""

import io
import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TextIO

from cq_client.core import limits
from cq_client.core.errors import CqError
from cq_client.core.importing.conversion import ImportedUnit, convert

_SQLITE_HEADER = b"SQLite format 3\0"
_LINE_CHARACTERS = 2 * limits.RAW_OUTPUT


def read_units(path: str | os.PathLike[str]) -> Iterator[ImportedUnit]:
    """Stream the units of a file, or with `-` of stdin.

    A bad one raises a `CqError` that names its place, so store them in one transaction.
    """
    path = os.fspath(path)
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            if path != "-" and file.peek().startswith(_SQLITE_HEADER):
                yield from _read_database(path)
            else:
                yield from _read_lines(io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape"))
    except OSError as error:
        raise CqError(f"{path}: {error.strerror}") from None
    except (CqError, sqlite3.DatabaseError) as error:
        raise CqError(f"{path}: {error}") from None


def _read_lines(file: TextIO) -> Iterator[ImportedUnit]:
    for number, line in enumerate(iter(lambda: file.readline(_LINE_CHARACTERS), ""), 1):
        try:
            if len(line) == _LINE_CHARACTERS:
                raise CqError(f"is longer than {_LINE_CHARACTERS} characters")
            if line := line.strip().removeprefix("\ufeff"):  # joined files have a mark on inner lines too
                yield convert(_parse(line))
        except CqError as error:
            raise CqError(f"line {number}: {error}") from None


def _parse(text: str | bytes) -> dict[str, object]:
    try:
        data = json.loads(text.encode() if isinstance(text, str) else text)
    except UnicodeError:
        raise CqError("is not UTF-8; save the file in that encoding") from None
    except RecursionError:
        raise CqError("is nested too deeply") from None
    except ValueError as error:
        where = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "number too long"
        raise CqError(f"is not valid JSON ({where}); each line must hold one whole unit") from None
    if not isinstance(data, dict):
        raise CqError("must be a JSON object; each line must hold one whole unit")
    return data


def _read_database(path: str) -> Iterator[ImportedUnit]:
    # SQLite writes beside a WAL database even to read it, and `immutable` would miss what is still in the log.
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, os.path.join(folder, "copy.db"))
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{os.path.realpath(path)}-wal", f"{copy}-wal")
        with closing(sqlite3.connect(copy)) as connection:
            connection.row_factory = sqlite3.Row
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'knowledge_units'").fetchone():
                raise CqError("is not a database of mozilla-ai/cq: it has no table knowledge_units")
            for row in map(dict, connection.execute("SELECT * FROM knowledge_units ORDER BY rowid")):
                try:
                    yield convert(_parse(row.get("data") or ""), row)
                except CqError as error:
                    raise CqError(f"unit {row.get('id')!r}: {error}") from None
