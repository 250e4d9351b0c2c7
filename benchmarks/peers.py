"""Upstream, as the speed benchmark runs it: the `cq-sdk` package, and a server that the user has started."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

_MARK = "speed benchmark"
_STORE = """
import pathlib, sys, cq.models, cq.store
store = cq.store.SqliteStore(db_path=pathlib.Path(sys.argv[1]))
for line in open(sys.argv[2], encoding="utf-8"):
    store.insert(cq.models.KnowledgeUnit.model_validate_json(line))
store.close()
"""
_QUERY = """
import json, pathlib, sys, cq
for unit in cq.Client(local_db_path=pathlib.Path(sys.argv[1])).query(**json.loads(sys.argv[2])).units:
    print(unit.model_dump_json())
"""


def store_command(database: Path, corpus: Path) -> list[object]:
    return [sys.executable, "-c", _STORE, database, corpus]


def query_command(database: Path, query: object) -> list[object]:
    return [sys.executable, "-c", _QUERY, database, json.dumps(query)]


def seed_server(database: Path, corpus: Path) -> None:
    """Make a corpus the whole content of a running upstream server. Its API would take minutes, and drop the ids."""
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=rw", uri=True)) as connection:
        if connection.execute("SELECT 1 FROM knowledge_units WHERE reviewed_by IS NOT ?", (_MARK,)).fetchone():
            raise SystemExit(f"{database} holds units that this benchmark did not put there. Use an empty server.")
        with connection, corpus.open(encoding="utf-8") as lines:
            connection.execute("DELETE FROM knowledge_unit_domains")
            connection.execute("DELETE FROM knowledge_units")
            for line in lines:
                unit = json.loads(line)
                connection.execute(
                    "INSERT INTO knowledge_units (id, data, status, reviewed_by, tier)"
                    " VALUES (?, ?, 'approved', ?, 'private')",
                    (unit["id"], line, _MARK),
                )
                connection.executemany(
                    "INSERT INTO knowledge_unit_domains (unit_id, domain) VALUES (?, ?)",
                    [(unit["id"], domain) for domain in unit["domains"]],
                )
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
