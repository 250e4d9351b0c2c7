import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import anyio
import mcp
import pytest

from tests.support.stand_ins import HANG, StandIn, closed_port, fix, served_unit

COMMAND = [sys.executable, "-m", "cq_client", "mcp"]
WORDS = "Đường dẫn → 失败"


@contextmanager
def raw_server(**variables):
    """`cq mcp`, past the handshake. Each line that it prints must be the JSON-RPC reply to the request before."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(COMMAND, env=os.environ | variables, **pipes) as process:

        def send(**message):
            line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
            process.stdin.write(line.encode(errors="backslashreplace") + b"\n")
            process.stdin.flush()

        def request(method, **params):
            send(id=7, method=method, params=params)
            reply = json.loads(process.stdout.readline())
            assert (reply["jsonrpc"], reply["id"]) == ("2.0", 7)
            return reply

        process.request = request
        process.tool = lambda name, **arguments: request("tools/call", name=name, arguments=arguments)
        try:
            request(
                "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "t", "version": "1"}
            )
            send(method="notifications/initialized")
            yield process
        finally:
            process.kill()


def text(reply):
    return reply["result"]["content"][0]["text"]


@pytest.mark.parametrize("mode", [{}, {"mode": "legacy"}])
def test_a_real_client_runs_the_tools_and_the_cache_fills_at_start(home_folder, feed, mode):
    team_unit, synced = feed.publish(served_unit("team")), threading.Event()
    answer = feed.answer
    feed.answer = lambda request: (synced.set(), answer(request))[1]
    variables = os.environ | {"CQ_ADDR": feed.url, "CQ_API_KEY": "key"}

    async def converse():
        async with mcp.Client(
            mcp.StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=variables), **mode
        ) as c:
            assert len((await c.list_tools()).tools) == 6
            assert synced.wait(30)
            calls = [("propose", fix("mine")), ("query", {"domains": ["build"]}), ("status", {}), ("confirm", {})]
            return [await c.call_tool(*call) for call in calls]

    proposed, found, status, refused = anyio.run(converse)
    assert "awaits review" in proposed.content[0].text
    assert team_unit in found.content[0].text
    assert json.loads(status.content[0].text)["tier_counts"] == {"local": 1, "private": 1}
    assert refused.is_error


def test_stdout_holds_only_protocol_and_text_is_utf8_whatever_the_code_page(home_folder):
    with closed_port() as url, raw_server(CQ_ADDR=url, CQ_API_KEY="key", PYTHONIOENCODING="cp1252") as server:
        assert len(server.request("tools/list")["result"]["tools"]) == 6
        assert "Stored locally only" in text(server.tool("propose", **fix("x", summary=WORDS)))
        warning, *found = text(server.tool("query", domains=["build"])).splitlines()
        assert "cannot be reached" in warning
        assert f" {WORDS}" in found
        lone = server.tool("propose", **fix("x", summary="\ud83d"))
        assert "error" in lone or lone["result"]["isError"]
        assert server.communicate(timeout=30)[0] == b""


def test_the_server_ends_with_its_stdin_while_a_sync_hangs(local):
    with (
        StandIn(lambda request: HANG) as hung,
        raw_server(CQ_ADDR=hung.url, CQ_API_KEY="key", CQ_TIMEOUT="600") as server,
    ):
        server.stdin.write(
            json.dumps(
                {
                    "jsonrpc": "2.0",
                    "id": 8,
                    "method": "tools/call",
                    "params": {"name": "propose", "arguments": fix("x")},
                }
            ).encode()
            + b"\n"
        )
        server.stdin.flush()
        while not (hung.requests and local.status()["pending"]):
            assert server.poll() is None
        server.communicate(timeout=30)
        assert server.returncode == 0
    assert local.status()["pending"] == 1


def test_a_project_can_switch_the_tools_off(home_folder, tmp_path):
    (tmp_path / ".cq-disabled").touch()
    with raw_server() as server:
        assert "switched off" in text(server.tool("propose", **fix("x")))
    assert not (home_folder / "store.db").exists()
