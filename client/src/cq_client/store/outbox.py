"""Operations on their way to a server, and what became of the units that they sent.

Applied operations are kept: after a server is restored from a backup, those of the last year are sent again.
"""

import json
import os
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from cq_client.core.protocol import REPLAY_DAYS, Fate, Operation, OperationKind
from cq_client.settings import Server
from cq_client.store import servers
from cq_client.store.database import Store
from cq_client.store.units import encode

LocalFate = Fate | Literal["queued", "refused"]


class Submission(NamedTuple):
    """The latest proposal, edit or nomination of a unit on one server."""

    unit_id: str
    server: str
    to_commons: bool
    remote_id: str
    fate: LocalFate
    reason: str


def enqueue(store: Store, server: Server, kind: OperationKind, unit_id: str, **body: object) -> str:
    """Add an operation, bound to the user and space behind the server's key. Returns its idempotency key."""
    state, credential = servers.state(store, server.url), servers.credential_of(server)
    key = os.urandom(16).hex()
    store.execute(
        "INSERT INTO operations (key, server, identity, credential, kind, unit_id, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            key,
            server.url,
            state.identity if credential in (state.credential, "") else "",
            credential,
            kind,
            unit_id,
            encode({name: value for name, value in body.items() if value}),
        ),
    )
    return key


def operations(store: Store, where: str, *parameters: object) -> Iterator[Operation]:
    rows = store.execute(f"SELECT key, kind, unit_id, body FROM operations WHERE {where} ORDER BY position", parameters)
    for key, kind, unit_id, body in rows:
        yield cast(Operation, {"key": key, "kind": kind, "unit_id": unit_id, **json.loads(body)})


def sendable(store: Store, server: Server, identity: str) -> Iterator[Operation]:
    """Pending operations of this identity, and those made with this key before the server had said whose it is."""
    return operations(
        store,
        "state = 'pending' AND server = ? AND iif(identity = '', credential IN (?, ''), identity = ?)",
        server.url,
        servers.credential_of(server),
        identity,
    )


def pending_for(store: Store, url: str, unit_id: str) -> list[Operation]:
    return list(operations(store, "unit_id = ? AND +state = 'pending' AND +server = ?", unit_id, url))


def count_pending(store: Store, url: str | None = None) -> int:
    sql = "SELECT count(*) FROM operations WHERE state = 'pending' AND server = coalesce(?, server)"
    return int(store.value(sql, url))


def settle(store: Store, key: str, state: Literal["applied", "refused"], message: str = "") -> None:
    """A replay keeps the time of the first answer."""
    sql = "UPDATE operations SET state = ?, message = ?, settled_at = iif(settled_at, settled_at, ?) WHERE key = ?"
    store.execute(sql, (state, message, time.time(), key))


def attach_signature(store: Store, key: str, signature: str) -> None:
    store.execute("UPDATE operations SET body = json_set(body, '$.signature', ?) WHERE key = ?", (signature, key))


def bind(store: Store, server: Server, identity: str) -> None:
    """The server has said whose key this is."""
    store.execute(
        "UPDATE operations SET identity = ? WHERE state = 'pending' AND server = ? AND identity = '' "
        "AND credential IN (?, '')",
        (identity, server.url, servers.credential_of(server)),
    )


def release(store: Store, server: Server) -> None:
    """The key turned out to be nobody's (mistyped, say), so what was made with it goes with the next one."""
    store.execute(
        "UPDATE operations SET credential = '' WHERE state = 'pending' AND server = ? AND identity = '' "
        "AND credential = ?",
        (server.url, servers.credential_of(server)),
    )


def replay(store: Store, url: str, identity: str, *, restored: bool) -> None:
    """Queue applied operations again. After a restore, those never sent may rest on a lost unit just as well."""
    store.execute(
        "UPDATE operations SET state = 'pending', replayed = 1 WHERE server = ? AND identity = ? "
        "AND (state = 'applied' AND settled_at > ? OR state = 'pending' AND ?)",
        (url, identity, time.time() - REPLAY_DAYS * 86400, restored),
    )


def retry_replayed(store: Store, url: str, unit_ids: list[str]) -> None:
    """These units are served. Replays that came before their author had sent them again can now succeed."""
    store.execute(
        "UPDATE operations SET state = 'pending' WHERE unit_id IN (SELECT value FROM json_each(?)) "
        "AND +state = 'refused' AND replayed AND +server = ? AND settled_at > ?",
        (json.dumps(unit_ids), url, time.time() - REPLAY_DAYS * 86400),
    )


def submit(store: Store, url: str, unit_id: str, *, to_commons: bool = False) -> None:
    store.execute(
        "INSERT OR REPLACE INTO submissions VALUES (?1, ?2, ?3, iif(?3, '', ?1), 'queued', '', ?4)",
        (unit_id, url, to_commons, time.time()),
    )


def submissions(store: Store, where: str, *parameters: object) -> list[Submission]:
    rows = store.execute(f"SELECT {', '.join(Submission._fields)} FROM submissions WHERE {where}", parameters)
    return [Submission(*row) for row in rows]


def submission_by(store: Store, url: str, unit_id: str, kind: str) -> Submission | None:
    """What an operation of this kind has submitted, if it is one that submits."""
    if kind not in ("propose", "revise", "nominate"):
        return None
    where = "unit_id = ? AND server = ? AND to_commons = ?"
    return next(iter(submissions(store, where, unit_id, url, kind == "nominate")), None)


def proposal_of(store: Store, unit_id: str) -> Submission | None:
    """Where a unit was last sent, other than to a commons."""
    return next(iter(submissions(store, "unit_id = ? AND NOT to_commons ORDER BY changed_at DESC", unit_id)), None)


def save(store: Store, submission: Submission) -> None:
    store.execute("INSERT OR REPLACE INTO submissions VALUES (?, ?, ?, ?, ?, ?, ?)", (*submission, time.time()))
