"""What agents cost a deployment in CPU time. It starts its own PostgreSQL and Redis. Linux only."""

import argparse
import os
import random
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import corpus
from benchmarks.faults.command import wait_for_screening
from benchmarks.faults.load import proposal
from benchmarks.faults.stack import METRICS_TOKEN, Deployment
from benchmarks.timing import SCRIPTS, clean_environment, figure, run, run_measured
from cq_client.core.protocol import MAX_CHANGES

CQ_SERVER = SCRIPTS / "cq-server"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="benchmark capacity", description=__doc__)
    parser.add_argument("--units", type=int, default=20_000)
    size = parser.parse_args(argv).units
    with tempfile.TemporaryDirectory(prefix="cq-capacity-") as name, Deployment(Path(name), production=True) as ours:
        [[key, _]] = ours.add_members(1)
        run([CQ_SERVER, "import", corpus.corpus_file(ours.folder, size), "--org=team", "--approve"], ours.environment)
        headers = {"Authorization": f"Bearer {key}"}
        with httpx2.Client(base_url=ours.addresses[0], headers=headers, timeout=60, trust_env=False) as http:
            _print_costs(ours, http, size)
        _print_sizes(ours, size)


def _print_costs(deployment: Deployment, http: httpx2.Client, size: int) -> None:
    def post(path: str, body: object) -> Any:
        return http.post(f"/api/v1/{path}", json=body).raise_for_status().json()

    def sync(kind: str = "", **fields: object) -> None:
        operations = [{"key": f"{rng.getrandbits(64)}", "kind": kind, **fields}] if kind else []
        reply = post("sync", {"cursors": cursors, "operations": operations})
        assert all(result["status"] == "applied" for result in reply["results"]), reply["results"]
        cursors.update({space["id"]: space["cursor"] for space in reply["spaces"]})

    rng, cursors = random.Random(0), dict[str, str]()
    for _ in range(size // MAX_CHANGES + 2):
        sync()
    first_page = post("sync", {})["changes"]
    unit_ids, errors = cycle(change["id"] for change in first_page), cycle(corpus.error_queries(300, size))
    print("| CPU time in ms | web | worker | PostgreSQL | reply |\n|---|--:|--:|--:|--:|")
    replies: list[httpx2.Response] = []
    http.event_hooks["response"] = [replies.append]
    steps: dict[str, tuple[int, Callable[[], object]]] = {
        "a sync with no news": (500, sync),
        f"a sync with {len(first_page):,} changes": (20, lambda: post("sync", {})),
        "a search by raw error": (300, lambda: post("knowledge/search", {"text": next(errors)})),
        "a vote": (200, lambda: sync("confirm", unit_id=next(unit_ids))),
        "a proposal, screened and published": (200, lambda: sync("propose", content=proposal(rng))),
        "a scrape of /metrics": (
            20,
            lambda: http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}),
        ),
    }
    for name, (count, step) in steps.items():
        step()
        before = _cpu_seconds(deployment)
        for _ in range(count):
            step()
        after = _cpu_seconds(deployment)
        if "proposal" in name:
            wait_for_screening(deployment)
            after = _cpu_seconds(deployment)
        costs = " | ".join(figure((after[kind] - before[kind]) * 1000 / count) for kind in after)
        print(f"| {name} | {costs} | {figure(replies[-1].num_bytes_downloaded / 1000)} kB |", flush=True)


def _cpu_seconds(deployment: Deployment) -> dict[str, float]:
    def with_children(process_id: int) -> float:
        try:
            ticks = sum(map(int, Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[11:15]))
            children = Path(f"/proc/{process_id}/task/{process_id}/children").read_text().split()
        except OSError:  # it has just ended
            return 0
        return ticks / os.sysconf("SC_CLK_TCK") + sum(with_children(int(child)) for child in children)

    processes = deployment.processes.items()
    return {
        kind: sum(with_children(process.running.pid) for name, process in processes if name.startswith(kind))
        for kind in ("web 1", "worker", "postgres")
    }


def _print_sizes(deployment: Deployment, size: int) -> None:
    print()
    for name in ("web 1", "worker 1", "beat"):
        pages = int(Path(f"/proc/{deployment.processes[name].running.pid}/statm").read_text().split()[1])
        print(f"{name}: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB of memory")
    [(stored,)] = deployment.sql("SELECT pg_database_size(current_database())")
    print(f"PostgreSQL: {figure(stored / size / 1000)} kB of disk a unit")
    backup = deployment.folder / "backup.gz"
    seconds, megabytes = run_measured([CQ_SERVER, "backup", backup], deployment.environment)
    print(
        f"backup: {figure(seconds)} s, {megabytes:.0f} MB of memory, {figure(backup.stat().st_size / 1e6)} MB of file"
    )
    embedded = clean_environment(CQ_DATA_DIR=deployment.folder / "restored")
    seconds, megabytes = run_measured([CQ_SERVER, "restore", backup], embedded)
    print(f"restore, embedded: {figure(seconds)} s, {megabytes:.0f} MB of memory")
