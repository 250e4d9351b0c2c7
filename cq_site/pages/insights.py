"""What a space's members got out of it. Every figure is a count that was recorded."""

from datetime import date, timedelta
from itertools import islice
from statistics import median
from typing import Any

from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.models import User
from accounts.views.common import member_page
from cq_site.pages.charts import bar_chart
from cq_site.pages.visitors import chosen_space
from knowledge import catalog
from knowledge.documents import listed
from knowledge.models import Space, Unit
from knowledge.spaces import spaces_of
from review.upkeep.staleness import stale_units

DAYS = 30
MONTHS = 12
LISTED = 5
DECISIONS_SAMPLED = 200
BACKLOG_COUNTED = 10_000


@member_page("GET", "HEAD")
def insights(request: HttpRequest, user: User) -> HttpResponse:
    spaces = [space for space in spaces_of(user) if not space.is_commons]
    space = chosen_space(request, spaces)
    live = Unit.objects.visible_to(user).filter(space=space, state=Unit.State.LIVE)
    context = {
        "spaces": spaces,
        "space": space,
        "days": DAYS,
        "total": catalog.count_under(space),
        "useful": listed(live.filter(confirmations__gt=1).order_by("-confirmations")[:LISTED]),
        "flagged": listed(live.filter(flag_count__gt=0).order_by("-flag_count")[:LISTED]),
        "stale": listed(Unit.objects.filter(pk__in=list(islice(stale_units(space), LISTED)))),
    }
    use, review = _use(space), _review(space)
    charts = [use["tips"], use["activity"], _growth(space), review["waits"]]
    return render(request, "pages/insights.html", {**context, **use, **review, "charts": charts})


def _use(space: Space) -> dict[str, Any]:
    days = [timezone.now().date() - timedelta(days=back) for back in reversed(range(DAYS))]
    usage = space.usage.filter(day__range=(days[0], days[-1]))
    totals = usage.values_list("day").annotate(Sum("shown"), Sum("confirmed"), clients=Count("pk"))
    by_day = dict.fromkeys(days, (0, 0, 0)) | {day: tuple(counts) for day, *counts in totals}
    return {
        "clients": usage.values("user", "client").distinct().count(),
        "shown": sum(counts[0] for counts in by_day.values()),
        "confirmed": sum(counts[1] for counts in by_day.values()),
        "tips": bar_chart("Tips shown, and confirmed", {f"{day:%d %b}": counts[:2] for day, counts in by_day.items()}),
        "activity": bar_chart("Active clients", {f"{day:%d %b}": counts[2:] for day, counts in by_day.items()}),
    }


def _growth(space: Space) -> dict[str, Any]:
    """Today's live units, by how many of them were there at each month's end."""
    added, today = catalog.counts(space, "month"), timezone.now()
    this_month = today.year * 12 + today.month - 1
    months = [date(month // 12, month % 12 + 1, 1) for month in range(this_month - MONTHS + 1, this_month + 1)]
    sizes = {
        f"{month:%b %Y}": [sum(count for name, count in added.items() if name <= f"{month:%Y-%m}")] for month in months
    }
    return bar_chart("Live units, by month", sizes)


def _review(space: Space) -> dict[str, Any]:
    decided = space.nominations.exclude(decided_at=None).order_by("-decided_at")[:DECISIONS_SAMPLED]
    waits = [end - start for start, end in decided.values_list("created_at", "decided_at") if end]
    hours = [wait / timedelta(hours=1) for wait in waits]
    spans = {"< 1 hour": (0, 1), "< 1 day": (1, 24), "< 1 week": (24, 168), "longer": (168, float("inf"))}
    backlog = space.nominations.waiting()[:BACKLOG_COUNTED].count()
    return {
        "backlog": f"{backlog:,}{'+' * (backlog == BACKLOG_COUNTED)}",
        "median_wait": _duration(median(hours)) if hours else "none yet",
        "waits": bar_chart(
            f"Time to decision, latest {len(hours)}",
            {name: [sum(start <= wait < end for wait in hours)] for name, (start, end) in spans.items()},
        ),
    }


def _duration(hours: float) -> str:
    return f"{hours * 60:.0f} min" if hours < 1 else f"{hours:.0f} h" if hours < 48 else f"{hours / 24:.0f} days"
