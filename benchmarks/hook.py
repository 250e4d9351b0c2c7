"""Times whole `cq hook` processes against a bare interpreter, interleaved so that both meet the same load."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from benchmarks.corpus import corpus_file, error_queries

BARE = "python -c pass"
PASSING_TESTS = "".join(f"tests/test_{n}.py ........ [{n * 2:3}%]\n" for n in range(50)) + "400 passed in 3.21s\n"


def main(argv: list[str]) -> None:
    parser = ArgumentParser(prog="benchmark hook", description=__doc__)
    parser.add_argument("--units", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--folder", type=Path, help="keeps the corpus and the store for the next run")
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        _measure(folder, args.units, args.runs)


def _measure(folder: Path, units: int, runs: int) -> None:
    cq = str(Path(sys.executable).with_name("cq"))
    home = folder / f"hook-home-{units}"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CQ_")}
    environment["CQ_HOME"] = str(home)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    if not home.exists():
        subprocess.run([cq, "import", corpus_file(folder, units)], env=environment, check=True, capture_output=True)

    errors = error_queries(2 * runs, units)
    seconds: dict[str, list[float]] = {}
    replies: dict[str, int] = {}
    for run in range(runs):
        session = {"session_id": os.urandom(8).hex(), "cwd": os.getcwd()}
        for name, event in {BARE: {}, **_events(errors[2 * run], errors[2 * run + 1])}.items():
            command = [cq, "hook", "claude"] if event else [sys.executable, "-c", "pass"]
            payload = json.dumps(event | session).encode()
            start = time.perf_counter()
            done = subprocess.run(command, input=payload, env=environment, check=True, capture_output=True)
            seconds.setdefault(name, []).append(time.perf_counter() - start)
            replies[name] = replies.get(name, 0) + bool(done.stdout)

    print(
        f"{units:,} units, {runs} runs\n{'':34}{'median ms':>10}{'x bare':>8}{'best ms':>9}{'x bare':>8}{'replies':>9}"
    )
    for name, times in seconds.items():
        median, best = statistics.median(times), min(times)
        print(
            f"{name:34}{median * 1000:10.1f}{median / statistics.median(seconds[BARE]):8.1f}"
            f"{best * 1000:9.1f}{best / min(seconds[BARE]):8.1f}{replies[name]:9}"
        )


def _events(known: str, unknown: str) -> dict[str, dict[str, Any]]:
    """One conversation, in order."""

    def event(command: str, output: str, failed: bool = False) -> dict[str, Any]:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": os.urandom(8).hex()}
        if failed:
            return call | {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\n{output}"}
        return call | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output, "stderr": ""}}

    return {
        "success": event("go version", "go version go1.27.1 linux/amd64"),
        "success through a pipe": event("pytest -q 2>&1 | tail -60", PASSING_TESTS),
        "failure with a tip": event("npm run build", known, failed=True),
        "failure with none": event("make all", unknown, failed=True),
        "success while a failure is open": event("cd /home/dev/app && pytest -q 2>&1 | tail -60", PASSING_TESTS),
        "the failed command passes": event("npm run build", "built in 2.1s"),
    }
