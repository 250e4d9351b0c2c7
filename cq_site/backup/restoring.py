"""Restoring a backup: all of it or none, and never over data."""

import gzip
import json
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import IO, Any, NamedTuple

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction

from accounts.models import Organization, User
from cq_client.core.errors import CqError
from cq_site.backup import FORMAT
from cq_site.backup.tables import Table, all_tables
from cq_site.backup.writing import latest_migrations, secret_key_mark
from knowledge.models import Unit


class Restored(NamedTuple):
    rows: int
    made: str
    has_same_secret_key: bool


def restore_backup(source: IO[bytes]) -> Restored:
    lines = _read_lines(source)
    header = next(lines, None)
    _check_header(header)
    assert header
    tables = {table.name: table for table in all_tables()}
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -64000")  # in kB; or the indexes' pages are written many times
    try:
        with transaction.atomic():
            _empty(list(tables))
            rows = _fill(tables, lines)
    except (DataError, IntegrityError) as error:
        raise CqError(f"The database refuses the backup's rows; nothing was restored. {error}") from None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # or the first queries are planned for empty tables
    return Restored(rows, header["made"], header["secret_key"] == secret_key_mark())


def _read_lines(source: IO[bytes]) -> Iterator[Any]:
    try:
        with gzip.open(source, "rt", encoding="ascii") as lines:
            yield from map(json.loads, lines)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise _damaged() from None


def _damaged() -> CqError:
    return CqError("This is not a whole file written by `cq-server backup`. Nothing was restored.")


def _check_header(header: Any) -> None:
    if not (isinstance(header, dict) and "cq_backup" in header):
        raise _damaged()
    # Which providers of sign-in are installed depends on the settings, so compare the apps that both have.
    ours = latest_migrations()
    if header["cq_backup"] != FORMAT or any(ours.get(app, name) != name for app, name in header["migrations"].items()):
        raise CqError(f"Restore this backup with the cq-server that wrote it, {header['version']}; then upgrade.")


def _empty(names: list[str]) -> None:
    """Migrating leaves rows of its own, such as the permissions."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK {', '.join(map(connection.ops.quote_name, names))} IN EXCLUSIVE MODE")
        if User.objects.exists() or Organization.objects.exists() or Unit.objects.exists():
            raise CqError(
                "This database holds data, so it is untouched. "
                "Restore into a new CQ_DATA_DIR or DATABASE_URL, before the first `serve` there."
            )
        for statement in connection.ops.sql_flush(no_style(), names):
            cursor.execute(statement)


def _fill(tables: dict[str, Table], lines: Iterator[Any]) -> int:
    count, expected = 0, None

    def counted(rows: Iterator[Any]) -> Iterator[Any]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    for heading, rows in _sections(lines):
        if "end" in heading:
            expected = heading["end"]
            continue
        table = tables.get(heading["table"])
        if table is None or sorted(heading["columns"]) != sorted(table.fields):
            raise CqError(f"This cq-server has no table like the backup's {heading['table']}. Nothing was restored.")
        table.fields = {column: table.fields[column] for column in heading["columns"]}
        table.insert(counted(rows))
        table.continue_after(heading["last_id"])
    if count != expected:
        raise _damaged()
    return count


def _sections(lines: Iterator[Any]) -> Iterator[tuple[dict[str, Any], Iterator[Any]]]:
    """Each heading with the rows that follow it."""
    heading: dict[str, Any] = {}

    def latest_heading(line: Any) -> dict[str, Any]:
        nonlocal heading
        heading = line if isinstance(line, dict) else heading
        return heading

    for _, section in groupby(lines, latest_heading):
        yield next(section), section  # noqa: B031 - the rest of it is meant
