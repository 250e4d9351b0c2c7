"""A deployment of our own on loopback, to be broken: nothing here touches a server that it did not start."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import psycopg

from benchmarks.timing import SCRIPTS, clean_environment, run

METRICS_TOKEN = "for-this-benchmark-only"


def wait_until(condition: Callable[[], object], seconds: float = 120) -> float:
    """Returns the seconds that it took."""
    start = time.monotonic()
    while not condition():
        if time.monotonic() > start + seconds:
            raise TimeoutError(f"Still false after {seconds} s: {condition}")
        time.sleep(0.1)
    return time.monotonic() - start


def postgres_programs() -> Path | None:
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
    return Path(found).resolve().parent if found else None


class Process:
    def __init__(self, command: Sequence[object], log: Path, **options: Any) -> None:
        self._command, self.log, self._options = [str(part) for part in command], log, options
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.running = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        self.running.send_signal(how)
        self.running.wait()


class Deployment:
    """With `production`, two web processes, two workers and a beat on PostgreSQL and Redis. Otherwise embedded."""

    def __init__(self, folder: Path, *, production: bool) -> None:
        self.folder, self.production = folder, production
        self.environment = clean_environment(CQ_DATA_DIR=folder / "server", CQ_METRICS_TOKEN=METRICS_TOKEN)
        self.processes: dict[str, Process] = {}
        self.addresses: list[str] = []

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        for name, process in reversed(self.processes.items()):
            process.stop(signal.SIGQUIT if name == "postgres" else signal.SIGKILL)

    def _start(self) -> None:
        """All of the server's processes start at once, on an empty database."""
        if self.production:
            self._start_services()
            self.environment["CQ_BASE_URL"] = "http://127.0.0.1"
            for name in ("worker 1", "worker 2", "beat"):
                self._spawn(name, [SCRIPTS / "cq-server", name.split()[0]], env=self.environment)
        for number in range(1, 3 if self.production else 2):
            port = _free_port()
            self._spawn(f"web {number}", [SCRIPTS / "cq-server", "serve", f"--port={port}"], env=self.environment)
            self.addresses.append(f"http://127.0.0.1:{port}")
        wait_until(self.is_ready)

    def _start_services(self) -> None:
        programs, data = postgres_programs(), self.folder / "postgres"
        if not (programs and shutil.which("redis-server")):
            raise SystemExit("This needs PostgreSQL's initdb and redis-server on the PATH.")
        data.mkdir()
        as_owner: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            as_owner["user"] = "nobody"
            self.folder.chmod(0o711)
            shutil.chown(data, "nobody")
        initdb = [f"{programs}/initdb", "--no-sync", "--username=cq", "--encoding=UTF8", "--auth=trust", str(data)]
        subprocess.run(initdb, check=True, capture_output=True, **as_owner)
        port = _free_port()
        self._spawn(
            "postgres", [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""], **as_owner
        )
        self.environment["DATABASE_URL"] = f"postgres://cq@127.0.0.1:{port}/postgres"
        port = _free_port()
        redis = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        self._spawn("redis", redis, cwd=self.folder)
        self.environment["REDIS_URL"] = f"redis://127.0.0.1:{port}"
        wait_until(self._database_answers)

    def _spawn(self, name: str, command: Sequence[object], **options: Any) -> None:
        self.processes[name] = Process(command, self.folder / f"{name}.log", **options)

    def is_ready(self) -> bool:
        for name, process in self.processes.items():
            if process.running.poll() is not None:
                raise RuntimeError(f"{name} ended by itself: {process.log.read_text()[-3000:]}")
        try:
            for address in self.addresses:
                urllib.request.urlopen(f"{address}/readyz", timeout=30).close()
        except OSError:
            return False
        return True

    def _database_answers(self) -> bool:
        try:
            return bool(self.sql("SELECT 1"))
        except psycopg.OperationalError:
            return False

    def sql(self, statement: str) -> list[Any]:
        if self.production:
            with psycopg.connect(self.environment["DATABASE_URL"]) as connection:
                return connection.execute(statement.encode()).fetchall()
        with closing(sqlite3.connect(self.folder / "server" / "cq.sqlite3", timeout=30, isolation_level=None)) as file:
            return file.execute(statement).fetchall()

    def add_members(self, count: int) -> list[list[str]]:
        """A key and the id of a personal unit for each new member of the organization `team`."""
        lines = run([sys.executable, "-m", "benchmarks.faults.members", count], self.environment)
        return [line.split() for line in lines.splitlines()]


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
