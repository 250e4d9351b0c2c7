"""Opening and closing cases."""

from django.db.models import QuerySet
from django.utils import timezone

from accounts.prepared import prepared
from knowledge.models import Unit
from review.models import Case, Nomination


def open_case(unit: Unit, kind: Case.Kind) -> bool:
    """Whether the locked unit had none of that kind."""
    if kind in _open_kinds(unit):
        return False
    Case.objects.create(space_id=unit.space_id, unit=unit, kind=kind)
    return True


def close_cases(unit: Unit, *kinds: Case.Kind, nomination: Nomination | None = None) -> None:
    cases = unit.cases.filter(is_open=True, kind__in=kinds or Case.Kind.values)
    (cases.filter(nomination=nomination) if nomination else cases).update(is_open=False, closed_at=timezone.now())


@prepared
def _open_kinds(unit: Unit) -> QuerySet[Case, str]:
    return Case.objects.filter(unit=unit.pk, is_open=True).values_list("kind", flat=True)
