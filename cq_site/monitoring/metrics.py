"""Prometheus metrics. All are read from the database, so any web process reports the whole deployment."""

import logging
import threading
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

from django.db import Error, connection, transaction
from django.db.models import Count, Min, Sum
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from cq_site.models import RequestCount
from cq_site.monitoring import health
from knowledge.models import FacetCount
from review.models import Nomination

BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
VERDICTS_COUNTED = 1000  # so that a scrape costs the same at any size

# Django's upsert can overwrite a count but not add to it; both databases share this syntax.
_ADD_TO_COUNT = """
    INSERT INTO cq_site_requestcount AS total (method, route, status, bucket, requests, seconds)
    VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (method, route, status, bucket)
    DO UPDATE SET requests = total.requests + excluded.requests, seconds = total.seconds + excluded.seconds
"""
Kind = tuple[str, str, int, int]
logger = logging.getLogger(__name__)


class Tally:
    """This process's requests since it last added them to the database."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._unsaved: dict[Kind, tuple[int, float]] = {}

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        self._add((method, route, status, bisect_left(BUCKETS, seconds)), 1, seconds)

    def save(self) -> None:
        with self._lock:
            counts, self._unsaved = self._unsaved, {}
        if not counts:
            return
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                # In one order, so that two processes cannot deadlock.
                cursor.executemany(_ADD_TO_COUNT, [(*kind, *counts[kind]) for kind in sorted(counts)])
        except Error as error:
            logger.warning("The request counts wait for the database: %s", error)
            for kind, (requests, seconds) in counts.items():
                self._add(kind, requests, seconds)

    def _add(self, kind: Kind, requests: int, seconds: float) -> None:
        with self._lock:
            earlier_requests, earlier_seconds = self._unsaved.get(kind, (0, 0.0))
            self._unsaved[kind] = (earlier_requests + requests, earlier_seconds + seconds)


def exposition() -> bytes:
    return generate_latest(_Deployment())


class _Deployment(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _requests()
        yield from _queues()
        yield _verdicts()
        units = FacetCount.objects.filter(kind="state", value="live").aggregate(total=Sum("count", default=0))
        yield GaugeMetricFamily("cq_live_units", "Units in use, in all spaces.", units["total"])
        yield GaugeMetricFamily("cq_broker_up", "Whether the broker answers.", health.broker_answers())


def _requests() -> Iterator[Metric]:
    statuses: Counter[tuple[str, str, str]] = Counter()
    speeds: defaultdict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * (len(BUCKETS) + 1))
    seconds: defaultdict[tuple[str, str], float] = defaultdict(float)
    for row in RequestCount.objects.order_by("route", "method", "status"):
        statuses[row.method, row.route, str(row.status)] += row.requests
        speeds[row.method, row.route][row.bucket] += row.requests
        seconds[row.method, row.route] += row.seconds
    total = CounterMetricFamily("cq_requests", "Requests answered.", labels=["method", "route", "status"])
    for labels, requests in statuses.items():
        total.add_metric(labels, requests)
    yield total
    latency = HistogramMetricFamily("cq_request_duration_seconds", "Request latency.", labels=["method", "route"])
    for kind, counts in speeds.items():
        buckets = zip((*map(str, BUCKETS), "+Inf"), accumulate(counts), strict=True)
        latency.add_metric(kind, list(buckets), seconds[kind])
    yield latency


def _queues() -> Iterator[Metric]:
    depth = GaugeMetricFamily("cq_queue_depth", "Nominations that await the guardrails or a person.", labels=["queue"])
    age = GaugeMetricFamily("cq_queue_oldest_age_seconds", "Age of the oldest of them.", labels=["queue"])
    for queue, state in (("screening", Nomination.State.SCREENING), ("review", Nomination.State.WAITING)):
        found = Nomination.objects.filter(state=state).aggregate(depth=Count("pk"), oldest=Min("created_at"))
        depth.add_metric([queue], found["depth"])
        age.add_metric([queue], (timezone.now() - found["oldest"]).total_seconds() if found["oldest"] else 0)
    yield depth
    yield age


def _verdicts() -> Metric:
    latest = Nomination.objects.order_by("-pk").only("screened", "findings")[:VERDICTS_COUNTED]
    found = Counter(
        "block" if each.is_blocked else "hold" if each.findings else "pass" for each in latest if each.screened
    )
    meaning = f"Verdicts on the latest {VERDICTS_COUNTED} nominations."
    verdicts = GaugeMetricFamily("cq_guardrail_verdicts", meaning, labels=["verdict"])
    for verdict in ("pass", "hold", "block"):
        verdicts.add_metric([verdict], found[verdict])
    return verdicts
