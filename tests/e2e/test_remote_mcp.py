"""/mcp through the Python SDK, on both databases; and what the ASGI layer does for a proxy."""

import json
import re
from contextlib import asynccontextmanager

import anyio
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from cq_client.core.protocol import MAX_REQUEST_BYTES
from tests.support.servers import Server, run

UNIT = {
    "summary": "Alembic autogenerate misses enum changes",
    "detail": "It compares tables and columns, not the values of a type.",
    "action": "Write the ALTER TYPE statement in the migration by hand.",
    "domains": "alembic, postgres",
}


@asynccontextmanager
async def tools(server, key, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http,
        mcp.Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as client,
    ):
        yield client


async def say(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content[0].text
    return result.content[0].text


def test_the_whole_loop(any_server):
    server = any_server
    author_key, reviewer_key = server.add_user("author", "acme"), server.add_user("reviewer", "acme", "reviewer")
    read_only_key = server.command("apikey", "reviewer", "--read-only", "--days", 1, "--name", "Dashboard")

    async def play():
        async with (
            tools(server, author_key) as author,
            tools(server, reviewer_key, mode="legacy") as reviewer,
            tools(server, read_only_key) as onlooker,
        ):
            listed = {tool.name: tool for tool in (await author.list_tools()).tools}
            assert set(listed) == {"query", "propose", "confirm", "flag", "reflect", "status"}
            assert listed["reflect"].input_schema["properties"] == {}
            assert "cannot read your transcript" in await say(author, "reflect")

            proposed = await say(author, "propose", **UNIT, error=f"fatal: bad token ghp_{'a1B2c3' * 6}")
            assert "Redacted" in proposed
            assert "Sent to acme for review" in proposed
            unit_id = re.search(r"ku_\w+", proposed)[0]
            assert "Already known" in await say(author, "propose", **UNIT)
            assert unit_id not in await say(reviewer, "query", text="alembic enum changes")
            server.approve(unit_id, "reviewer")
            assert unit_id in await say(onlooker, "query", text="alembic enum changes")
            assert "read-only" in await say(onlooker, "confirm", unit_id=unit_id, fails=True)
            assert "Confirmed" in await say(reviewer, "confirm", unit_id=unit_id)
            assert "Flagged" in await say(author, "flag", unit_id=unit_id, reason="stale")

            async def is_own(client, name):
                assert json.loads(await say(client, "status"))["user"] == name

            # More calls at once than the pool has connections, each answered for its own caller.
            async with anyio.create_task_group() as calls:
                for _ in range(20):
                    calls.start_soon(is_own, author, "author")
                    calls.start_soon(is_own, reviewer, "reviewer")

    anyio.run(play)

    def post(key, body=b"{}"):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx2.post(f"{server.url}/mcp", content=body, headers=headers | {"Content-Type": "application/json"})

    assert post(None).status_code == 401
    assert post(author_key, b" " * (MAX_REQUEST_BYTES + 1)).status_code == 413
    server.command("deactivate", "author")
    assert post(author_key).json()["code"] == "user_removed"


def test_production_settings_and_forwarded_headers(tmp_path):
    variables = {"CQ_BASE_URL": "https://cq.example.com", "CQ_TRUSTED_PROXIES": "127.0.0.2/32"}
    with Server(tmp_path / "server", **variables) as server:
        run("cq-server", "check", "--deploy", "--fail-level", "WARNING", env=server.env)
        link = server.command("signin", "admin").replace("https://cq.example.com", server.url)
        cookie = httpx2.get(link).headers.get_list("Set-Cookie")
        session = next(line for line in cookie if line.startswith("cq_session"))
        assert "Secure" in session

        def seen_from(peer, scheme):
            headers = {"X-Forwarded-For": "198.51.100.1, 192.0.2.9", "X-Forwarded-Proto": scheme}
            with httpx2.Client(transport=httpx2.HTTPTransport(local_address=peer)) as http:
                reply = http.post(f"{server.url}/oauth/device", headers=headers)
            if reply.is_redirect:
                return "redirected"
            page = f"{server.url}/device/?code={reply.json()['user_code']}"
            shown = httpx2.get(page, headers={"Cookie": session.partition(";")[0]})
            return re.search("Address</dt><dd>(.*?)<", shown.text)[1]

        assert seen_from("127.0.0.2", "https") == "192.0.2.9"
        assert seen_from("127.0.0.2", "http") == "redirected"
        assert seen_from("127.0.0.1", "http") == "127.0.0.1"
