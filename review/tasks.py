"""Celery's names for the jobs."""

from celery import shared_task

from knowledge.pruning import prune_sync_records
from review.entry.screening import screen_due, screen_nomination
from review.notices import send_notices
from review.trust.reputation import refresh_all_votes
from review.upkeep.staleness import list_stale_units

SWEEP_BATCH = 500


@shared_task
def screen(nomination_id: int) -> None:
    screen_nomination(nomination_id)


@shared_task
def sweep() -> None:
    screen_due(SWEEP_BATCH)


@shared_task
def notify() -> None:
    send_notices()


@shared_task
def tidy() -> None:
    refresh_all_votes()
    list_stale_units()
    prune_sync_records()
