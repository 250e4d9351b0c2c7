"""How long users wait through each interface, against upstream on the same units and queries, in one run."""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed import client, server
from benchmarks.speed.plot import Curves, plot
from benchmarks.timing import Row, markdown

PARTS = ("client", "http", "postgres")


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmark speed", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, help="default: all, but postgres only with --postgres")
    add("--work", type=Path, default=Path(".benchmarks"), help="folder for the cached corpora and scratch stores")
    add("--sizes", nargs="+", type=int, default=[1_000, 10_000, 100_000], metavar="N", help="for the client")
    add("--http-sizes", nargs="+", type=int, default=[1_000, 10_000], metavar="N")
    add("--postgres-sizes", nargs="+", type=int, default=[100_000, 1_000_000], metavar="N")
    add("--upstream-server", metavar="URL", help="a running upstream server with no units of its own")
    add("--upstream-database", type=Path, metavar="FILE", help="that server's SQLite file, which gets the corpus")
    add("--postgres", metavar="URL", help="a database beside which one for each size is made, and kept")
    add("--plot", type=Path, metavar="FILE", help="write the client's times against size, as SVG or PNG")
    options = parser.parse_args(argv)
    options.parts = options.parts or [part for part in PARTS if part != "postgres" or options.postgres]
    if "postgres" in options.parts and not options.postgres:
        parser.error("the postgres part needs --postgres")
    if bool(options.upstream_server) != bool(options.upstream_database):
        parser.error("--upstream-server and --upstream-database go together")
    if options.plot and "client" not in options.parts:
        parser.error("--plot needs the client part")
    return options


def _measure(options: argparse.Namespace, corpora: Path, scratch: Path) -> Iterator[Row]:
    if "client" in options.parts:
        curves: Curves = {}
        for size in options.sizes:
            yield from client.measure(corpora, scratch / f"client-{size}", size, curves)
        if options.plot:
            plot(curves, options.plot)
    if "http" in options.parts:
        peer = options.upstream_server and server.Peer(options.upstream_server, options.upstream_database)
        for size in options.http_sizes:
            yield from server.measure_http(corpora, scratch / f"server-{size}", size, peer)
    if "postgres" in options.parts:
        yield from server.measure_postgres(scratch / "postgres", options.postgres_sizes, options.postgres)


def main(argv: list[str]) -> None:
    options = _parse(argv)
    corpora = options.work.resolve()
    corpora.mkdir(parents=True, exist_ok=True)
    rows = []
    with tempfile.TemporaryDirectory(dir=corpora) as scratch:
        for row in _measure(options, corpora, Path(scratch)):
            print(f"{row.measure}, {row.size:,} units: {row.ours}", file=sys.stderr)
            rows.append(row)
    print(markdown(rows))
    print(
        f"\n{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}, "
        f"SQLite {sqlite3.sqlite_version}, cq-sdk {version('cq-sdk')}."
    )
