"""The client's part of the speed benchmark: import, the Python call, MCP, the CLI and the hook."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import cq

from benchmarks import corpus, peers
from benchmarks.speed.plot import Curves
from benchmarks.timing import SCRIPTS, Row, clean_environment, figure, interleave, latency_row, run, run_measured
from cq_client import Client

CQ = SCRIPTS / "cq"
PROCESS_RUNS = 20


def measure(corpora: Path, scratch: Path, size: int, curves: Curves) -> Iterator[Row]:
    scratch.mkdir()
    voted, equal = (client_environment(scratch / name) for name in ("voted", "equal"))
    upstream = scratch / "upstream.db"
    source = corpus.corpus_file(corpora, size)

    seconds, megabytes = run_measured([CQ, "import", source], voted)
    peer_seconds, peer_megabytes = run_measured(peers.store_command(upstream, source), clean_environment())
    yield Row(
        "`cq import`",
        size,
        f"{figure(seconds)} s, {megabytes:.0f} MB",
        f"{figure(peer_seconds)} s, {peer_megabytes:.0f} MB",
        f"{figure(peer_seconds / seconds)}x",
    )
    run([CQ, "import", corpus.corpus_file(corpora, size, voted=False)], equal)
    yield from _calls(size, voted, equal, upstream, curves)
    yield from _processes(size, voted, upstream)


def client_environment(home: Path, **variables: object) -> dict[str, str]:
    return clean_environment(CQ_HOME=home, CQ_LOCAL_DB_PATH=home / "none.db", **variables)


def _calls(size: int, voted: dict[str, str], equal: dict[str, str], upstream: Path, curves: Curves) -> Iterator[Row]:
    count = 200 if size <= 10_000 else 60  # upstream takes about a second for each at 100,000
    tags, errors = corpus.tag_queries(count + 1), corpus.error_queries(count + 1, size)
    with (
        mock.patch.dict(os.environ, voted, clear=True),
        Client() as client,
        Client(home=equal["CQ_HOME"]) as equal_client,
        cq.Client(local_db_path=upstream) as peer,
        _mcp_query(voted) as mcp_query,
    ):
        times = interleave(
            {
                "peer": lambda number: peer.query(**tags[number]),
                "tags": lambda number: client.query(**tags[number]),
                "equal": lambda number: equal_client.query(**tags[number]),
                "error": lambda number: client.query(text=errors[number]),
                "mcp tags": lambda number: mcp_query(tags[number]),
                "mcp error": lambda number: mcp_query({"text": errors[number]}),
            },
            count,
        )
        _require_answers("The Python call", [client.query(text=error) for error in errors[::2]])
    yield latency_row("Python, tags", size, times["tags"], times["peer"])
    yield latency_row("Python, tags, every confidence 0.5", size, times["equal"], times["peer"])
    yield latency_row("Python, raw error", size, times["error"])
    yield latency_row("MCP, tags (upstream: its Python call)", size, times["mcp tags"], times["peer"])
    yield latency_row("MCP, raw error", size, times["mcp error"])
    for label, name in (("upstream, tags", "peer"), ("cq, tags", "tags"), ("cq, raw error", "error")):
        curves.setdefault(label, {})[size] = times[name]


def _processes(size: int, environment: dict[str, str], upstream: Path) -> Iterator[Row]:
    tags, errors = corpus.tag_queries(PROCESS_RUNS + 1), corpus.error_queries(2 * PROCESS_RUNS + 2, size)
    tips: list[str] = []

    def hook(number: int, **event: object) -> str:
        event |= {"session_id": f"{number}-{len(tips)}", "cwd": str(upstream.parent), "tool_name": "Bash"}
        return run([CQ, "hook", "claude"], environment, json.dumps(event | {"tool_input": {"command": "make"}}))

    def failed(number: int) -> None:
        tips.append(hook(number, hook_event_name="PostToolUseFailure", error=f"Exit code 1\n{errors[2 * number]}"))

    times = interleave(
        {
            "peer": lambda number: run(peers.query_command(upstream, tags[number]), clean_environment()),
            "tags": lambda number: run([CQ, "query", "--format=json", *_options(tags[number])], environment),
            "error": lambda number: run([CQ, "query", "--format=json", "-"], environment, errors[number]),
            "failed": failed,
            "passed": lambda number: hook(number, hook_event_name="PostToolUse", tool_response={"stdout": "ok\n"}),
            "bare": lambda number: run([sys.executable, "-c", ""], environment),
        },
        PROCESS_RUNS,
    )
    _require_answers("The hook", tips)
    yield latency_row("CLI, tags (upstream: its SDK in a new process)", size, times["tags"], times["peer"])
    yield latency_row("CLI, raw error", size, times["error"])
    yield latency_row("Hook, a failure with a tip", size, times["failed"])
    yield latency_row("Hook, a command that succeeded", size, times["passed"])
    yield latency_row("Python starting and doing nothing", size, times["bare"])


def _options(query: corpus.TagQuery) -> list[str]:
    return [
        *(f"--domain={domain}" for domain in query["domains"]),
        *(f"--language={language}" for language in query["languages"]),
        *(f"--framework={framework}" for framework in query["frameworks"]),
        f"--pattern={query['pattern']}",
    ]


def _require_answers(interface: str, answers: list[Any]) -> None:
    """Finding nothing is quick, and must not pass for speed."""
    if (found := sum(map(bool, answers))) < len(answers) / 2:
        raise SystemExit(f"{interface} answered only {found} of {len(answers)} errors that the store holds.")


@contextmanager
def _mcp_query(environment: dict[str, str]) -> Iterator[Callable[[Mapping[str, object]], None]]:
    """Calls the `query` tool of `cq mcp` in bare JSON-RPC, so that no client library's time is counted."""
    with subprocess.Popen([CQ, "mcp"], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message: object) -> None:
            assert server.stdin
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()

        def call(method: str, **params: object) -> None:
            assert server.stdout
            send(id=1, method=method, params=params)
            reply = json.loads(server.stdout.readline())
            if "error" in reply or reply["result"].get("isError"):
                raise SystemExit(f"cq mcp failed: {reply}")

        call("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "speed", "version": "1"})
        send(method="notifications/initialized")
        yield lambda arguments: call("tools/call", name="query", arguments=arguments)
