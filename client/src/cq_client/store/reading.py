"""The store's read side, and the one rule for which units it serves. On the hook's path."""

from __future__ import annotations

import json
import os
from _sqlite3 import connect  # the `sqlite3` package would import datetime

from cq_client.core.index.sqlite import SqliteIndex
from cq_client.home import home_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from sqlite3 import Connection

    from cq_client.core.index import Index
    from cq_client.core.types import Unit

STORE_FILE = "store.db"
FORMAT = 1
OWN_SHELF = 0

# Of several copies of one unit, the one with the lowest rank is served.
RANK_EDITED, RANK_PRIVATE, RANK_OWN, RANK_COMMONS = range(4)

_OUTRANKED_BY = """EXISTS (SELECT 1 FROM units other WHERE {} AND NOT other.retired
    AND (other.rank, other.shelf) < (units.rank, units.shelf))"""
SERVED = f"""NOT units.retired
    AND NOT {_OUTRANKED_BY.format("other.id = units.id")}
    AND NOT {_OUTRANKED_BY.format("other.repeat_key = units.repeat_key")}
    AND (units.rank < {RANK_COMMONS} OR NOT (
        {_OUTRANKED_BY.format("other.commons_copy = units.id")}
        OR EXISTS (SELECT 1 FROM muted WHERE muted.id = units.id)
        OR EXISTS (SELECT 1 FROM shelves WHERE mutes_commons)))"""
# A quick sieve for all that `SERVED` leaves out of `served_shelves`.
UNSERVED = f"""key IN (
    SELECT key FROM units WHERE retired
    UNION ALL SELECT key FROM units WHERE repeat_key IN (SELECT repeat_key FROM units GROUP BY 1 HAVING count(*) > 1)
    UNION ALL SELECT key FROM units WHERE id IN (
        SELECT id FROM units GROUP BY 1 HAVING count(*) > 1
        UNION ALL SELECT commons_copy FROM units WHERE commons_copy IS NOT NULL
        UNION ALL SELECT id FROM muted)
    ) AND NOT ({SERVED})"""
_LOAD = f"SELECT key, data FROM units WHERE key IN (SELECT value FROM json_each(?)) AND {SERVED}"


def open_index(repository: str = "") -> Index | None:
    """All that this machine can answer from, or None if it has no store of our format. Never waits for a writer."""
    path = os.path.join(home_folder(), STORE_FILE)
    if not os.path.exists(path):
        return None
    # Readers of a WAL file wait only for the moment in which another process opens or closes it.
    connection = connect(path, timeout=0.1, isolation_level=None)
    if connection.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
        connection.close()
        return None
    return view(connection, SqliteIndex(connection), repository)


def view(connection: Connection, index: SqliteIndex, repository: str) -> Index:
    def load(keys: Iterable[int]) -> dict[int, Unit]:
        return {key: json.loads(data) for key, data in connection.execute(_LOAD, (str(list(keys)),))}

    return index.view(served_shelves(connection), load, repository)


def served_shelves(connection: Connection) -> dict[int, bool]:
    """Whether each is of a commons."""
    sql = "SELECT id, public FROM shelves WHERE NOT (public AND EXISTS (SELECT 1 FROM shelves WHERE mutes_commons))"
    return dict(connection.execute(sql))
