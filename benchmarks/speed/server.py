"""The server's parts of the speed benchmark: HTTP and the first sync on SQLite, and growth on PostgreSQL."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import psycopg
from psycopg import sql

from benchmarks import corpus, peers
from benchmarks.speed.client import CQ, client_environment
from benchmarks.timing import SCRIPTS, Row, clean_environment, figure, interleave, latency_row, run, run_measured

CQ_SERVER = SCRIPTS / "cq-server"
QUERIES = 200
CLIENTS = 8
LOAD_SECONDS = 10
ORGANIZATIONS = 100


class Peer(NamedTuple):
    address: str
    database: Path


class Caller:
    """One kept-alive connection. A reply other than 200 stops the benchmark."""

    def __init__(self, address: str) -> None:
        self._connection = HTTPConnection(urlsplit(address).netloc, timeout=120)

    def close(self) -> None:
        self._connection.close()

    def by_tags(self, key: str, query: corpus.TagQuery) -> bytes:
        return self._request(key, "GET", f"/api/v1/knowledge?{urlencode(query, doseq=True)}", None)

    def by_text(self, key: str, text: str) -> bytes:
        return self._request(key, "POST", "/api/v1/knowledge/search", json.dumps({"text": text}).encode())

    def _request(self, key: str, method: str, path: str, body: bytes | None) -> bytes:
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._connection.request(method, path, body, headers)
        reply = self._connection.getresponse()
        content = reply.read()
        if reply.status != 200:
            raise SystemExit(f"{method} {path} gave {reply.status}: {content[:300]!r}")
        return content


def measure_http(corpora: Path, scratch: Path, size: int, peer: Peer | None) -> Iterator[Row]:
    environment = clean_environment(CQ_DATA_DIR=scratch)
    source = corpus.corpus_file(corpora, size)
    run([CQ_SERVER, "adduser", "member", "--org", "team"], environment)
    key = run([CQ_SERVER, "apikey", "member"], environment)
    seconds, megabytes = run_measured([CQ_SERVER, "import", source, "--org", "team", "--approve"], environment)
    yield Row("`cq-server import`", size, f"{figure(seconds)} s, {megabytes:.0f} MB")

    tags, errors = corpus.tag_queries(QUERIES + 1), corpus.error_queries(QUERIES + 1, size)
    with serving(environment) as address, ExitStack() as stack:
        ours = stack.enter_context(closing(Caller(address)))
        calls = {
            "tags": lambda number: ours.by_tags(key, tags[number]),
            "error": lambda number: ours.by_text(key, errors[number]),
        }
        if peer:
            peers.seed_server(peer.database, source)
            theirs = stack.enter_context(closing(Caller(peer.address)))
            calls["peer"] = lambda number: theirs.by_tags("", tags[number])
        times = interleave(calls, QUERIES)
        yield latency_row("HTTP, tags, one client", size, times["tags"], times.get("peer"))
        yield latency_row("HTTP, raw error, one client", size, times["error"])

        rate = _requests_a_second(address, key)
        row = Row(f"HTTP, tags, {CLIENTS} clients", size, f"{figure(rate)} a second")
        if peer:
            peer_rate = _requests_a_second(peer.address, "")
            row = Row(row.measure, size, row.ours, f"{figure(peer_rate)} a second", f"{figure(rate / peer_rate)}x")
        yield row

        newcomer = client_environment(scratch / "client", CQ_ADDR=address, CQ_API_KEY=key)
        seconds, megabytes = run_measured([CQ, "sync"], newcomer)
        yield Row("First `cq sync`", size, f"{figure(seconds)} s, {megabytes:.0f} MB")


def _requests_a_second(address: str, key: str) -> float:
    def ask_until_the_end(queries: list[corpus.TagQuery]) -> int:
        answered = 0
        with closing(Caller(address)) as caller:
            while time.perf_counter() < start + LOAD_SECONDS:
                caller.by_tags(key, queries[answered % len(queries)])
                answered += 1
        return answered

    query_lists = [corpus.tag_queries(1000, seed) for seed in range(CLIENTS)]
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(ask_until_the_end, query_lists)) / (time.perf_counter() - start)


def measure_postgres(scratch: Path, sizes: list[int], url: str) -> Iterator[Row]:
    """Each query comes from the next organization's member. All sizes are served at once, and asked by turns."""
    scratch.mkdir()
    count = 5 * ORGANIZATIONS
    tags = corpus.tag_queries(count + 1)

    def by_tags(caller: Caller, keys: list[str], number: int) -> None:
        caller.by_tags(keys[number % ORGANIZATIONS], tags[number])

    def by_text(caller: Caller, keys: list[str], errors: list[list[str]], number: int) -> None:
        turn, organization = divmod(number, ORGANIZATIONS)
        caller.by_text(keys[organization], errors[organization][turn])

    databases = {size: _filled_database(scratch, size, url) for size in sizes}
    with ExitStack() as stack:
        calls = {}
        for size, (environment, keys) in databases.items():
            caller = stack.enter_context(closing(Caller(stack.enter_context(serving(environment)))))
            errors = [corpus.error_queries(6, size // ORGANIZATIONS, seed) for seed in range(ORGANIZATIONS)]
            calls[f"tags {size}"] = partial(by_tags, caller, keys)
            calls[f"raw error {size}"] = partial(by_text, caller, keys, errors)
        times = interleave(calls, count)
    for kind in ("tags", "raw error"):
        for size in sizes:
            row = latency_row(f"PostgreSQL, {ORGANIZATIONS} organizations, HTTP, {kind}", size, times[f"{kind} {size}"])
            growth = times[f"{kind} {size}"].p95 / times[f"{kind} {sizes[0]}"].p95
            yield row if size == sizes[0] else Row(row.measure, size, f"{row.ours} (p95 grew {figure(growth)}x)")


def _filled_database(scratch: Path, size: int, url: str) -> tuple[dict[str, str], list[str]]:
    """The environment of a server with `size` units, and a key for each organization."""
    name = f"cq_speed_{size}"
    with psycopg.connect(url, autocommit=True) as connection, suppress(psycopg.errors.DuplicateDatabase):
        connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
    own_url = urlsplit(url)._replace(path=f"/{name}").geturl()
    environment = clean_environment(CQ_DATA_DIR=scratch / name, DATABASE_URL=own_url, CQ_SECRET_KEY="speed" * 10)
    print(f"Filling the database {name}, unless it is full", file=sys.stderr)
    command = [sys.executable, "-m", "benchmarks.speed.organizations", ORGANIZATIONS, size // ORGANIZATIONS]
    return environment, run(command, environment).split()


@contextmanager
def serving(environment: dict[str, str]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([CQ_SERVER, "serve", f"--port={port}"], env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            else:
                raise SystemExit("cq-server did not start.")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
