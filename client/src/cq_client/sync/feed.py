"""Applying a server's spaces and changes to the cache, in the caller's transaction."""

import json
from collections import defaultdict
from collections.abc import Sequence

from cq_client.core.protocol import Change, SpaceState
from cq_client.core.types import Unit
from cq_client.store import outbox, servers, units
from cq_client.store.database import Store
from cq_client.store.overlay import apply_pending
from cq_client.store.reading import OWN_SHELF
from cq_client.sync import results

COMMONS = "commons"
_IN_LIST = "IN (SELECT value FROM json_each(?))"


def apply_spaces(store: Store, url: str, spaces: Sequence[SpaceState], is_team: bool) -> dict[str, int]:
    """Returns the shelf of each space whose units are cached. Only the team's server speaks for the team."""
    servers.drop_shelves(
        store, url, f"cursor IS NOT NULL AND space NOT {_IN_LIST}", json.dumps([s["id"] for s in spaces])
    )
    shelves = {}
    for space in spaces:
        shelf = servers.shelf(store, url, space["id"], public=space["id"] == COMMONS)
        rules = (space["requires_signatures"], space.get("may_nominate", True), is_team and space["mutes_commons"])
        store.execute(
            "UPDATE shelves SET cursor = ?, requires_signatures = ?, may_nominate = ?, mutes_commons = ? WHERE id = ?",
            (space["cursor"], *rules, shelf),
        )
        muted = json.dumps(space["muted"] if is_team else [])
        store.execute(f"DELETE FROM muted WHERE shelf = ? AND id NOT {_IN_LIST}", (shelf, muted))
        store.execute("INSERT OR IGNORE INTO muted SELECT value, ? FROM json_each(?)", (shelf, muted))
        if is_team or space["id"] == COMMONS:
            shelves[space["id"]] = shelf
    return shelves


def apply_changes(store: Store, url: str, shelves: dict[str, int], changes: Sequence[Change]) -> None:
    changes = list({change["id"]: change for change in changes if change["space"] in shelves}.values())
    served: dict[int, list[Unit]] = defaultdict(list)
    for change in changes:
        if unit := change["unit"]:
            unit["space"], unit["tier"] = change["space"], "public" if change["space"] == COMMONS else "private"
            served[shelves[change["space"]]].append(unit)
    ids = json.dumps([change["id"] for change in changes])
    gone = json.dumps([change["id"] for change in changes if not change["unit"]])
    of_server = "+shelf IN (SELECT id FROM shelves WHERE server = ? AND {})"
    units.delete(store, f"id {_IN_LIST} AND {of_server.format('TRUE')}", gone, url)
    # Copies that a query fetched give way to the feed's.
    units.delete(
        store, f"id {_IN_LIST} AND {of_server.format(f'id NOT {_IN_LIST}')}", ids, url, str([*shelves.values()])
    )
    for shelf, batch in served.items():
        units.put(store, shelf, batch)
        outbox.retry_replayed(store, url, [unit["id"] for unit in batch])
    for change in changes:
        units.add_aliases(store, shelves[change["space"]], change["id"], change.get("aliases", ()))
        if change.get("purged") and change["space"] != COMMONS:  # a nomination to another server carries the text
            store.execute("DELETE FROM operations WHERE unit_id = ? AND kind = 'nominate'", (change["id"],))
    by_id = {change["id"]: change for change in changes}
    for sent in outbox.submissions(store, f"remote_id {_IN_LIST} AND +server = ?", ids, url):
        results.follow_up(store, url, sent, by_id[sent.remote_id])
    waiting = f"SELECT DISTINCT unit_id FROM operations WHERE unit_id {_IN_LIST} AND +state = 'pending'"
    for (unit_id,) in store.execute(waiting, (ids,)).fetchall():
        apply_pending(store, url, unit_id)


def evict(store: Store, capacity: int) -> None:
    """Keep the cache within its size, dropping the least trusted commons units first. Own units always stay."""
    shelves = dict(store.execute(f"SELECT id, public FROM shelves WHERE id != {OWN_SHELF}"))
    excess = store.index.size(shelves) - capacity
    for public in (True, False):
        if excess > 0:
            kind = [shelf for shelf in shelves if shelves[shelf] == public]
            doomed = json.dumps(store.index.least_trusted(kind, excess))
            holders = f"SELECT server FROM shelves WHERE id IN (SELECT shelf FROM units WHERE key {_IN_LIST})"
            store.execute(f"UPDATE servers SET evicted = 1 WHERE url IN ({holders})", (doomed,))
            excess -= units.delete(store, f"key {_IN_LIST}", doomed)
