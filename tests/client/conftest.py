import json
import os
import subprocess
import sys

import pytest

from cq_client import Client, backend
from tests.support.stand_ins import Feed


@pytest.fixture
def home_folder(tmp_path, monkeypatch):
    """An empty CQ_HOME, and a working folder outside any repository. No sync is left running behind a test."""
    monkeypatch.setenv("CQ_HOME", str(tmp_path / "cq"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(backend, "start_detached_sync", lambda settings: None)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cq"


@pytest.fixture
def local(home_folder):
    with Client() as client:
        yield client


@pytest.fixture
def feed():
    with Feed() as server:
        yield server


@pytest.fixture
def member(home_folder, feed):
    with Client(feed.url, api_key="key") as client:
        yield client


@pytest.fixture
def command(home_folder):
    """Runs the real `cq`. The result's `.json()` parses its stdout."""

    def run(*arguments, stdin=b"", status=0, **variables):
        line = [sys.executable, "-m", "cq_client", *map(str, arguments)]
        done = subprocess.run(line, input=stdin, capture_output=True, env=os.environ | variables, timeout=120)
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        done.json = lambda: json.loads(done.out)
        assert done.returncode == status, done.err
        return done

    return run
