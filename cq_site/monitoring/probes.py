"""/healthz, /readyz and /metrics. They bypass Django: probes come by address, in plain HTTP, and must not queue."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings
from django.db import Error, close_old_connections
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response

from accounts.refusals import UNAVAILABLE
from cq_site.monitoring import health, metrics

PATHS = ("/healthz", "/readyz", "/metrics")
Result = TypeVar("Result")


class Probes:
    def __init__(self, tally: metrics.Tally) -> None:
        self._tally = tally
        self._threads = ThreadPoolExecutor(2, "probes")
        self._check: asyncio.Future[dict[str, str]] | None = None

    async def answer(self, path: str, headers: Headers) -> Response:
        if path == "/healthz":
            return JSONResponse({"status": "ok"})
        return await (self._readiness() if path == "/readyz" else self._metrics(headers))

    async def save_counts(self) -> None:
        await self._with_database(self._tally.save)

    async def _readiness(self) -> Response:
        # Anyone may ask, so all who ask at once share one check.
        if self._check is None or self._check.done():
            self._check = self._with_database(health.readiness)
        report = await asyncio.shield(self._check)
        return JSONResponse(report, 503 if report["status"] == "unavailable" else 200)

    async def _metrics(self, headers: Headers) -> Response:
        given, expected = headers.get("authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
        if not (settings.METRICS_TOKEN and secrets.compare_digest(given.encode(), expected.encode())):
            detail = "This needs the server's CQ_METRICS_TOKEN, sent as `Authorization: Bearer TOKEN`"
            return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        await self.save_counts()
        try:
            return Response(await self._with_database(metrics.exposition), media_type=CONTENT_TYPE_LATEST)
        except Error:
            return JSONResponse(*UNAVAILABLE)

    def _with_database(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        def run() -> Result:
            try:
                return job()
            finally:
                close_old_connections()

        return asyncio.get_running_loop().run_in_executor(self._threads, run)
