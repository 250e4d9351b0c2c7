"""Break a deployment under load, and count what was lost. It starts its own PostgreSQL and Redis. Linux only."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults import audit, injected
from benchmarks.faults.client import break_client
from benchmarks.faults.injected import Fault
from benchmarks.faults.load import Agent, Call
from benchmarks.faults.stack import Deployment, wait_until

PARTS = ("production", "embedded", "client")


class Phase(NamedTuple):
    calls: list[Call]  # begun while the fault lasted
    seconds_to_recover: float

    def of(self, kind: str) -> list[Call]:
        return [call for call in self.calls if call.kind == kind]


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="benchmark faults", description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--agents", type=int, default=8)
    parser.add_argument("--rate", type=float, default=8, help="steps a second that each agent aims at")
    parser.add_argument("--seconds", type=float, default=10, help="how long each fault lasts")
    options, failed = parser.parse_args(argv), False
    for part in [options.only] if options.only else PARTS:
        print(f"\n## {part}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="cq-faults-") as folder:
            if part == "client":
                totals, violations = break_client(Path(folder), rounds=20)
            else:
                totals, violations = _break_server(Path(folder), part == "production", options)
        print("", _listed(totals), _listed(violations), sep="\n")
        failed |= any(violations.values())
    return int(failed)


@contextmanager
def under_load(deployment: Deployment, count: int, rate: float) -> Iterator[list[Agent]]:
    agents = [
        Agent(
            deployment.folder / f"agent {number}",
            deployment.addresses[number % len(deployment.addresses)],
            key,
            unit,
            rate,
        )
        for number, (key, unit) in enumerate(deployment.add_members(count))
    ]
    for agent in agents:
        agent.start()
    try:
        yield agents
    finally:
        for agent in agents:
            agent.finish()


def suffer(deployment: Deployment, agents: Sequence[Agent], fault: Fault, seconds: float) -> Phase:
    """Recovered means that every web process is ready, and that a proposal made after the repair was screened."""
    with fault(deployment):
        start = time.monotonic()
        time.sleep(seconds)
        end = time.monotonic()
    wait_until(deployment.is_ready)
    [(newest,)] = deployment.sql("SELECT coalesce(max(id), 0) FROM review_nomination")
    wait_until(lambda: audit.count(deployment, f"review_nomination WHERE id > {newest} AND state <> 'screening'"))
    calls = [call for agent in agents for call in agent.calls if start <= call.started < end]
    return Phase(calls, time.monotonic() - end)


def wait_for_screening(deployment: Deployment) -> None:
    """A job that was cut short waits for its lease to run out."""
    wait_until(lambda: not audit.count(deployment, "review_nomination WHERE state = 'screening'"))


def _break_server(folder: Path, production: bool, options: argparse.Namespace) -> tuple[dict[str, int], dict[str, int]]:
    faults = injected.PRODUCTION if production else injected.EMBEDDED
    print("| fault | steps a second | queries answered | proposals taken | proposal, median / slowest | recovery |")
    print("|---|--:|--:|--:|--:|--:|")
    with Deployment(folder, production=production) as deployment:
        with under_load(deployment, options.agents, options.rate) as agents:
            suffer(deployment, agents, injected.nothing, 3)  # loads what first requests load
            for name, fault in faults.items():
                print(_row(name, suffer(deployment, agents, fault, options.seconds), options.seconds), flush=True)
        wait_for_screening(deployment)
        for error in {error for agent in agents for error in agent.errors}:
            print(error)
        return audit.totals(deployment, agents), audit.violations(deployment, agents)


def _row(name: str, phase: Phase, seconds: float) -> str:
    def share(calls: list[Call]) -> str:
        return f"{sum(200 <= call.status < 300 for call in calls)} of {len(calls)}"

    times = [call.seconds * 1000 for call in phase.of("proposal")] or [0]
    cells = (
        name,
        f"{len(phase.calls) / seconds:.0f}",
        share(phase.of("query")),
        share(phase.of("proposal")),
        f"{statistics.median(times):,.0f} / {max(times):,.0f} ms",
        f"{phase.seconds_to_recover:.1f} s",
    )
    return f"| {' | '.join(cells)} |"


def _listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{name}: {count:,}" for name, count in counts.items())
