"""The index in PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.db.backends.base.base import BaseDatabaseWrapper

from cq_client.core.index.layout import SCHEMA
from cq_client.core.index.protocols import Row
from cq_client.core.index.writing import UnitIndex

if TYPE_CHECKING:
    from psycopg import Cursor

# The "C" collation orders ids by code point, as Python and SQLite do.
_TYPES = {"int": "bigint", "float": "float8", "text": 'text COLLATE "C"', "bytes": "bytea", "clustered": ""}
_COLUMN_TYPES = {int: "bigint", float: "float8", str: "text", bytes: "bytea"}
# LIMIT keeps the planner to one lookup for each block and term, whatever its statistics say after a bulk import.
_POSTINGS = """unnest(%b::text[]) wanted,
    LATERAL (SELECT * FROM index_postings WHERE block = b.block AND term = wanted LIMIT 1) p"""


class PostgresDatabase:
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self._database = database

    def run(self, sql: str, *values: object) -> list[Row]:
        with self._cursor() as cursor:
            cursor.execute(sql.replace("IN ?", "= ANY(?)").replace("?", "%s").encode(), values, binary=True)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        with self._cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN (FORMAT BINARY)".encode()) as copy:
            copy.set_types([_COLUMN_TYPES[type(value)] for value in rows[0]])
            for row in rows:
                copy.write_row(row)

    def update_postings(self, rows: Sequence[Row]) -> None:
        self.run(
            "INSERT INTO index_postings SELECT * FROM unnest(%b::bigint[], %b::text[], %b::bigint[], %b::bytea[])"
            " ON CONFLICT (block, term) DO UPDATE SET units = excluded.units, slots = excluded.slots",
            *map(list, zip(*rows, strict=True)),
        )

    def block_postings(self, block: int, terms: list[str]) -> list[Row]:
        return self.run(f"SELECT term, units, slots FROM (SELECT ?::bigint AS block) b, {_POSTINGS}", block, terms)

    def select_postings(self, columns: str, shelves: list[int], terms: list[str]) -> list[Row]:
        return self.run(f"SELECT {columns} FROM index_blocks b, {_POSTINGS} WHERE shelf IN ?", terms, shelves)

    @contextmanager
    def _cursor(self) -> Iterator["Cursor[Row]"]:
        """Django's own cursors bind values in the client, which rules out the binary format."""
        from psycopg import Cursor  # loading it would add a sixth to each command on the embedded database

        with self._database.wrap_database_errors, Cursor(self._database.connection) as cursor:
            yield cursor


class PostgresIndex(UnitIndex):
    def __init__(self, database: BaseDatabaseWrapper) -> None:
        super().__init__(PostgresDatabase(database))

    def create(self) -> None:
        for statement in SCHEMA:
            self._database.run(statement.format_map(_TYPES))
        # Left to itself, PostgreSQL would move large postings to a second table.
        self._database.run("ALTER TABLE index_postings ALTER slots SET STORAGE MAIN")
