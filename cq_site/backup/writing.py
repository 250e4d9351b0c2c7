"""Writing a backup from one snapshot, while the server goes on."""

import gzip
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.crypto import salted_hmac

from cq_client.core import VERSION
from cq_site.backup import FORMAT
from cq_site.backup.tables import all_tables, as_text

_encode = json.JSONEncoder(default=as_text, separators=(",", ":")).encode


def write_backup(target: IO[bytes]) -> int:
    """Returns the number of rows."""
    count = 0
    packed = gzip.GzipFile("", "wb", compresslevel=3, fileobj=target)
    with io.TextIOWrapper(packed, "ascii", newline="\n") as lines, _snapshot():
        header = {"cq_backup": FORMAT, "version": VERSION, "made": timezone.now(), "migrations": latest_migrations()}
        print(_encode(header | {"secret_key": secret_key_mark()}), file=lines)
        for table in all_tables():
            print(_encode({"table": table.name, "columns": list(table.fields), "last_id": table.last_id()}), file=lines)
            for row in table.rows():
                lines.write(f"{_encode(row)}\n")
                count += 1
        print(_encode({"end": count}), file=lines)
    return count


def latest_migrations() -> dict[str, str]:
    return dict(MigrationLoader(None).graph.leaf_nodes())


def secret_key_mark() -> str:
    """Tells whether a server has the same key. The key itself stays out of the file."""
    return salted_hmac("backup", "", algorithm="sha256").hexdigest()[:16]


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.connection.rollback()
