"""Finding units: by id, and through the core's ranker."""

from collections.abc import Iterable
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from accounts.models import User
from accounts.prepared import prepared
from cq_client.core import types
from cq_client.core.errors import UnknownUnitError
from cq_client.core.index import Index
from cq_client.core.search import find
from cq_client.core.search.query import Match, Query
from knowledge.documents import COLUMNS, documents, for_readers
from knowledge.index import unit_index
from knowledge.models import Alias, PendingShelf, Space, Unit


def find_unit(user: User | None, unit_id: str, *, served: bool = True) -> Unit:
    """The unit that an id or an old id leads to. With `served` off, also a superseded one, or any of the user's own."""
    for lookup in (_with_id, _with_old_id) if unit_id.isprintable() else ():
        for unit in lookup(user, unit_id):
            if unit.state in Unit.SERVED or not served:
                return unit
    raise UnknownUnitError(unit_id)


def search(user: User | None, query: Query) -> list[Match]:
    return find.search(agent_index(user, query.repository), query)


def agent_index(user: User | None, repository: str = "") -> Index:
    """All that the user's agents are served, less what their organizations muted."""
    spaces = _visible_spaces(user)
    commons_muted = any(space["mutes_commons"] for space in spaces)
    shelves = [space["pk"] for space in spaces if not (commons_muted and space["key"] == Space.COMMONS)]
    shelves += [-space["pending_shelf"] for space in spaces if space["pending_shelf"]]
    muted = {unit_id for space in spaces for unit_id in space["muted"]}

    def load(keys: Iterable[int]) -> dict[int, types.Unit]:
        return {row["pk"]: for_readers(row) for row in _served_rows(user, list(keys)) if row["uid"] not in muted}

    return unit_index().view(shelves, load, repository)


def space_index(space: Space, repository: str = "") -> Index:
    """The live units of one space, for a caller who has checked that the user may see it."""
    live = space.units.filter(state=Unit.State.LIVE)
    return unit_index().view([space.pk], lambda keys: documents(live.filter(pk__in=keys)), repository)


@prepared
def _visible_spaces(user: User | None) -> QuerySet[Space, Any]:
    own = PendingShelf.objects.filter(space=OuterRef("pk"), author=user.pk if user else None).values("pk")
    return Space.objects.visible_to(user).values("pk", "key", "mutes_commons", "muted", pending_shelf=Subquery(own))


def _findable(user: User | None) -> QuerySet[Unit]:
    return Unit.objects.visible_to(user).exclude(state=Unit.State.MERGED).select_related("space", "current")


@prepared
def _with_id(user: User | None, unit_id: str) -> QuerySet[Unit]:
    return _findable(user).filter(uid=unit_id)


@prepared
def _with_old_id(user: User | None, unit_id: str) -> QuerySet[Unit]:
    return _findable(user).filter(pk__in=Alias.objects.filter(old_id=unit_id).values("unit")).order_by("pk")


@prepared
def _served_rows(user: User | None, keys: list[int]) -> QuerySet[Unit, dict[str, Any]]:
    rows: QuerySet[Unit, dict[str, Any]] = Unit.objects.visible_to(user).served().filter(pk__in=keys).values(*COLUMNS)
    return rows
