"""The reviewers' list of stale units. Age alone deletes nothing."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from cq_client.core.confidence import STALE_AFTER_DAYS
from knowledge.models import Space, Unit, Vote
from knowledge.spaces import lock_space
from review.models import Case

REST = timedelta(days=90)  # before a unit that a reviewer kept is listed again


def list_stale_units() -> None:
    for space in Space.objects.filter(owner=None):
        _list_in(space)


@transaction.atomic
def _list_in(space: Space) -> None:
    lock_space(space.pk)
    now = timezone.now()
    flagged = Vote.objects.filter(
        unit__space=space,
        reason=Vote.Reason.STALE,
        has_standing=True,
        ruling="",
        cast_at__gte=F("unit__last_confirmed"),
        revision__action_hash=F("unit__current__action_hash"),
    )
    unconfirmed = Q(last_confirmed__lt=now - timedelta(days=STALE_AFTER_DAYS))
    stale = space.units.filter(unconfirmed | Q(pk__in=flagged.values("unit")), state=Unit.State.LIVE)
    cases = space.cases.filter(kind=Case.Kind.STALE)
    cases.filter(is_open=True).exclude(unit__in=stale).delete()
    listed = cases.filter(Q(is_open=True) | Q(closed_at__gt=now - REST)).values("unit")
    new = stale.exclude(pk__in=listed).values_list("pk", flat=True)
    Case.objects.bulk_create([Case(space=space, unit_id=pk, kind=Case.Kind.STALE) for pk in new], batch_size=1000)
