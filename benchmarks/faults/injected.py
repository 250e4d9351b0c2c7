"""The faults. Each is a context: the thing is broken inside it, and repaired as an operator would after it."""

import resource
import signal
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

import redis

from benchmarks.faults.stack import Deployment, wait_until

Fault = Callable[[Deployment], AbstractContextManager[None]]


@contextmanager
def nothing(deployment: Deployment) -> Iterator[None]:
    yield


@contextmanager
def workers_killed_mid_job(deployment: Deployment) -> Iterator[None]:
    workers = [process for name, process in deployment.processes.items() if name.startswith("worker")]

    def signal_all(which: signal.Signals) -> None:
        for worker in workers:
            worker.running.send_signal(which)

    def caught_with_a_job() -> bool:
        signal_all(signal.SIGSTOP)
        if deployment.sql("SELECT 1 FROM review_nomination WHERE state = 'screening' AND attempts > 0"):
            return True
        signal_all(signal.SIGCONT)
        return False

    wait_until(caught_with_a_job)
    for worker in workers:
        worker.stop()
    yield
    for worker in workers:
        worker.start()


def stopped(name: str, how: signal.Signals = signal.SIGKILL) -> Fault:
    @contextmanager
    def fault(deployment: Deployment) -> Iterator[None]:
        deployment.processes[name].stop(how)
        yield
        deployment.processes[name].start()

    return fault


@contextmanager
def redis_flushed(deployment: Deployment) -> Iterator[None]:
    with redis.Redis.from_url(deployment.environment["REDIS_URL"]) as broker:
        broker.flushall()
    yield


@contextmanager
def redis_frozen(deployment: Deployment) -> Iterator[None]:
    deployment.processes["redis"].running.send_signal(signal.SIGSTOP)
    yield
    deployment.processes["redis"].running.send_signal(signal.SIGCONT)


@contextmanager
def no_room(process_id: int) -> Iterator[None]:
    """Every write to a file fails, as on a full disk. Linux only."""
    before = resource.prlimit(process_id, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    yield
    resource.prlimit(process_id, resource.RLIMIT_FSIZE, before)


def disk_full(deployment: Deployment) -> AbstractContextManager[None]:
    # A key's first use in a minute is recorded, and a query must work without that.
    deployment.sql("UPDATE accounts_apikey SET last_used_at = NULL")
    return no_room(deployment.processes["web 1"].running.pid)


PRODUCTION: dict[str, Fault] = {
    "none": nothing,
    "workers killed mid-job": workers_killed_mid_job,
    "a web process killed": stopped("web 1"),
    "Redis flushed": redis_flushed,
    "Redis stopped": stopped("redis"),
    "Redis frozen": redis_frozen,
    "PostgreSQL stopped, with crash recovery": stopped("postgres", signal.SIGQUIT),
}
EMBEDDED: dict[str, Fault] = {"none": nothing, "disk full": disk_full, "`kill -9`": stopped("web 1")}
