"""A first sync, a sync with nothing new and a full outbox, against an embedded server. Reads memory from /proc."""

import argparse
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks import corpus
from benchmarks.timing import SCRIPTS, clean_environment, figure, run, run_measured

CQ, CQ_SERVER = SCRIPTS / "cq", SCRIPTS / "cq-server"
OUTBOX = 200


@contextmanager
def team_server(scratch: Path, units: Path | None) -> Iterator[tuple[dict[str, str], int]]:
    """The environment of a reviewer's new machine, and the process id of a server whose team has `units`."""
    operator = clean_environment(CQ_DATA_DIR=scratch / "server")
    run([CQ_SERVER, "adduser", "member", "--org", "team", "--role", "reviewer"], operator)
    if units:
        run([CQ_SERVER, "import", units, "--org", "team", "--approve"], operator)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    key = run([CQ_SERVER, "apikey", "member"], operator)
    user = clean_environment(CQ_HOME=scratch / "client", CQ_ADDR=f"http://127.0.0.1:{port}", CQ_API_KEY=key)
    with subprocess.Popen([CQ_SERVER, "serve", f"--port={port}"], env=operator, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _listens(port):
                time.sleep(0.1)
            yield user, server.pid
        finally:
            server.terminate()


def measure(size: int, corpora: Path, scratch: Path) -> Iterator[str]:
    with team_server(scratch, corpus.corpus_file(corpora, size)) as (user, server):

        def row(name: str, *command: str) -> str:
            seconds, megabytes = run_measured([CQ, *command], user)
            memory = f"{megabytes:.0f} MB | {_peak_megabytes(server):.0f} MB"
            return f"| {name} | {size:,} | {figure(seconds)} s | {memory} |"

        yield row("first `cq sync`", "sync")
        yield row("`cq sync` with nothing new", "sync")
        run([CQ, "import", corpus.corpus_file(corpora, OUTBOX, seed=1)], user)
        yield row(f"`cq share --all`, {OUTBOX} units", "share", "--all", "--timeout=10m")


def _listens(port: int) -> bool:
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def _peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark sync", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--corpora", type=Path, help="a folder that keeps the generated units between runs")
    options = parser.parse_args(argv)
    print("| | units | time | client's peak memory | server's |\n|---|--:|--:|--:|--:|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            for line in measure(size, options.corpora or Path(scratch), Path(scratch)):
                print(line, flush=True)
