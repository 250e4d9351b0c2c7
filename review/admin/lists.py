"""The queue, the cases, the decisions and the audit trail."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from cq_client.core.errors import CqError, InvalidInputError, UnknownUnitError
from knowledge.spaces import spaces_of
from review.admin.scope import PAGE_SIZE, Visit, numbers, reviewed_spaces, scoped
from review.entry.decisions import decide
from review.models import AuditEntry, Case, Decision
from review.trust.rulings import rule


def first_queue(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    spaces_of(request.user)  # makes the rows of those that hold nothing yet
    spaces = reviewed_spaces(request.user)
    busy = (space for space in spaces if space.nominations.waiting().exists())
    return queue(request, next(busy, spaces[0]).key)


@scoped
def queue(visit: Visit) -> HttpResponse:
    if visit.request.method == "POST":
        approved, reason = visit.given("action") == "approve", visit.given("reason")
        if not (approved or reason):
            raise InvalidInputError("reason", "say why, so that the contributors can do better")
        chosen = visit.space.nominations.filter(pk__in=_chosen(visit)).order_by("pk")
        _each(visit, chosen, lambda nomination: decide(visit.user, nomination, approved=approved, reason=reason))
        return redirect("admin:queue", visit.space.key)
    waiting = visit.space.nominations.waiting().select_related("revision", "unit", "nominator")
    return visit.render("queue", tab="queue", **visit.page(waiting))


@scoped
def cases(visit: Visit, kind: str) -> HttpResponse:
    if kind not in Case.Kind.values:
        raise Http404
    rows = visit.space.cases.filter(kind=kind)
    if visit.request.method == "POST":
        keep, reason = visit.given("action") == "keep", visit.given("reason")
        _each(visit, rows.filter(pk__in=_chosen(visit)), lambda case: rule(visit.user, case, keep=keep, reason=reason))
        return redirect("admin:cases", visit.space.key, kind)
    listed = rows.filter(is_open=True).select_related("unit__current")
    return visit.render("cases", tab=kind, kind=Case.Kind(kind), **visit.page(listed))


@scoped
def decided(visit: Visit) -> HttpResponse:
    latest = visit.space.nominations.exclude(decided_at=None).order_by("-decided_at")[: PAGE_SIZE * 2]
    decisions = Decision.objects.filter(nomination__in=list(latest.values_list("pk", flat=True)))
    rows = decisions.select_related("nomination__revision", "reviewer").order_by("-pk")[: PAGE_SIZE * 2]
    return visit.render("decided", tab="decided", rows=rows)


@scoped
def trail(visit: Visit) -> HttpResponse:
    if (uid := visit.request.GET.get("unit", "").strip()) and uid.isprintable():
        if not visit.space.units.filter(uid=uid).exists():
            raise UnknownUnitError(uid)
        return redirect("admin:unit", visit.space.key, uid)
    entries = AuditEntry.objects.filter(space=visit.space).select_related("actor", "person")
    return visit.render("trail", tab="trail", **visit.page(entries, newest_first=True))


def _chosen(visit: Visit) -> list[int]:
    if not (chosen := numbers(visit.request.POST.getlist("chosen"))):
        raise InvalidInputError("chosen", "tick at least one unit")
    return chosen[:PAGE_SIZE]


def _each(visit: Visit, rows: Iterable[Any], act: Callable[[Any], object]) -> None:
    """One refusal does not hold up the rest."""
    done = 0
    for row in rows:
        try:
            act(row)
            done += 1
        except CqError as error:
            messages.error(visit.request, str(error))
    messages.info(visit.request, f"Decided {done}.")
