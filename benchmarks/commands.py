"""Each command and MCP tool of the client that `speed` and `sync` do not time, with an embedded server as its team's.

Left out are login, logout, sign and verify, which wait for a person or for gpg.
"""

import argparse
import re
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks import corpus
from benchmarks.reflect import write_transcript
from benchmarks.sync import CQ, team_server
from benchmarks.timing import figure, run, timed

RUNS = 3
Times = dict[str, list[float]]


def measure(size: int, cached: bool, corpora: Path, scratch: Path) -> Times:
    times: Times = defaultdict(list)
    units = corpus.corpus_file(corpora, size)
    stored = (unit["id"] for unit in corpus.units(size))
    fresh = ({**unit["insight"], "domain": unit["domains"][0]} for unit in corpus.units(size, seed=1))
    transcript = scratch / "home/.claude/projects/project/talk.jsonl"
    transcript.parent.mkdir(parents=True)
    write_transcript(transcript, 1_000_000)
    with team_server(scratch, units if cached else None) as (variables, _):
        # Only cq's own variables, so that `install` finds no way to the real home folder.
        user = {name: value for name, value in variables.items() if name.startswith("CQ_")}
        user["HOME"] = str(scratch / "home")

        def cq(shown: str, *arguments: object) -> str:
            with timed(times[f"`cq {shown}`"]):
                return run([CQ, *re.findall(r"(?<!\S)[a-z-]+", shown), *arguments], user)

        if not cached:
            run([CQ, "import", units], user)
        run([CQ, "sync"], user)
        for _ in range(RUNS):
            _commands(cq, stored, fresh, transcript)
        with _mcp_client(user, times) as tool:
            for _ in range(RUNS):
                tool("query", " by id", unit_id=next(stored))
                tool("propose", **next(fresh))
                tool("confirm", unit_id=next(stored))
                tool("flag", unit_id=next(stored), reason="stale")
                tool("reflect", ", 1 MB", path=str(transcript))
                tool("status")
        cq("export")
        cq("unfollow URL", user["CQ_ADDR"])
    return times


def _commands(cq: Callable[..., str], stored: Iterator[str], fresh: Iterator[dict[str, str]], transcript: Path) -> None:
    def options() -> list[str]:
        return [f"--{name}={value}" for name, value in next(fresh).items()]

    cq("propose", *options())
    local = cq("propose --local", *options()).split()[-1]
    cq("share ID", local)
    cq("confirm ID", next(stored))
    cq("flag ID", next(stored), "--reason=stale")
    cq("show ID", next(stored))
    cq("edit ID", next(stored), f"--action={next(fresh)['action']}")
    cq("supersede OLD NEW", next(stored), next(stored))
    cq("withdraw ID", next(stored))
    cq("nominate ID", next(stored), "--yes")
    cq("status")
    cq("reflect FILE (1 MB)", transcript)
    cq("prompt skill")
    cq("install claude")
    cq("doctor")
    cq("uninstall")


@contextmanager
def _mcp_client(user: dict[str, str], times: Times) -> Iterator[Callable[..., None]]:
    client = mcp.Client(mcp.StdioServerParameters(command=str(CQ), args=["mcp"], env=user))
    start = time.perf_counter()
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        times["`cq mcp`, until it is ready"].append((time.perf_counter() - start) * 1000)

        def tool(name: str, note: str = "", **arguments: Any) -> None:
            with timed(times[f"MCP `{name}`{note}"]):
                result = portal.call(partial(client.call_tool, name, arguments))
            if result.is_error:
                raise SystemExit(f"{name} failed: {result.content}")

        yield tool


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark commands", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000], help="each at least 100")
    parser.add_argument("--cached", action="store_true", help="the units are the server's, which is slower to set up")
    parser.add_argument("--corpora", type=Path, help="a folder that keeps the generated units between runs")
    options = parser.parse_args(argv)
    columns = []
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(measure(size, options.cached, options.corpora or Path(scratch), Path(scratch)))
    kind = "cached" if options.cached else "own"
    print("| median ms |", *(f"{size:,} {kind} units |" for size in options.sizes))
    print("|---|" + "--:|" * len(columns))
    for name in columns[0]:
        print(f"| {name} |", *(f"{figure(statistics.median(times[name]))} |" for times in columns))
