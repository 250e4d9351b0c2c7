import json
import subprocess
import sys

import pytest

from cq_client import Client
from cq_client.hooks.events import read_event
from cq_client.hooks.respond import respond
from tests.support.agent_hosts import OPENSSL_UNIT, event


@pytest.fixture(autouse=True)
def cq_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CQ_HOME", str(tmp_path / "cq"))
    for name in ("CQ_ADDR", "CQ_DISABLED"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "cq"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "app" / ".git").mkdir(parents=True)
    return tmp_path / "app"


@pytest.fixture
def unit_id(cq_home):
    return Client().propose(**OPENSSL_UNIT).id


@pytest.fixture
def tell(project):
    """What the agent is told after a command, or after a payload given as it is. Runs in this process."""

    def tell(run, host="claude", session="s1"):
        payload = run if isinstance(run, dict) else event(host, run, project, session)
        read = read_event(json.dumps(payload).encode(), host, "postToolUse")
        return respond(read) if read else ""

    return tell


@pytest.fixture
def hook(project):
    """The standard output of a real `cq hook` process, which must exit 0 with nothing on stderr."""

    def hook(payload, *arguments):
        data = payload if isinstance(payload, bytes) else json.dumps(payload, ensure_ascii=False).encode()
        command = [sys.executable, "-m", "cq_client", "hook", *arguments]
        done = subprocess.run(command, input=data, capture_output=True, cwd=project, timeout=30)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    return hook
