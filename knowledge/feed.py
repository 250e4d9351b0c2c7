"""The change feed: each space's units in the order of their last change, with tombstones."""

from collections import defaultdict
from typing import NamedTuple, Self, cast

from accounts.models import User
from cq_client.core import protocol
from knowledge.documents import documents
from knowledge.models import Alias, Epoch, Outcome, Space, Unit
from knowledge.spaces import may_nominate


class Cursor(NamedTuple):
    """How far a client has read, and the head that it last heard of."""

    position: int = 0
    head: int = 0
    epoch: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        position, head, epoch = text.split(".")
        return cls(int(position), int(head), epoch)

    def __str__(self) -> str:
        return f"{self.position}.{self.head}.{self.epoch}"


class Page(NamedTuple):
    spaces: list[protocol.SpaceState]
    changes: list[protocol.Change]


def knows_history(user: User | None, cursors: dict[str, Cursor]) -> bool:
    """False if a cursor comes from a history that this database does not hold."""
    for space in Space.objects.visible_to(user):
        cursor = cursors.get(space.key, Cursor())
        if (cursor.head, cursor.epoch) in ((0, ""), (space.counter, space.epoch)):
            continue
        if not Epoch.objects.filter(space=space, counter=cursor.head, name=cursor.epoch).exists():
            return False
    return True


def read_page(user: User | None, cursors: dict[str, Cursor], limit: int) -> Page:
    """Up to `limit` changes past the cursors. The commons comes last, so a first sync is useful soonest."""
    page = Page([], [])
    for space in Space.objects.visible_to(user).order_by("-key"):
        position = cursors.get(space.key, Cursor()).position
        if limit and position < space.counter:
            # Later changes wait for the next page: they may lie beyond one that has not committed yet.
            window = space.units.filter(sequence__gt=position, sequence__lte=space.counter).order_by("sequence")
            rows = [_Row(*row) for row in window.values_list(*_Row._fields)[:limit]]
            page.changes.extend(_changes(user, space, rows))
            position = rows[-1].sequence if len(rows) == limit else space.counter
            limit -= len(rows)
        page.spaces.append(_state(user, space, position))
    return page


class _Row(NamedTuple):
    pk: int
    uid: str
    sequence: int
    state: str
    published_at: object
    successor__uid: str | None


def _changes(user: User | None, space: Space, rows: list[_Row]) -> list[protocol.Change]:
    keys = [row.pk for row in rows]
    live = documents(Unit.objects.visible_to(user).filter(state=Unit.State.LIVE, pk__in=keys))
    outcomes = {outcome.unit_id: outcome for outcome in Outcome.objects.filter(user=user, unit__in=keys)}
    aliases = defaultdict(list)
    for key, old_id in Alias.objects.filter(unit__in=keys).values_list("unit", "old_id"):
        aliases[key].append(old_id)
    changes = []
    for row in rows:
        if not (row.pk in live or row.published_at or row.pk in outcomes):
            continue  # someone else's proposal: not even its id is shown
        change: protocol.Change = {"space": space.key, "id": row.uid, "unit": live.get(row.pk)}
        if row.pk in live and row.pk in aliases:
            change["aliases"] = aliases[row.pk]
        if row.successor__uid:
            change["superseded_by"] = row.successor__uid
        if row.state == Unit.State.PURGED:
            change["purged"] = True
        if outcome := outcomes.get(row.pk):
            change["outcome"] = {"fate": cast(protocol.Fate, outcome.fate), "reason": outcome.reason}
        changes.append(change)
    return changes


def _state(user: User | None, space: Space, position: int) -> protocol.SpaceState:
    return {
        "id": space.key,
        "name": str(space),
        "cursor": str(Cursor(position, space.counter, space.epoch)),
        "remaining": max(0, space.counter - position),
        "requires_signatures": space.requires_signatures,
        "may_nominate": user is not None and may_nominate(user, space),
        "mutes_commons": space.mutes_commons,
        "muted": space.muted,
    }
