"""The index in SQLite, for the client and the embedded server."""

from __future__ import annotations

import json

from cq_client.core.index.layout import SCHEMA
from cq_client.core.index.relevance import DOMAIN
from cq_client.core.index.writing import UnitIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from sqlite3 import Connection

    from cq_client.core.index.protocols import Row

_TYPES = {"int": "INTEGER", "float": "REAL", "text": "TEXT", "bytes": "BLOB", "clustered": "WITHOUT ROWID"}
_ON_SHELVES = "block IN (SELECT block FROM index_blocks WHERE shelf IN ?)"
_to_json = json.JSONEncoder(ensure_ascii=False).encode


class SqliteDatabase:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def run(self, sql: str, *values: object) -> list[Row]:
        cursor = self._connection.cursor()
        cursor.row_factory = None
        sql = sql.replace("IN ?", "IN (SELECT value FROM json_each(?))")
        return cursor.execute(sql, [_to_json(value) if type(value) is list else value for value in values]).fetchall()

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self._connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)

    def update_postings(self, rows: Sequence[Row]) -> None:
        self._connection.executemany("REPLACE INTO index_postings VALUES (?, ?, ?, ?)", rows)

    def block_postings(self, block: int, terms: list[str]) -> list[Row]:
        return self.run("SELECT term, units, slots FROM index_postings WHERE block = ? AND term IN ?", block, terms)

    def select_postings(self, columns: str, shelves: list[int], terms: list[str]) -> list[Row]:
        return self.run(f"SELECT {columns} FROM index_postings p WHERE {_ON_SHELVES} AND term IN ?", shelves, terms)


class SqliteIndex(UnitIndex):
    def __init__(self, connection: Connection) -> None:
        super().__init__(SqliteDatabase(connection))

    def create(self) -> None:
        for statement in SCHEMA:
            self._database.run(statement.format_map(_TYPES))

    def size(self, shelves: Iterable[int]) -> int:
        return self.view(shelves, lambda keys: {}).size()

    def confidence_counts(self, shelves: list[int]) -> list[Row]:
        """(shelf, confidence, units) rows."""
        sql = "SELECT shelf, confidence, count(*) FROM index_entries WHERE shelf IN ? GROUP BY shelf, confidence"
        return self._database.run(sql, shelves)

    def domain_counts(self, shelves: list[int]) -> dict[str, int]:
        rows = self._database.run(
            f"SELECT term, sum(units) FROM index_postings WHERE {_ON_SHELVES} AND term GLOB '{DOMAIN}*' GROUP BY term",
            shelves,
        )
        return {term.removeprefix(DOMAIN): units for term, units in rows}

    def least_trusted(self, shelves: list[int], limit: int) -> list[int]:
        """The keys of up to `limit` units."""
        sql = "SELECT key FROM index_entries WHERE shelf IN ? ORDER BY confidence LIMIT ?"
        return [key for (key,) in self._database.run(sql, shelves, limit)]
