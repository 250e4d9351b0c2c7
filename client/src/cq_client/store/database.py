"""Opening the store, and its tables."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cq_client.core.errors import CqError
from cq_client.core.index import Index
from cq_client.core.index.sqlite import SqliteIndex
from cq_client.store import reading

# Long enough to outlast another process's import of a large file.
_WRITER_WAIT_SECONDS = 300

_TABLES = f"""
CREATE TABLE servers (
    url TEXT PRIMARY KEY,
    credential TEXT NOT NULL DEFAULT '',  -- a hash of the key that `identity` was learned with
    identity TEXT NOT NULL DEFAULT '',
    user TEXT NOT NULL DEFAULT '',
    home TEXT NOT NULL DEFAULT '',
    api TEXT NOT NULL DEFAULT '',
    is_team INTEGER NOT NULL DEFAULT 0,  -- of any other server, only the commons is cached
    has_feed INTEGER NOT NULL DEFAULT 1,
    caught_up INTEGER NOT NULL DEFAULT 0,  -- the feed was once read to its end
    evicted INTEGER NOT NULL DEFAULT 0,  -- units were dropped for room
    synced_at REAL NOT NULL DEFAULT 0,
    tried_at REAL NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',
    hung_until REAL NOT NULL DEFAULT 0,
    limited_until REAL NOT NULL DEFAULT 0,
    usage_sent TEXT NOT NULL DEFAULT ''
);
CREATE TABLE shelves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server TEXT NOT NULL,
    space TEXT NOT NULL,
    public INTEGER NOT NULL DEFAULT 0,
    cursor TEXT,  -- null for a shelf that no feed fills
    requires_signatures INTEGER NOT NULL DEFAULT 0,
    may_nominate INTEGER NOT NULL DEFAULT 1,
    mutes_commons INTEGER NOT NULL DEFAULT 0,
    UNIQUE (server, space)
);
INSERT INTO shelves (id, server, space) VALUES ({reading.OWN_SHELF}, '', 'local');
CREATE TABLE units (
    key INTEGER PRIMARY KEY,
    shelf INTEGER NOT NULL,
    id TEXT NOT NULL,
    rank INTEGER NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0,  -- kept, but never served
    repeat_key TEXT NOT NULL,
    commons_copy TEXT,
    confidence REAL NOT NULL,
    data TEXT NOT NULL,
    server_data TEXT,  -- what the server sent, while `data` includes votes that it has yet to count
    UNIQUE (id, shelf)
);
CREATE INDEX units_by_repeat_key ON units (repeat_key);
CREATE INDEX units_by_commons_copy ON units (commons_copy) WHERE commons_copy IS NOT NULL;
CREATE INDEX units_by_shelf ON units (shelf);
CREATE TABLE aliases (old TEXT, shelf INTEGER, id TEXT NOT NULL, PRIMARY KEY (old, shelf)) WITHOUT ROWID;
CREATE TABLE muted (id TEXT, shelf INTEGER, PRIMARY KEY (id, shelf)) WITHOUT ROWID;
CREATE TABLE history (id TEXT NOT NULL, data TEXT NOT NULL, replaced_at TEXT NOT NULL);
CREATE INDEX history_by_id ON history (id);
CREATE TABLE operations (
    position INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    server TEXT NOT NULL,
    identity TEXT NOT NULL,  -- '' until the server has said whose `credential` is
    credential TEXT NOT NULL,
    kind TEXT NOT NULL,
    unit_id TEXT NOT NULL,
    body TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',  -- then 'applied' or 'refused'
    replayed INTEGER NOT NULL DEFAULT 0,  -- it was made before the server was restored
    message TEXT NOT NULL DEFAULT '',
    settled_at REAL NOT NULL DEFAULT 0
);
CREATE INDEX operations_by_state ON operations (state, server);
CREATE INDEX operations_by_unit ON operations (unit_id);
CREATE TABLE submissions (
    unit_id TEXT NOT NULL,
    server TEXT NOT NULL,
    to_commons INTEGER NOT NULL,
    remote_id TEXT NOT NULL,
    fate TEXT NOT NULL,
    reason TEXT NOT NULL DEFAULT '',
    changed_at REAL NOT NULL,
    PRIMARY KEY (unit_id, server, to_commons)
);
CREATE INDEX submissions_by_remote_id ON submissions (remote_id);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES ('name', lower(hex(randomblob(16))));
"""


class StoreError(CqError, sqlite3.OperationalError):
    """The store is sound, but cannot be used just now."""

    def __init__(self, path: str, cause: sqlite3.OperationalError) -> None:
        super().__init__(f"{path} cannot be used just now ({cause}): is its disk full or busy? It is unchanged.")


class Store:
    """One connection, for one thread. Writes happen inside `transaction()`."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.path = os.path.join(home, reading.STORE_FILE)
        os.makedirs(home, mode=0o700, exist_ok=True)
        self.connection = sqlite3.connect(
            self.path, timeout=_WRITER_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.execute = self.connection.execute
        self.index = SqliteIndex(self.connection)
        try:
            self._check_format()
        except BaseException:
            self.connection.close()
            raise
        self.execute("PRAGMA cache_size = -32000")
        self.execute("PRAGMA secure_delete = ON")  # a purged secret must not stay behind in a free page

    def close(self) -> None:
        self.connection.close()

    def _check_format(self) -> None:
        try:
            found = self.value("PRAGMA user_version") or self._create()
        except sqlite3.OperationalError as error:
            raise StoreError(self.path, error) from None
        except sqlite3.DatabaseError as error:
            raise CqError(f"{self.path} cannot be read ({error}): move it away to start a new store") from None
        if found > reading.FORMAT:
            raise CqError(
                f"{self.path} was written by a newer cq (format {found}, this one reads {reading.FORMAT}) "
                "and is left untouched: upgrade cq"
            )

    def _create(self) -> int:
        from filelock import FileLock

        # SQLite's busy handler does not cover the switch to WAL, so processes that start together take turns.
        with FileLock(os.path.join(self.home, "store.lock")):
            if not self.value("PRAGMA user_version"):
                os.chmod(self.path, 0o600)
                self.execute("PRAGMA journal_mode = WAL")
                self.connection.executescript(f"BEGIN IMMEDIATE; {_TABLES}")
                self.index.create()
                self.execute(f"PRAGMA user_version = {reading.FORMAT}")
                self.execute("COMMIT")
        return reading.FORMAT

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            self.execute("BEGIN IMMEDIATE")
            with self.connection:
                yield
        except sqlite3.OperationalError as error:
            raise StoreError(self.path, error) from None

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that all see the same state."""
        self.execute("BEGIN")
        with self.connection:
            yield

    @contextmanager
    def waiting_at_most(self, seconds: float) -> Iterator[None]:
        """For writes that can be left for later: they raise `OperationalError` rather than outwait another writer."""
        self.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
        try:
            yield
        finally:
            self.execute(f"PRAGMA busy_timeout = {_WRITER_WAIT_SECONDS * 1000}")

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return row and row[0]

    def view(self, repository: str) -> Index:
        return reading.view(self.connection, self.index, repository)
