"""Telling a worker of a nomination. The row is the job, so a lost ring only delays it until the sweep."""

import logging
from contextlib import suppress
from functools import cache
from queue import Full, Queue
from threading import Thread

from celery import current_app

logger = logging.getLogger(__name__)

BACKLOG = 1000
_send_task = current_app.send_task  # bound now: the proxy would give another thread another app


def ring(nomination_id: int) -> None:
    """Returns at once, whatever the state of the broker."""
    with suppress(Full):
        _rings().put_nowait(nomination_id)


@cache
def _rings() -> Queue[int]:
    rings: Queue[int] = Queue(BACKLOG)
    Thread(target=_send_each, args=[rings], name="doorbell", daemon=True).start()
    return rings


def _send_each(rings: Queue[int]) -> None:
    while True:
        nomination_id = rings.get()
        try:
            _send_task("review.tasks.screen", [nomination_id], retry=False, ignore_result=True)
        except Exception as error:
            logger.warning("The broker is unreachable (%s); the sweep will screen.", type(error).__name__)
