"""The search index on the server's database."""

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from cq_client.core.index.sqlite import SqliteIndex
from knowledge.index.postgres import PostgresIndex


def unit_index() -> SqliteIndex | PostgresIndex:
    """The index on this thread's connection, and so in its transaction. Do not keep it beyond a request or task."""
    connection.ensure_connection()
    return _index_on(connection)


def create_tables(apps: object, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """For `RunPython` in a migration."""
    _index_on(schema_editor.connection).create()


def _index_on(database: BaseDatabaseWrapper) -> SqliteIndex | PostgresIndex:
    return SqliteIndex(database.connection) if database.vendor == "sqlite" else PostgresIndex(database)
