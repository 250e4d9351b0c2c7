"""One unit in any state: its cases, its history, and what a reviewer can do to it."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from cq_client.core.errors import InvalidInputError
from cq_client.core.search.similar import find_similar
from knowledge.documents import document
from knowledge.models import Unit
from knowledge.search import space_index
from review.admin.marking import marked_fields, revealed_differences
from review.admin.nomination import TWINS
from review.admin.people import record_of
from review.admin.scope import PAGE_SIZE, Visit, numbers, scoped
from review.models import AuditEntry
from review.trust import rulings
from review.upkeep.merging import merge, unmerge
from review.upkeep.purging import may_purge, purge

_REVERSALS = {"restore": rulings.restore, "unmerge": unmerge, "reinstate": rulings.reinstate_flags}
_WITH_UPKEEP = (Unit.State.LIVE, Unit.State.MERGED, Unit.State.REMOVED, Unit.State.SUPERSEDED)


@scoped
def manage(visit: Visit, uid: str) -> HttpResponse:
    unit = get_object_or_404(visit.space.units.select_related("current", "author", "successor"), uid=uid)
    if visit.request.method == "POST":
        return _act(visit, unit)
    content = unit.revision.content
    cases = unit.cases.filter(is_open=True).select_related("nomination__revision").order_by("pk")
    entries = AuditEntry.objects.filter(space=visit.space, unit_uid=uid).select_related("actor", "person")
    index = space_index(visit.space, content["repository"])
    return visit.render(
        "unit",
        unit=unit,
        fields=marked_fields(content, []),
        cases=[
            (case, revealed_differences(case.nomination.revision.content, content) if case.nomination else [])
            for case in cases
        ],
        flags=unit.votes.exclude(reason="").select_related("voter").order_by("-has_standing", "-pk")[:PAGE_SIZE],
        has_upkeep=unit.state in _WITH_UPKEEP or (unit.state != Unit.State.PURGED and may_purge(visit.user, unit)),
        has_dismissals=unit.dismissals.exists(),
        nominations=unit.nominations.select_related("revision").order_by("-pk")[:PAGE_SIZE],
        twins=find_similar(index, document(unit), TWINS) if unit.state == Unit.State.LIVE else [],
        record=(contributor := unit.contributor) and record_of(contributor, visit.space),
        rows=entries.order_by("-pk")[:PAGE_SIZE],
    )


def _act(visit: Visit, unit: Unit) -> HttpResponse:
    action, reason = visit.given("action"), visit.given("reason")
    if target := visit.given("merge_into"):
        merge(visit.user, unit, target)
    elif case_ids := numbers([visit.given("case")]):
        case = get_object_or_404(unit.cases, pk=case_ids[0])
        rulings.rule(visit.user, case, keep=action == "keep", reason=reason, harmful=action == "harmful")
        return visit.done(f"The case on {unit} is closed.", "cases", case.kind)
    elif action in ("remove", "harmful"):
        rulings.remove(visit.user, unit, reason, harmful=action == "harmful")
    elif action in _REVERSALS:
        _REVERSALS[action](visit.user, unit)
    elif action == "purge":
        if visit.given("confirmation") != unit.uid:
            raise InvalidInputError("confirmation", "is not this unit's id, so nothing was purged")
        purge(visit.user, unit)
    else:
        raise InvalidInputError("action", "choose one")
    unit.refresh_from_db()
    return visit.done(f"Done. {unit} is {unit.get_state_display().lower()}.", "unit", unit.uid)
