"""Celery's names for the jobs."""

from celery import shared_task

from review.screening import screen_due, screen_nomination

SWEEP_BATCH = 500


@shared_task
def screen(nomination_id: int) -> None:
    screen_nomination(nomination_id)


@shared_task
def sweep() -> None:
    screen_due(SWEEP_BATCH)
