"""Real server processes, and real clients for them."""

import json
import os
import socket
import subprocess
import sysconfig
import tempfile
import time
import urllib.request
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from psycopg import sql

SCRIPTS = Path(sysconfig.get_path("scripts"))
# In one process, since starting it is most of a command's time.
_RUN_COMMANDS = """
import json, sys
from cq_site.manage import main
for line in json.loads(sys.argv[1]):
    sys.argv[1:] = line
    main()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.1)
    return value


def run(program, *arguments, env, stdin="", check=True):
    line = [SCRIPTS / program, *map(str, arguments)]
    done = subprocess.run(line, env=env, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0 or not check, f"{program} {arguments}: {done.stderr}"
    return done


@cache
def _migrated_database():
    """Migrating takes twice as long as a command, so servers share the result."""
    with tempfile.TemporaryDirectory() as folder:
        run("cq-server", "review", "list", env=Server(folder).env)
        return Path(folder, "cq.sqlite3").read_bytes()


class Server:
    """`cq-server` on a data folder of its own: embedded, or with the URLs among `variables` in production form."""

    def __init__(self, folder, **variables):
        self.folder, self.port = Path(folder), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder.with_suffix(".log")
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        self.env = inherited | {"CQ_DATA_DIR": str(folder)} | variables
        self.processes = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        self._skip_first_migration()
        self.spawn("serve", "--port", self.port)
        if "REDIS_URL" in self.env:
            self.spawn("worker", "--beat")
        wait_for(self._is_up)

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            line = [SCRIPTS / "cq-server", *map(str, arguments)]
            self.processes.append(subprocess.Popen(line, env=self.env, stdout=log, stderr=log))

    def stop(self):
        """As `kill -9` would."""
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def command(self, *arguments):
        self._skip_first_migration()
        return run("cq-server", *arguments, env=self.env).stdout.strip()

    def add_user(self, name, org=None, role="member"):
        """Add the user, and return a key of theirs."""
        self._skip_first_migration()
        where = ["--org", org] if org else []
        lines = [["adduser", name, "--role", role, *where], ["apikey", name, *(where or ["--personal"])]]
        return run("python", "-c", _RUN_COMMANDS, json.dumps(lines), env=self.env).stdout.split()[-1]

    def waiting(self):
        return [json.loads(line) for line in self.command("review", "list").splitlines()]

    def approve(self, unit_id, reviewer):
        wait_for(lambda: unit_id in [line["unit_id"] for line in self.waiting()])
        self.command("review", "approve", unit_id, "--as", reviewer)

    def _skip_first_migration(self):
        database = self.folder / "cq.sqlite3"
        if not ("DATABASE_URL" in self.env or database.exists()):
            self.folder.mkdir(parents=True, exist_ok=True)
            database.write_bytes(_migrated_database())

    def _is_up(self):
        assert all(process.poll() is None for process in self.processes), self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/healthz", timeout=30).status == 200
        except OSError:
            return False


class Machine:
    """A developer's machine: the `cq` command on a home folder of its own."""

    def __init__(self, home, server=None, key=None):
        self.env = os.environ | {"CQ_HOME": str(home)}
        self.env |= {"CQ_ADDR": server.url} if server else {}
        self.env |= {"CQ_API_KEY": key} if key else {}

    def cq(self, *arguments, stdin="", check=True):
        return run("cq", *arguments, env=self.env, stdin=stdin, check=check)

    def json(self, *arguments, stdin=""):
        return json.loads(self.cq(*arguments, "--format", "json", stdin=stdin).stdout)


def service_url(variable):
    if not os.environ.get(variable):
        pytest.skip(f"needs a running service, named by {variable}")
    return os.environ[variable]


@contextmanager
def new_postgres_database(template="template1"):
    admin_url, name = service_url("CQ_TEST_POSTGRES_URL"), f"cq_test_{uuid.uuid4().hex}"
    with psycopg.connect(admin_url, autocommit=True) as admin:
        admin.execute(sql.SQL("CREATE DATABASE {} TEMPLATE {}").format(sql.Identifier(name), sql.Identifier(template)))
        try:
            yield urlsplit(admin_url)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(sql.Identifier(name)))


@pytest.fixture
def embedded_server(tmp_path):
    with Server(tmp_path / "server") as server:
        yield server


@pytest.fixture(scope="session")
def migrated_template(tmp_path_factory):
    with new_postgres_database() as url:
        Server(tmp_path_factory.mktemp("template"), DATABASE_URL=url).command("review", "list")
        yield urlsplit(url).path[1:]


@pytest.fixture
def production_server(tmp_path, migrated_template):
    """On PostgreSQL and Redis, with a worker process."""
    redis_url = service_url("CQ_TEST_REDIS_URL")
    with (
        new_postgres_database(migrated_template) as url,
        Server(tmp_path / "server", DATABASE_URL=url, REDIS_URL=redis_url) as server,
    ):
        yield server


@pytest.fixture(params=["embedded_server", "production_server"])
def any_server(request):
    return request.getfixturevalue(request.param)
