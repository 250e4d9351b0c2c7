"""The reviewers' list of stale units. Age alone deletes nothing."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from cq_client.core.confidence import STALE_AFTER_DAYS, is_flagged_stale
from cq_client.core.units import timestamp
from knowledge.models import Space, Unit, Vote
from knowledge.spaces import lock_space
from review.models import Case

REST = timedelta(days=90)  # before a unit that a reviewer kept is listed again


def list_stale_units() -> None:
    for space in Space.objects.filter(owner=None):
        _list_in(space)


def stale_units(space: Space) -> Iterator[int]:
    """Row ids of the live units that agents are told may be stale: the flagged, then the longest unconfirmed."""
    cutoff = timezone.now() - timedelta(days=STALE_AFTER_DAYS)
    live = space.units.filter(state=Unit.State.LIVE)
    flagged = live.filter(flag_count__gt=0, flags__icontains=Vote.Reason.STALE).order_by("-flag_count")
    for pk, confirmed, flags in flagged.values_list("pk", "last_confirmed", "flags").iterator(100):
        if confirmed >= cutoff and is_flagged_stale(flags, timestamp(confirmed)):
            yield pk
    yield from (
        live.filter(last_confirmed__lt=cutoff).order_by("last_confirmed").values_list("pk", flat=True).iterator(100)
    )


@transaction.atomic
def _list_in(space: Space) -> None:
    lock_space(space.pk)
    stale, cases = set(stale_units(space)), space.cases.filter(kind=Case.Kind.STALE)
    listed = set(cases.filter(is_open=True).values_list("unit", flat=True))
    resting = set(cases.filter(closed_at__gt=timezone.now() - REST).values_list("unit", flat=True))
    cases.filter(is_open=True, unit__in=listed - stale).delete()
    new = sorted(stale - listed - resting)
    Case.objects.bulk_create([Case(space=space, unit_id=pk, kind=Case.Kind.STALE) for pk in new], batch_size=1000)
