"""The sync protocol: one request, `POST {api}/sync`, carries the outbox up and the feed down.

The server applies the operations in order, then reads the feed, so the cursors in a reply cover every operation that
it acknowledges. A cursor that the server's history does not hold (it was restored from a backup), or an `identity`
that is not the caller's, applies nothing and is answered with `reset`. The client then drops that server's cache and,
if the identity is unchanged, sends its operations of the last `REPLAY_DAYS` again: their keys make that safe.

Refusals of the whole request are `{"detail": TEXT, "code": CODE}`: 401 `invalid_key` or `user_removed` (purge the
cache), 413 (send less at once), 426 (upgrade the client), 429 (wait for `Retry-After`). A server with an open commons
also answers without a key, with that space alone.
"""

from typing import Literal, NotRequired, TypedDict

from cq_client.core.types import Content, FlagReason, Unit

PROTOCOL = 1
PROTOCOL_HEADER = "Cq-Protocol"
MAX_OPERATIONS = 100
MAX_CHANGES = 1000
MAX_REQUEST_BYTES = 2_500_000
REPLAY_DAYS = 365  # an operation applied longer ago is never sent again, so the server may forget its key

OperationKind = Literal["propose", "revise", "withdraw", "supersede", "confirm", "flag", "nominate", "usage"]
Fate = Literal["waiting", "approved", "rejected", "removed"]


class Operation(TypedDict):
    key: str  # idempotency key, at most 64 characters
    kind: OperationKind
    unit_id: NotRequired[str]  # all but usage; for propose, the id that the client made
    content: NotRequired[Content]  # propose, revise; nominate, when the unit lives elsewhere than on this server
    signature: NotRequired[str]  # with content: armored, detached, over `canonical_json(content)`
    version: NotRequired[int]  # confirm, flag: the revision voted on
    error: NotRequired[str]  # confirm: a further error that the unit cured
    reason: NotRequired[FlagReason]  # flag
    detail: NotRequired[str]  # flag
    duplicate_of: NotRequired[str]  # flag
    successor_id: NotRequired[str]  # supersede
    client: NotRequired[str]  # usage: a random name for this store
    days: NotRequired[dict[str, dict[str, int]]]  # usage: {"2027-01-05": {"shown": 3, "confirmed": 1}}, as totals


class Result(TypedDict):
    key: str
    status: Literal["applied", "refused", "later"]  # later: over a rate limit, as are all after it
    unit_id: NotRequired[str]  # the id to use from now on; for nominate, the id of the commons copy
    message: NotRequired[str]  # why it was refused or must wait
    retry_after: NotRequired[int]


class SyncRequest(TypedDict):
    identity: NotRequired[str]  # from an earlier reply; absent on first contact
    cursors: dict[str, str]  # by space id, opaque; a space left out starts from zero
    operations: list[Operation]
    limit: int  # changes wanted, 0 to MAX_CHANGES


class Outcome(TypedDict):
    """What became of the caller's latest proposal, edit or nomination of a unit."""

    fate: Fate
    reason: str


class Change(TypedDict):
    space: str
    id: str
    unit: Unit | None  # None: not served (removed, superseded, merged, or the caller's own that is not approved)
    aliases: NotRequired[list[str]]  # old ids that lead to this unit
    superseded_by: NotRequired[str]
    purged: NotRequired[bool]  # the text must go from every copy, the author's own included
    outcome: NotRequired[Outcome]  # only for the person who sent it in


class SpaceState(TypedDict):
    id: str  # "commons", "org:SLUG" or "user:NAME"
    name: str
    cursor: str
    remaining: int  # about how many changes are still to come
    requires_signatures: bool
    may_nominate: bool  # the caller may offer this space's units to a commons
    mutes_commons: bool  # an organization's wish; it holds for the commons of every server that the client follows
    muted: list[str]  # ids of commons units that the organization muted


class SyncReply(TypedDict):
    identity: str  # the user and the credential's space; "" without a key
    user: str
    home: str  # id of the space where this credential's proposals go
    reset: bool
    results: list[Result]
    spaces: list[SpaceState]  # all that the caller may see; a cached space that is missing here is purged
    changes: list[Change]
    more: bool
