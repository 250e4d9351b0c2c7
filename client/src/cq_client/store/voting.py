"""Confirming and flagging, in the caller's transaction."""

from typing import Any, Literal, cast

from cq_client.core import limits
from cq_client.core.protocol import Operation
from cq_client.settings import Settings
from cq_client.store import outbox, servers, units
from cq_client.store.authoring import server_of
from cq_client.store.database import Store
from cq_client.store.overlay import apply_pending, with_vote
from cq_client.store.reading import OWN_SHELF
from cq_client.store.units import Row


def vote(store: Store, settings: Settings, row: Row, kind: Literal["confirm", "flag"], **body: Any) -> str | None:
    """Count a vote here, and return the key of its operation if a server must hear of it."""
    row.require_in_use()
    unit_id = row.unit["id"]
    if row.shelf == OWN_SHELF:
        unit = with_vote(row.unit, cast(Operation, {"kind": kind, **body}))
        if (error := body.get("error")) and error not in unit["errors"]:
            # When the list is full the author's own error stays, and the oldest addition makes room.
            kept = unit["errors"][:1] + unit["errors"][1:][-(limits.ERRORS - 2) :]
            units.put(store, OWN_SHELF, [{**unit, "errors": [*kept, error]}])
        else:
            units.put_evidence(store, row.key, unit)
    if not (url := server_of(store, row)):
        return None
    if kind == "confirm" and not (row.server or body["error"]) and servers.state(store, url).home.startswith("org:"):
        return None  # in a shared space, an author's confirmation adds nothing
    version = row.unit["version"] if row.server else None
    key = outbox.enqueue(store, settings.server_at(url), kind, unit_id, version=version, **body)
    apply_pending(store, url, unit_id)
    return key
