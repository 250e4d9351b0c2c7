"""Writing and changing units. Each function runs in the caller's transaction, together with its outbox entry."""

from collections.abc import Mapping
from typing import Any, cast

from cq_client.core.confidence import BASELINE
from cq_client.core.errors import InvalidInputError
from cq_client.core.intake import prepare
from cq_client.core.search.similar import find_repeat
from cq_client.core.types import Content, Unit
from cq_client.core.units import content_of, new_unit, repeat_key, timestamp
from cq_client.settings import Server, Settings
from cq_client.store import outbox, units
from cq_client.store.database import Store
from cq_client.store.overlay import apply_pending
from cq_client.store.reading import OWN_SHELF, RANK_EDITED
from cq_client.store.units import Row


def propose(store: Store, content: Content, force: bool) -> tuple[Row, bool]:
    """The stored unit, and whether it was there already. `force` passes over a repeat in other words only."""
    if same := units.served_with_text(store, repeat_key(content)):
        return same, True
    if not force and (like := find_repeat(store.view(content["repository"]), content)):
        return units.find(store, like["id"]), True
    unit = new_unit(content)
    units.put(store, OWN_SHELF, [unit])
    return units.find(store, unit["id"]), False


def send(store: Store, server: Server, unit: Unit) -> str:
    """Propose an own unit to the team's server, in place of any earlier attempt that is still in the outbox."""
    store.execute("DELETE FROM operations WHERE unit_id = ? AND +state = 'pending' AND kind = 'propose'", (unit["id"],))
    outbox.submit(store, server.url, unit["id"])
    return outbox.enqueue(store, server, "propose", unit["id"], content=content_of(unit))


def edit(store: Store, settings: Settings, row: Row, changes: Mapping[str, Any]) -> tuple[list[str], str | None]:
    """Make a new revision. Returns what was redacted, and the key of the operation if a server must hear of it."""
    row.require_in_use()
    own = units.own(store, row.unit["id"])
    content, redacted = prepare({**content_of(row.unit), **changes})
    if content == content_of(row.unit):
        return redacted, None
    url = server_of(store, row)
    units.remember(store, row.unit)
    if own:
        units.put(store, OWN_SHELF, [_revised(own.unit, row.unit, content)])
    if not url:
        return redacted, None
    if own:
        store.execute("UPDATE units SET rank = ? WHERE key = ?", (RANK_EDITED, own.key))
    outbox.submit(store, url, row.unit["id"])
    return redacted, outbox.enqueue(store, settings.server_at(url), "revise", row.unit["id"], content=content)


def retire(store: Store, settings: Settings, row: Row, successor: Row | None = None) -> str | None:
    """Withdraw a unit, or have another supersede it. Its text stays in the store, unserved."""
    row.require_in_use()
    unit_id, url = row.unit["id"], server_of(store, row)
    successor_id = successor.unit["id"] if successor else None
    if successor and (successor.retired or successor_id == unit_id):
        raise InvalidInputError("successor_id", "must be another unit that is in use")
    if successor and url and server_of(store, successor) != url:
        raise InvalidInputError("successor_id", f"is not on {url}; send it there first with `cq share {successor_id}`")
    units.set_own_retired(store, unit_id, True, successor_id)
    if not url:
        return None
    server = settings.server_at(url)
    key = outbox.enqueue(store, server, "supersede" if successor else "withdraw", unit_id, successor_id=successor_id)
    apply_pending(store, url, unit_id)
    return key


def server_of(store: Store, row: Row) -> str:
    """The server that holds this unit or is about to, or "" for one that is only here."""
    if row.server:
        return row.server
    sent = outbox.proposal_of(store, row.unit["id"])
    return sent.server if sent and sent.fate != "refused" else ""


def _revised(own: Unit, shown: Unit, content: Content) -> Unit:
    unit = cast(Unit, {**own, **content, "version": shown["version"] + 1, "signature": None})
    unit.pop("over_limits", None)
    if content["action"] != shown["action"]:  # the votes were for other advice
        unit |= {"confidence": BASELINE, "confirmations": 1, "flags": [], "last_confirmed": timestamp()}
        unit["disputed"] = False
    return unit
