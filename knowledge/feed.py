"""The change feed: each space's units in the order of their last change, with tombstones."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from django.db.models import FilteredRelation, Q, QuerySet

from accounts.models import User
from accounts.prepared import prepared
from cq_client.core import protocol
from knowledge.documents import COLUMNS, for_readers
from knowledge.models import Alias, Epoch, Space, Unit
from knowledge.spaces import may_nominate, visible_spaces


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
    for space in visible_spaces(user):
        cursor = cursors.get(space.key, Cursor())
        if (cursor.head, cursor.epoch) in ((0, ""), (space.counter, space.epoch)):
            continue
        if cursor.epoch not in _name_of_head(space, cursor.head):
            return False
    return True


@prepared
def _name_of_head(space: Space, counter: int) -> QuerySet[Epoch, str]:
    return Epoch.objects.filter(space=space.pk, counter=counter).values_list("name", flat=True)


def read_page(user: User | None, cursors: dict[str, Cursor], limit: int) -> Page:
    """Up to `limit` changes past the cursors. The commons comes last, so a first sync is useful soonest."""
    page = Page([], [])
    for space in visible_spaces(user):
        position = cursors.get(space.key, Cursor()).position
        if limit and position < space.counter:
            # Later changes wait for the next page: they may lie beyond one that has not committed yet.
            window = space.units.filter(sequence__gt=position, sequence__lte=space.counter).order_by("sequence")
            rows = list(_with_news(window, user)[:limit])
            page.changes.extend(_changes(space, rows))
            position = rows[-1]["sequence"] if len(rows) == limit else space.counter
            limit -= len(rows)
        page.spaces.append(_state(user, space, position))
    return page


def _with_news(units: QuerySet[Unit], user: User | None) -> QuerySet[Unit, dict[str, Any]]:
    """Each unit's row, with what the user was last told about it."""
    news = FilteredRelation("outcomes", condition=Q(outcomes__user=user.pk if user else 0))
    columns = (*COLUMNS, "sequence", "state", "published_at", "news__fate", "news__reason")
    rows: QuerySet[Unit, dict[str, Any]] = units.annotate(news=news).values(*columns)
    return rows


def _changes(space: Space, rows: list[dict[str, Any]]) -> Iterator[protocol.Change]:
    aliases = defaultdict(list)
    for alias in Alias.objects.filter(unit__in=[row["pk"] for row in rows]):
        aliases[alias.unit_id].append(alias.old_id)
    for row in rows:
        is_live = row["state"] == Unit.State.LIVE
        if not (is_live or row["published_at"] or row["news__fate"]):
            continue  # someone else's proposal: not even its id is shown
        change: protocol.Change = {"space": space.key, "id": row["uid"], "unit": for_readers(row) if is_live else None}
        if is_live and row["pk"] in aliases:
            change["aliases"] = aliases[row["pk"]]
        if row["successor__uid"]:
            change["superseded_by"] = row["successor__uid"]
        if row["state"] == Unit.State.PURGED:
            change["purged"] = True
        if row["news__fate"]:
            change["outcome"] = {"fate": row["news__fate"], "reason": row["news__reason"]}
        yield change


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
