"""Every table's rows as JSON values, the same on SQLite and on PostgreSQL."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from cq_client.core.index.layout import TABLES

Row = Sequence[Any]
_FETCHED_AT_ONCE = 1000


class Table:
    """One of the search index's, which have no model."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.fields = self._fields()

    def rows(self) -> Iterator[Row]:
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {self._columns} FROM {_quote(self.name)}")
            while rows := cursor.fetchmany(_FETCHED_AT_ONCE):
                yield from rows

    def insert(self, rows: Iterable[Row]) -> None:
        readers = [_reader(field) for field in self.fields.values()]
        values = ([read(value) for read, value in zip(readers, row, strict=True)] for row in rows)
        target = f"{_quote(self.name)} ({self._columns})"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "sqlite":
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(readers))})", values)  # type: ignore[arg-type]
                return
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)

    def last_id(self) -> int:
        return 0

    def continue_after(self, last_id: int) -> None:
        """The index numbers its own rows."""

    @property
    def _columns(self) -> str:
        return ", ".join(map(_quote, self.fields))

    def _fields(self) -> dict[str, "models.Field[Any, Any]"]:
        with connection.cursor() as cursor:
            columns = connection.introspection.get_table_description(cursor, self.name)
        kinds = {column.name: connection.introspection.get_field_type(column.type_code, column) for column in columns}
        return {name: models.BinaryField() if kind == "BinaryField" else models.Field() for name, kind in kinds.items()}


class ModelTable(Table):
    def __init__(self, model: type[models.Model]) -> None:
        self._model = model
        super().__init__(model._meta.db_table)

    def rows(self) -> Iterator[Row]:
        names = [field.attname for field in self.fields.values()]
        return self._model._base_manager.order_by("pk").values_list(*names).iterator(_FETCHED_AT_ONCE)

    def last_id(self) -> int:
        """The last that was handed out. A deleted user's id must not pass to a new one: sessions still name it."""
        if not (counted := self._model._meta.auto_field):
            return 0
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [self.name])
            else:
                cursor.execute(
                    "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [self.name, counted.column]
                )
            return cursor.fetchone()[0] or 0

    def continue_after(self, last_id: int) -> None:
        if not (last_id and (counted := self._model._meta.auto_field)):
            return
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [self.name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [self.name, last_id])
            else:
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [self.name, counted.column, last_id]
                )

    def _fields(self) -> dict[str, "models.Field[Any, Any]"]:
        stored = self._model._meta.local_concrete_fields
        return {str(field.column): field for field in stored}


def all_tables() -> list[Table]:
    stored = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return [*map(ModelTable, stored), *map(Table, TABLES)]


def as_text(value: object) -> str:
    """For what JSON has no type for, in the form that the field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    if isinstance(field, models.BinaryField):
        return lambda text: None if text is None else base64.b64decode(text)
    prepare = partial(field.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])
    return lambda value: prepare(field.to_python(value))


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)
