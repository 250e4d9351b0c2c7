"""The Celery app: `celery -A cq_site worker`."""

from celery import Celery, signals


@signals.setup_logging.connect
def _keep_our_logging(**details: object) -> None:
    """With a receiver here, Celery leaves the loggers as the settings made them."""


app = Celery("cq")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
