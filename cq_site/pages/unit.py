"""A unit's page."""

from itertools import pairwise
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from cq_client.core.search.similar import find_similar
from cq_site.pages.charts import bar_chart
from cq_site.pages.forms import FlagForm
from cq_site.pages.visitors import reader_page
from knowledge import evidence
from knowledge.differences import differences
from knowledge.documents import document, listed
from knowledge.models import Space, Unit
from knowledge.search import agent_index, find_unit
from knowledge.spaces import is_reviewer, may_nominate, spaces_of
from review.upkeep.editing import may_change
from review.upkeep.purging import may_purge

REVISIONS_SHOWN = 10
VOTES_SHOWN = 20
SIMILAR_SHOWN = 4


@reader_page("GET", "HEAD")
def unit_page(request: HttpRequest, user: User | None, unit_id: str) -> HttpResponse:
    row = find_unit(user, unit_id, served=False)
    if row.uid != unit_id:
        return redirect("unit", row.uid)
    unit, visible = document(row), Unit.objects.visible_to(user)
    context = {
        "unit": unit,
        "row": row,
        "chart": _confidence_chart(row),
        "history": _history(user, row),
        "replaced": listed(visible.filter(successor=row, state=Unit.State.SUPERSEDED)),
        "old_ids": row.aliases.all(),
        "commons_copy": visible.filter(uid=row.commons_copy).first(),
        "similar": find_similar(agent_index(user, unit["repository"]), unit, SIMILAR_SHOWN),
    }
    return render(request, "pages/unit.html", context | (_controls(user, row) if user else {}))


def _controls(user: User, unit: Unit) -> dict[str, Any]:
    live = unit.state == Unit.State.LIVE
    return {
        "outcome": unit.outcomes.filter(user=user).first(),
        "my_vote": evidence.counted_votes(unit).filter(voter=user).last(),
        "may_vote": live,
        "flag_form": FlagForm(),
        "may_change": may_change(user, unit),
        "may_purge": unit.state != Unit.State.PURGED and may_purge(user, unit),
        "may_nominate": live and may_nominate(user, unit.space) and not unit.revision.content["repository"],
        "mute_for": _organizations_reviewed_by(user) if unit.space.is_commons else (),
    }


def _organizations_reviewed_by(user: User) -> list[Space]:
    return [space for space in spaces_of(user) if space.organization_id and is_reviewer(user, space)]


def _confidence_chart(unit: Unit) -> dict[str, Any] | None:
    """Confidence after each of the latest votes. Voters are never named."""
    points = {
        f"{cast_at:%d %b} ({count})" if count else "start": [round(confidence, 2)]
        for count, cast_at, confidence in evidence.history(unit, VOTES_SHOWN)
    }
    return bar_chart("Confidence after each vote", points, top=1, span=290) if len(points) > 1 else None


def _history(user: User | None, unit: Unit) -> list[dict[str, Any]]:
    """The wordings that were served, and the user's own, newest first, each with what it changed."""
    published = Q(published_at__isnull=False) | Q(pk=unit.current_id)
    shown = unit.revisions.filter(published | Q(author=user) if user else published).select_related("author")
    revisions = list(shown.order_by("-number")[: REVISIONS_SHOWN + 1])
    changes = [differences(older.content, newer.content) for newer, older in pairwise(revisions)]
    return [
        {"revision": revision, "changes": changed, "author": _named(unit, revision.author)}
        for revision, changed in zip(revisions[:REVISIONS_SHOWN], [*changes, []], strict=False)
    ]


def _named(unit: Unit, author: User | None) -> User | None:
    return None if unit.space.is_commons or (author and author.is_stand_in) else author
