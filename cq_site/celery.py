"""The Celery app: `celery -A cq_site worker`."""

from celery import Celery

app = Celery("cq")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
