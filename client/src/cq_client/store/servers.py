"""What the store knows of each server: who we are there, its shelves, and how the last contact went."""

import hashlib
from typing import NamedTuple

from cq_client.settings import Server
from cq_client.store.database import Store


class ServerState(NamedTuple):
    url: str
    credential: str = ""
    identity: str = ""
    user: str = ""
    home: str = ""
    api: str = ""
    is_team: bool = False
    has_feed: bool = True
    caught_up: bool = False
    evicted: bool = False
    synced_at: float = 0
    tried_at: float = 0
    problem: str = ""
    hung_until: float = 0
    limited_until: float = 0
    usage_sent: str = ""

    @property
    def is_whole(self) -> bool:
        """Whether the cache holds all that the server had at the last sync, so that a query need not ask."""
        return self.has_feed and self.caught_up and not self.evicted

    def knows(self, server: Server) -> bool:
        """Whether the server has answered before, and the cache is that of the key now in use."""
        return bool(self.api) and credential_of(server) in (self.credential, "")


_SELECT = f"SELECT {', '.join(ServerState._fields)} FROM servers WHERE url = ?"


def state(store: Store, url: str) -> ServerState:
    row = store.execute(_SELECT, (url,)).fetchone()
    return ServerState(*row) if row else ServerState(url)


def update(store: Store, url: str, **columns: object) -> None:
    assignments = ", ".join(f"{name} = excluded.{name}" for name in columns)
    store.execute(
        f"INSERT INTO servers (url, {', '.join(columns)}) VALUES (?{', ?' * len(columns)}) "
        f"ON CONFLICT (url) DO UPDATE SET {assignments}",
        (url, *columns.values()),
    )


def credential_of(server: Server) -> str:
    """Tells one key from another without holding either."""
    return hashlib.sha256(server.key.encode()).hexdigest()[:32] if server.key else ""


def shelf(store: Store, url: str, space: str, *, public: bool) -> int:
    """The shelf of a space, made if it is new."""
    found: int | None = store.value("SELECT id FROM shelves WHERE server = ? AND space = ?", url, space)
    return found or int(
        store.value("INSERT INTO shelves (server, space, public) VALUES (?, ?, ?) RETURNING id", url, space, public)
    )


def cursors(store: Store, url: str) -> dict[str, str]:
    return dict(store.execute("SELECT space, cursor FROM shelves WHERE server = ? AND cursor IS NOT NULL", (url,)))


def drop_shelves(store: Store, url: str, where: str = "TRUE", *parameters: object) -> None:
    doomed = store.execute(f"DELETE FROM shelves WHERE server = ? AND {where} RETURNING id", (url, *parameters))
    for (shelf_id,) in doomed.fetchall():
        store.index.clear(shelf_id)
        for table in ("units", "aliases", "muted"):
            store.execute(f"DELETE FROM {table} WHERE shelf = ?", (shelf_id,))


def forget(store: Store, url: str) -> bool:
    """Drop a server's cache and state, and say whether it had any."""
    drop_shelves(store, url)
    return bool(store.execute("DELETE FROM servers WHERE url = ?", (url,)).rowcount)


def drop_cache(store: Store, url: str) -> None:
    """Forget all that came from a server. Own units and the outbox stay."""
    drop_shelves(store, url)
    update(store, url, caught_up=False, evicted=False, usage_sent="")
