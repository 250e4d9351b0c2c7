"""Forgetting what only a client that has been away for over a year could still ask about."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from cq_client.core.protocol import REPLAY_DAYS
from knowledge.models import Epoch, Receipt

LONGEST_ABSENCE = timedelta(days=365)


def prune_sync_records() -> None:
    # A client can queue an operation again on the last of its REPLAY_DAYS, and then go away.
    _older_than(Receipt.objects.all(), timedelta(days=REPLAY_DAYS) + LONGEST_ABSENCE).delete()
    # The last of a space's old heads stays: it may have been the head until yesterday.
    old = _older_than(Epoch.objects.all(), LONGEST_ABSENCE)
    old.filter(Exists(old.filter(space=OuterRef("space"), counter__gt=OuterRef("counter")))).delete()


def _older_than(rows: QuerySet[Any], age: timedelta) -> QuerySet[Any]:
    """Ids rise with time, so this reads only the old rows, and needs no index of its own."""
    young = rows.filter(created_at__gte=timezone.now() - age).order_by("pk").values_list("pk", flat=True).first()
    return rows.filter(pk__lt=young) if young else rows.filter(created_at__lt=timezone.now() - age)
