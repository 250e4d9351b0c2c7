"""Bringing the database up to date, safely when several processes start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from cq_client.core.errors import CqError

_ADVISORY_LOCK = 0x6371  # "cq"
_driver = connection.Database  # type: ignore[attr-defined]  # psycopg or sqlite3


def migrate() -> None:
    try:
        with one_process_at_a_time():
            executor = MigrationExecutor(connection)
            known_apps = executor.loader.migrated_apps
            applied = {key for key in executor.loader.applied_migrations if key[0] in known_apps}
            if applied - executor.loader.disk_migrations.keys():
                raise CqError("The database was written by a newer cq-server. It is untouched; upgrade this one.")
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except (DatabaseError, _driver.Error, OSError) as error:
        setting = "CQ_DATA_DIR" if connection.vendor == "sqlite" else "DATABASE_URL"
        raise CqError(f"{setting}: the database cannot be used: {str(error).strip()}") from None


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")  # kept in the file
            yield
        return
    # Outside the pool, which would answer a wrong password or address with a timeout that names neither.
    with _driver.connect(**connection.get_connection_params()) as holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
        yield
