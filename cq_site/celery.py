"""The Celery app: `celery -A cq_site worker`."""

import time
from typing import Any

from celery import Celery, signals

_PAUSE_SECONDS = 5


class Jobs(Celery):
    """After a failed send, the next ones fail at once for a while. A silent broker would cost each its timeout."""

    _paused_until = 0.0

    def send_task(self, *arguments: Any, **options: Any) -> Any:
        if time.monotonic() < self._paused_until:
            raise ConnectionError("The broker failed a moment ago.")
        try:
            return super().send_task(*arguments, **options)
        except Exception:
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            raise


@signals.setup_logging.connect
def _keep_our_logging(**details: object) -> None:
    """With a receiver here, Celery leaves the loggers as the settings made them."""


app = Jobs("cq")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
