"""The hook as hosts run it: a process that answers in their shape and never gets in the way."""

import json
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cq_client import Client
from cq_client.home import home_folder
from cq_client.hooks.events import SUBSCRIPTIONS
from cq_client.hooks.journal import journals, tip_counts
from tests.support.agent_hosts import OPENSSL, Run, event

FAILURE = Run("npm run build", OPENSSL, 1)


def context(host, stdout, payload):
    reply = json.loads(stdout)
    key = {"cursor": "additional_context", "copilot": "additionalContext"}.get(host, "hookSpecificOutput")
    assert list(reply) == [key]
    if key != "hookSpecificOutput":
        return reply[key]
    assert reply[key]["hookEventName"] == payload["hook_event_name"]
    return reply[key]["additionalContext"]


@pytest.mark.parametrize("host", SUBSCRIPTIONS)
def test_each_host_gets_the_tip_in_its_shape(hook, project, unit_id, host):
    payload = event(host, FAILURE, project)
    tip = context(host, hook(payload, host, "postToolUse"), payload)
    assert all(part in tip for part in (unit_id, "confidence 0.5", "local", "--openssl-legacy-provider"))
    assert len(tip) <= 700


@pytest.mark.parametrize("host", ["cursor", "copilot"])
def test_a_host_that_also_loads_claudes_hooks_gets_one_tip(hook, project, unit_id, host):
    payload = event(host, FAILURE, project)
    assert unit_id in context(host, hook(payload, "claude"), payload)
    assert hook(payload, host, "postToolUse") == b""


def test_parallel_hooks_show_one_tip_and_lose_no_step(hook, project, unit_id):
    payloads = [event("claude", FAILURE, project) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda payload: hook(payload, "claude"), payloads))
    assert sum(map(bool, replies)) == 1
    assert list(tip_counts(home_folder()).values()) == [{"shown": 1, "confirmed": 0}]
    assert len(journals(home_folder())[0].steps()) == 8


@pytest.mark.parametrize(
    "payload", [b"", b"{", b"[]", b"null", b"\xff\xfe\x00", b'{"a":' * 100_000, b'{"tool_name":7}'], ids=range(7)
)
def test_broken_input_is_passed_over(hook, monkeypatch, payload):
    monkeypatch.setenv("CQ_HOOK_DEBUG", "1")
    assert hook(payload, "claude") == b""


@pytest.mark.parametrize("arguments", [(), ("--nonsense",), ("claude", "a", "b", "--c"), ("--home",)])
def test_any_arguments_exit_0(hook, project, arguments):
    assert hook(event("claude", Run("ls"), project), *arguments) == b""


def test_home_can_be_an_argument(hook, project, unit_id, cq_home, monkeypatch):
    monkeypatch.setenv("CQ_HOME", str(project / "elsewhere"))
    assert unit_id.encode() in hook(event("claude", FAILURE, project), "claude", "--home", str(cq_home))


@pytest.mark.parametrize("before", [0, 100_000, 200_000])
def test_megabytes_of_output_get_a_short_tip(hook, project, unit_id, before):
    line = "compiling one more module\n"
    payload = event("claude", Run("make", f"{line * before}{OPENSSL}\n{line * (200_000 - before)}", 2), project)
    reply = hook(payload, "claude")
    assert unit_id.encode() in reply
    assert len(reply) < 1000


def test_the_consoles_code_page_has_no_say(hook, project, monkeypatch):
    error = "FileNotFoundError: Đường dẫn → 失败 khi mở tệp cấu hình"
    Client().propose(summary="Đường dẫn → 失败", detail="d", action="Dùng UTF-8", domains=["x"], error=error)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("CQ_HOOK_DEBUG", "1")
    payload = event("claude", Run("make", error, 1), project)
    assert "Đường dẫn → 失败" in context("claude", hook(payload, "claude"), payload)
    broken = event("claude", Run("make \ud83d", error + "\n\ud83d", 1), project, session="\ud83d")
    assert "Dùng UTF-8" in context("claude", hook(b"\xef\xbb\xbf" + json.dumps(broken).encode(), "claude"), broken)


def test_a_corrupt_or_newer_store_is_left_alone(hook, project, unit_id, cq_home, monkeypatch, tmp_path):
    newer = tmp_path / "newer.db"
    sqlite3.connect(cq_home / "store.db").execute("VACUUM INTO ?", (str(newer),))
    sqlite3.connect(newer).execute("PRAGMA user_version = 999")
    for name, content in (("a", newer.read_bytes()), ("b", b"not a database" * 999)):
        store = tmp_path / name / "store.db"
        store.parent.mkdir()
        store.write_bytes(content)
        monkeypatch.setenv("CQ_HOME", str(store.parent))
        assert hook(event("claude", FAILURE, project), "claude") == b""
        assert store.read_bytes() == content


def test_a_writer_does_not_hold_up_the_tip(hook, project, unit_id, cq_home):
    writer = sqlite3.connect(cq_home / "store.db", isolation_level=None)
    writer.execute("BEGIN IMMEDIATE")
    assert unit_id.encode() in hook(event("claude", FAILURE, project), "claude")
    writer.close()


def test_a_journal_that_cannot_be_written_costs_no_tip(hook, project, unit_id, cq_home):
    (cq_home / "journal").write_text("in the way")
    assert unit_id.encode() in hook(event("claude", FAILURE, project), "claude")


def test_only_a_conversations_start_reaches_the_server_and_it_does_not_wait(hook, project, unit_id, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as stalled:
        monkeypatch.setenv("CQ_ADDR", f"http://127.0.0.1:{stalled.getsockname()[1]}")
        monkeypatch.setenv("CQ_API_KEY", "key")
        hook(event("claude", FAILURE, project), "claude")
        stalled.setblocking(False)
        with pytest.raises(BlockingIOError):
            stalled.accept()
        assert hook({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(project)}, "claude") == b""
        stalled.settimeout(60)
        with stalled.accept()[0] as connection:
            assert b"HTTP/1.1" in connection.recv(4096)


@pytest.mark.parametrize("run", [FAILURE, Run("make", "done")])
def test_nothing_slow_is_imported(project, unit_id, run):
    command = [sys.executable, "-X", "importtime", "-c", "from cq_client.hooks import main; main(['claude'])"]
    done = subprocess.run(command, input=json.dumps(event("claude", run, project)), capture_output=True, text=True)
    ours = done.stderr.rpartition("| site\n")[2]
    imported = {line.rpartition("|")[2].strip() for line in ours.splitlines()}
    assert "cq_client.hooks.respond" in imported
    assert imported.isdisjoint({"typing", "dataclasses", "pathlib", "hashlib", "argparse", "datetime", "socket"})
