"""The worker and the beat as threads of the web process, for a server with no Redis."""

from threading import Thread

from celery.beat import EmbeddedService
from celery.worker.worker import WorkController

from cq_site.celery import app


def start() -> None:
    """They end with the process. A job cut short keeps its row, which the next sweep finds."""
    worker = WorkController(app=app, pool_cls="solo", without_heartbeat=True, without_mingle=True, without_gossip=True)
    Thread(target=worker.start, name="worker", daemon=True).start()
    start_beat()


def start_beat() -> None:
    EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()
