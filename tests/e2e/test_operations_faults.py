"""The fault benchmark in short. It starts a PostgreSQL and a Redis of its own, to break them."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import httpx2
import pytest

from benchmarks.faults import audit
from benchmarks.faults import command as faults
from benchmarks.faults.client import break_client
from benchmarks.faults.injected import EMBEDDED, PRODUCTION
from benchmarks.faults.stack import Deployment, postgres_programs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")


@pytest.fixture
def folder():
    """Not pytest's own, which the user that runs PostgreSQL may not be able to enter."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


def statuses(phase, kind):
    return {call.status for call in phase.of(kind)}


def readiness(deployment):
    reply = httpx2.get(f"{deployment.addresses[0]}/readyz", timeout=60)
    return reply.status_code, reply.json()["status"]


def assert_nothing_lost(deployment, agents):
    # Instead of waiting a minute for the leases of the jobs that were cut short.
    deployment.sql("UPDATE review_nomination SET leased_until = created_at RETURNING id")
    faults.wait_for_screening(deployment)
    violations = audit.violations(deployment, agents)
    assert violations == dict.fromkeys(violations, 0), [agent.errors for agent in agents]


@pytest.mark.skipif(not (postgres_programs() and shutil.which("redis-server")), reason="needs PostgreSQL and Redis")
def test_production_comes_back_by_itself_and_loses_nothing(folder):
    with Deployment(folder, production=True) as deployment:
        with faults.under_load(deployment, 4, 10) as agents:
            for name in ("none", "workers killed mid-job", "a web process killed"):
                faults.suffer(deployment, agents, PRODUCTION[name], 0.5)
            without_redis = faults.suffer(deployment, agents, PRODUCTION["Redis stopped"], 3)
            with PRODUCTION["Redis frozen"](deployment):
                assert readiness(deployment) == (200, "degraded")
            with PRODUCTION["PostgreSQL stopped, with crash recovery"](deployment):
                assert readiness(deployment) == (503, "unavailable")
                assert httpx2.get(f"{deployment.addresses[0]}/healthz").status_code == 200
            faults.suffer(deployment, agents, PRODUCTION["Redis flushed"], 0)
        assert statuses(without_redis, "query") == {200}
        assert statuses(without_redis, "proposal") <= {201}
        assert_nothing_lost(deployment, agents)
        assert all(audit.totals(deployment, agents).values())
    for name in ("web 1", "worker 1", "beat"):
        log = deployment.processes[name].log.read_text()
        assert "/signin/link/" not in log
        assert "The build fails" not in log
        assert all(json.loads(line) for line in log.splitlines() if not line.startswith(("cq is", "For a one-time")))


def test_the_embedded_server_outlasts_a_full_disk_and_a_kill(folder):
    with Deployment(folder, production=False) as deployment:
        with faults.under_load(deployment, 3, 10) as agents:
            _, disk_full, _ = (faults.suffer(deployment, agents, fault, 2) for fault in EMBEDDED.values())
        assert statuses(disk_full, "query") == {200}
        # A proposal in flight as the disk fills or empties is taken, and then must not be lost.
        assert statuses(disk_full, "proposal") <= {201, 503}
        assert_nothing_lost(deployment, agents)


def test_the_client_outlasts_a_full_disk_and_a_kill(folder):
    totals, violations = break_client(folder, rounds=4)
    assert all(totals.values())
    assert violations == dict.fromkeys(violations, 0)
