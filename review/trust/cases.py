"""Opening and closing cases."""

from django.utils import timezone

from knowledge.models import Unit
from review.models import Case, Nomination


def open_case(unit: Unit, kind: Case.Kind) -> bool:
    """Whether the locked unit had none of that kind."""
    return Case.objects.get_or_create(space_id=unit.space_id, unit=unit, kind=kind, is_open=True)[1]


def close_cases(unit: Unit, *kinds: Case.Kind, nomination: Nomination | None = None) -> None:
    cases = unit.cases.filter(is_open=True, kind__in=kinds or Case.Kind.values)
    (cases.filter(nomination=nomination) if nomination else cases).update(is_open=False, closed_at=timezone.now())
