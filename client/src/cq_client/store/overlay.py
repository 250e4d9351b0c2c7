"""A cached unit shows this machine's votes and withdrawals at once, until the server has had its say on them."""

import json

from cq_client.core import confidence
from cq_client.core.protocol import Operation
from cq_client.core.types import Flag, Unit
from cq_client.core.units import timestamp
from cq_client.store import outbox, servers, units
from cq_client.store.database import Store


def with_vote(unit: Unit, vote: Operation) -> Unit:
    if vote["kind"] == "confirm":
        raised = confidence.replay(unit["confidence"], [confidence.CONFIRMATION])
        return {**unit, "confidence": raised, "confirmations": unit["confirmations"] + 1, "last_confirmed": timestamp()}
    flag: Flag = {"reason": vote["reason"], "timestamp": timestamp()}
    if vote.get("detail"):
        flag["detail"] = vote["detail"]
    if vote.get("duplicate_of"):
        flag["duplicate_of"] = vote["duplicate_of"]
    return {
        **unit,
        "confidence": confidence.replay(unit["confidence"], [confidence.FLAG]),
        "flags": [*unit["flags"], flag],
        "disputed": unit["disputed"] or vote["reason"] == "harmful",
    }


def apply_pending(store: Store, url: str, unit_id: str) -> None:
    """Rebuild a cached unit from what the server sent and the operations that still wait."""
    row = units.cached(store, url, unit_id)
    if row is None:
        return
    sent = store.value("SELECT coalesce(server_data, data) FROM units WHERE key = ?", row.key)
    unit: Unit = json.loads(sent)
    pending = outbox.pending_for(store, url, unit_id)
    votes = [operation for operation in pending if operation["kind"] in ("confirm", "flag")]
    if votes and not unit["space"].startswith("user:"):  # one vote a person, and none for one's own text
        user = servers.state(store, url).user
        votes = [vote for vote in votes[-1:] if vote["kind"] == "flag" or not user or unit["created_by"] != user]
    for vote in votes:
        unit = with_vote(unit, vote)
    units.put_evidence(store, row.key, unit)
    retired = any(operation["kind"] in ("withdraw", "supersede") for operation in pending)
    sql = "UPDATE units SET server_data = ?, retired = ? WHERE key = ?"
    store.execute(sql, (sent if votes else None, retired, row.key))
