"""Timing calls and processes, and the table that the results go in."""

import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))

# A child's peak memory starts from its parent's, so a small parent measures it.
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    median: float
    p95: float


@dataclass(frozen=True)
class Row:
    measure: str
    size: int
    ours: str
    peer: str = ""
    ratio: str = ""


@contextmanager
def timed(times: list[float]) -> Iterator[None]:
    """Append how many milliseconds the block took."""
    start = time.perf_counter()
    yield
    times.append((time.perf_counter() - start) * 1000)


def interleave(calls: Mapping[str, Callable[[int], object]], count: int) -> dict[str, Timing]:
    """Time each call on inputs 0 to `count` - 1 by turns, so that a busy moment slows them alike.

    Input `count` goes first, untimed, to load what a first call loads.
    """
    times: dict[str, list[float]] = {name: [] for name in calls}
    for call in calls.values():
        call(count)
    for number in range(count):
        for name, call in calls.items():
            start = time.perf_counter()
            call(number)
            times[name].append((time.perf_counter() - start) * 1000)
    return {
        name: Timing(statistics.median(each), statistics.quantiles(each, n=20, method="inclusive")[-1])
        for name, each in times.items()
    }


def clean_environment(**variables: object) -> dict[str, str]:
    """This process's environment without the user's own cq settings, so that no real store or server is touched."""
    # An installed package has its bytecode, so a clone gets to keep its own.
    dropped = ("CQ_", "DATABASE_URL", "REDIS_URL", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return kept | {name: str(value) for name, value in variables.items()}


def run(command: Sequence[object], environment: Mapping[str, str], stdin: str = "") -> str:
    done = subprocess.run([str(part) for part in command], env=environment, input=stdin, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed: {done.stderr}")
    return done.stdout.strip()


def run_measured(command: Sequence[object], environment: Mapping[str, str]) -> tuple[float, float]:
    """Seconds taken, and peak memory in MB."""
    start = time.perf_counter()
    peak = int(run([sys.executable, "-c", _PEAK_MEMORY, *command], environment))
    return time.perf_counter() - start, peak / 1e6 * (1 if sys.platform == "darwin" else 1024)


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2}f}"


def latency_row(measure: str, size: int, ours: Timing, peer: Timing | None = None) -> Row:
    def shown(timing: Timing) -> str:
        return f"{figure(timing.median)} / {figure(timing.p95)} ms"

    if peer is None:
        return Row(measure, size, shown(ours))
    ratios = f"{figure(peer.median / ours.median)}x / {figure(peer.p95 / ours.p95)}x"
    return Row(measure, size, shown(ours), shown(peer), ratios)


def markdown(rows: list[Row]) -> str:
    """Rows of one measure stand together, in the order that the measures first came."""
    measures = list(dict.fromkeys(row.measure for row in rows))
    lines = ["| measure (times are median / p95) | units | cq | upstream | cq is faster by |", "|---|--:|--:|--:|--:|"]
    for row in sorted(rows, key=lambda row: measures.index(row.measure)):
        lines.append(f"| {row.measure} | {row.size:,} | {row.ours} | {row.peer} | {row.ratio} |")
    return "\n".join(lines)
