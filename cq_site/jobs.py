"""The worker and the beat, as threads of the web process or as processes of their own."""

import os
from threading import Thread, Timer

from celery import signals
from celery.beat import EmbeddedService, Service
from celery.worker.worker import WorkController
from django.conf import settings
from django.db import connection

from cq_client.core.errors import CqError
from cq_site.celery import app
from cq_site.monitoring import logs

_STOP_SECONDS = 5  # Docker kills after 10


def start() -> None:
    """As threads, for a server with no Redis. A job cut short keeps its row, which the next sweep finds."""
    worker = WorkController(app=app, pool_cls="solo", without_heartbeat=True, without_mingle=True, without_gossip=True)
    Thread(target=worker.start, name="worker", daemon=True).start()
    _start_beat_thread()


def run_worker(*, with_beat: bool) -> None:
    """One job at a time in one process: to do more, start more of these."""
    _become_job_process()
    signals.worker_shutting_down.connect(_stop_soon)
    if with_beat:
        _start_beat_thread()
    app.worker_main(["--quiet", "worker", "--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"])


def run_beat() -> None:
    _become_job_process()
    Service(app, scheduler_cls=app.conf.beat_scheduler).start()


def _stop_soon(**details: object) -> None:
    """Celery waits without limit for the job at hand and for the broker. Neither holds anything that would be lost."""
    deadline = Timer(_STOP_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()


def _start_beat_thread() -> None:
    EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()  # type: ignore[union-attr]


def _become_job_process() -> None:
    if not settings.REDIS_URL:
        raise CqError("REDIS_URL is not set. Without it, `cq-server serve` runs the jobs itself.")
    connection.close()
    logs.capture_crashes()
