"""Taking in a server's answer to an operation, and its later word on a submitted unit. In the caller's transaction."""

from cq_client.core.protocol import Change, Operation
from cq_client.core.render import one_line
from cq_client.core.units import content_of, is_unit_id
from cq_client.store import outbox, units
from cq_client.store.database import Store
from cq_client.store.outbox import LocalFate, Submission
from cq_client.store.overlay import apply_pending
from cq_client.store.reading import OWN_SHELF, RANK_OWN
from cq_client.store.units import Row

_REASON_CHARACTERS = 1000


def accept(store: Store, url: str, operation: Operation, remote_id: str = "") -> None:
    unit_id, kind = operation["unit_id"], operation["kind"]
    remote_id = remote_id if is_unit_id(remote_id) else ""
    outbox.settle(store, operation["key"], "applied")
    if kind == "propose" and remote_id not in ("", unit_id):
        _rename(store, url, unit_id, remote_id)
        unit_id = remote_id
    if (sent := outbox.submission_by(store, url, unit_id, kind)) and (remote_id or kind != "nominate"):
        sent = sent._replace(remote_id=remote_id or unit_id)
        served = kind != "revise" and units.cached(store, url, sent.remote_id)
        _set_fate(store, sent, "approved" if served else "waiting" if sent.fate == "queued" else sent.fate, sent.reason)
    if kind == "nominate" and remote_id:
        store.execute("UPDATE units SET commons_copy = ? WHERE id = ?", (remote_id, unit_id))
    apply_pending(store, url, unit_id)


def refuse(store: Store, url: str, operation: Operation, message: str) -> None:
    """Stop sending an operation. An own unit stays on this machine."""
    unit_id, message = operation["unit_id"], one_line(message, _REASON_CHARACTERS)
    outbox.settle(store, operation["key"], "refused", message)
    if sent := outbox.submission_by(store, url, unit_id, operation["kind"]):
        # After a refused edit the server still has the unit, so its votes and next edit still go there.
        _set_fate(store, sent, "rejected" if operation["kind"] == "revise" else "refused", message)
    if operation["kind"] in ("withdraw", "supersede") and units.cached(store, url, unit_id):
        units.set_own_retired(store, unit_id, False, None)
    apply_pending(store, url, unit_id)


def follow_up(store: Store, url: str, sent: Submission, change: Change) -> None:
    """A unit that this machine submitted has changed on the server."""
    served, outcome = change["unit"], change.get("outcome")
    own = None if sent.to_commons else units.own(store, sent.unit_id)
    if change.get("purged") and not sent.to_commons:
        purge(store, url, sent.unit_id)
        return
    if any(operation["kind"] not in ("confirm", "flag") for operation in outbox.pending_for(store, url, sent.unit_id)):
        return  # this news is older than what still waits to be sent
    if outcome:
        fate, reason = outcome["fate"], one_line(outcome["reason"], _REASON_CHARACTERS)
    elif served and own and sent.fate == "waiting" and _is_edited(store, own):
        fate, reason = ("approved" if content_of(served) == content_of(own.unit) else "waiting"), ""
    else:
        fate, reason = ("approved" if served else "removed"), ""
    if not served and (fate == "approved" or change.get("superseded_by")):
        fate = "removed"
    _set_fate(store, sent, fate, reason)
    if own and (served or fate == "removed"):
        units.set_own_retired(store, sent.unit_id, not served, change.get("superseded_by"))


def purge(store: Store, url: str, unit_id: str) -> None:
    """Erase every copy of a unit's text that was sent to or came from this server."""
    store.execute("DELETE FROM operations WHERE unit_id = ? AND +server = ?", (unit_id, url))
    store.execute("DELETE FROM history WHERE id = ?", (unit_id,))
    units.delete(store, f"id = ? AND shelf = {OWN_SHELF}", unit_id)
    outbox.save(store, Submission(unit_id, url, False, unit_id, "removed", "purged"))


def _set_fate(store: Store, sent: Submission, fate: LocalFate, reason: str) -> None:
    if not sent.to_commons:
        if any(operation["kind"] == "revise" for operation in outbox.pending_for(store, sent.server, sent.unit_id)):
            fate, reason = "queued", ""
        if fate not in ("queued", "waiting"):  # the author's edit no longer stands in for the approved text
            store.execute(f"UPDATE units SET rank = {RANK_OWN} WHERE id = ? AND shelf = {OWN_SHELF}", (sent.unit_id,))
    outbox.save(store, sent._replace(fate=fate, reason=reason))


def _is_edited(store: Store, own: Row) -> bool:
    return bool(store.value("SELECT rank FROM units WHERE key = ?", own.key) != RANK_OWN)


def _rename(store: Store, url: str, old: str, new: str) -> None:
    """The server knows the unit by another id. The old one keeps resolving here."""
    if own := units.own(store, old):
        if units.own(store, new):  # two own units are one on the server: both texts stay, one is served
            units.set_own_retired(store, old, True, new)
        else:
            store.execute("UPDATE units SET id = ? WHERE key = ?", (new, own.key))
            units.put(store, OWN_SHELF, [{**own.unit, "id": new}])
            store.execute("UPDATE history SET id = ? WHERE id = ?", (new, old))
        store.execute(f"UPDATE aliases SET id = ? WHERE id = ? AND shelf = {OWN_SHELF}", (new, old))
        units.add_aliases(store, OWN_SHELF, new, [old])
    store.execute("UPDATE operations SET unit_id = ? WHERE unit_id = ? AND +server = ?", (new, old, url))
    store.execute(
        "UPDATE operations SET body = replace(body, ?, ?) WHERE state = 'pending' AND server = ? "
        "AND kind IN ('supersede', 'flag')",
        (old, new, url),
    )
    store.execute("UPDATE OR REPLACE submissions SET unit_id = ? WHERE unit_id = ?", (new, old))
