"""Sending stored units on: own ones to the team, and any to a commons. All run in the caller's transaction."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cq_client.core.errors import ConflictError, CqError, InvalidInputError, NotAllowedError
from cq_client.core.intake import prepare
from cq_client.core.types import Content
from cq_client.core.units import content_of
from cq_client.settings import Server, Settings, normalise_url
from cq_client.store import authoring, outbox, servers, units
from cq_client.store.database import Store
from cq_client.store.reading import OWN_SHELF, SERVED
from cq_client.store.units import Row


class Shared(NamedTuple):
    queued: list[str]
    skipped: dict[str, str]  # why, by id


class Nomination(NamedTuple):
    unit_id: str
    server: Server
    content: Content  # exactly what becomes public
    held_there: bool  # the server has the unit, so the text need not travel


def never_sent(store: Store) -> Iterator[Row]:
    return units.select(
        store, f"shelf = {OWN_SHELF} AND {SERVED} AND id NOT IN (SELECT unit_id FROM submissions WHERE NOT to_commons)"
    )


def share(store: Store, server: Server, rows: Iterable[Row]) -> Shared:
    shared = Shared([], {})
    for row in rows:
        if reason := _why_not(store, server, row):
            shared.skipped[row.unit["id"]] = reason
        else:
            authoring.send(store, server, row.unit)
            shared.queued.append(row.unit["id"])
    return shared


def _why_not(store: Store, server: Server, row: Row) -> str:
    if row.server:
        return f"is on {row.server} already"
    if row.retired:
        return "was withdrawn, superseded or removed"
    sent = outbox.proposal_of(store, row.unit["id"])
    if sent and sent.fate != "refused" and _was_sent_as(store, server, row.unit["id"]):
        advice = "; edit it to have it reviewed again" if sent.fate == "rejected" else ""
        return f"was shared already, and is {sent.fate}{advice}"
    try:
        prepare(row.unit)
    except InvalidInputError as error:
        return f"breaks a limit ({error}); shorten it with `cq edit`"
    return ""


def _was_sent_as(store: Store, server: Server, unit_id: str) -> bool:
    """Whether the unit went to this server under today's key, or under another of the same user and space."""
    state, credential = servers.state(store, server.url), servers.credential_of(server)
    return bool(
        store.value(
            "SELECT 1 FROM operations WHERE unit_id = ? AND +server = ? AND kind = 'propose' AND +state != 'refused' "
            "AND iif(identity = '', credential IN (?, ''), identity = ?)",
            unit_id,
            server.url,
            credential,
            state.identity,
        )
    )


def plan_nomination(store: Store, settings: Settings, row: Row, to: str = "") -> Nomination:
    unit = row.unit
    server = _commons_server(settings, to)
    row.require_in_use()
    if unit["tier"] == "public":
        raise ConflictError(f"unit_id: {unit['id']} is public already")
    if unit["repository"]:
        raise InvalidInputError("repository", "a unit that is limited to one repository cannot go to the commons")
    source = authoring.server_of(store, row)
    if source == server.url:
        served = units.cached(store, source, unit["id"]) or row  # not an edit that still awaits review
        return Nomination(unit["id"], server, content_of(served.unit), held_there=True)
    # The other server cannot know the organization's rule, so it is applied here.
    space = (units.cached(store, source, unit["id"]) or row).unit["space"]
    space = servers.state(store, source).home if space == "local" else space
    if store.value("SELECT NOT may_nominate FROM shelves WHERE server = ? AND space = ?", source, space):
        raise NotAllowedError("Your organization does not let you nominate its units; ask one of its reviewers.")
    return Nomination(unit["id"], server, prepare(unit).content, held_there=False)


def nominate(store: Store, plan: Nomination) -> str:
    outbox.submit(store, plan.server.url, plan.unit_id, to_commons=True)
    return outbox.enqueue(store, plan.server, "nominate", plan.unit_id, content=not plan.held_there and plan.content)


def _commons_server(settings: Settings, to: str) -> Server:
    if to:
        server = settings.server_at(normalise_url(to))
        if server not in settings.servers:
            raise InvalidInputError("to", f"is not followed; first run `cq follow {server.url} --api-key KEY`")
        return server
    writable = [server for server in settings.followed if server.key] or settings.servers[:1]
    if not writable:
        raise CqError("No server is set: run `cq login URL`, or follow a commons with `cq follow URL`.")
    if len(writable) > 1:
        raise InvalidInputError("to", f"choose one of {', '.join(server.url for server in writable)}")
    return writable[0]
