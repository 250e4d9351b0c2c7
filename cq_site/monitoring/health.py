"""What the server needs, and whether it has it."""

import shutil
from contextlib import closing
from datetime import timedelta

import redis
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from redis.backoff import NoBackoff
from redis.retry import Retry

from review.models import Nomination

_LATE = timedelta(minutes=2)
_LEAST_FREE_BYTES = 1 << 20


def readiness() -> dict[str, str]:
    """Only the database decides. Without the rest, queries still work, so the process should stay in service."""
    late = Nomination.objects.filter(state=Nomination.State.SCREENING, leased_until__lt=timezone.now() - _LATE)
    try:
        checks = {"database": "ok", "jobs": "late; is a worker running, and a beat?" if late.exists() else "ok"}
    except Error:
        return {"status": "unavailable", "database": "unavailable"}
    checks["broker"] = "ok" if broker_answers() else "unavailable; queries and proposals work, screening waits"
    if connection.vendor == "sqlite":
        is_full = shutil.disk_usage(settings.DATA_DIR).free < _LEAST_FREE_BYTES
        checks["disk"] = "full; queries work, writes are refused" if is_full else "ok"
    return {"status": "ok" if set(checks.values()) == {"ok"} else "degraded"} | checks


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    once = Retry(NoBackoff(), 0)
    with closing(redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, retry=once)) as broker:
        try:
            return bool(broker.ping())
        except redis.RedisError:
            return False
