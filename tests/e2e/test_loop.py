"""One agent's fix reaches a teammate's agent by the error alone, through real processes."""

import asyncio
import json
import re
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx2
import mcp
import psycopg
import pytest

from tests.support.servers import SCRIPTS, Machine, Server, run, wait_for

FIX = {
    "summary": "Settings are read before Django is configured",
    "detail": "Only manage.py says which settings module to use.",
    "action": "Set DJANGO_SETTINGS_MODULE and call django.setup() first.",
    "domains": ["django", "settings"],
}
FAILURE = """Traceback (most recent call last):
  File "{0}/{1}.py", line {2}, in <module>
    from {1}.models import Order
django.core.exceptions.ImproperlyConfigured: Requested setting {3}, but settings are not configured.
"""
FIRST_RUN = FAILURE.format("/home/one/shop", "billing", 8, "INSTALLED_APPS")
OTHER_RUN = FAILURE.format("/srv/ci/library", "loans", 131, "DATABASES")
SIGNIN_LINK = r"http://\S+/signin/link/\S+"


def call_tool(machine, tool, arguments):
    async def call():
        server = mcp.StdioServerParameters(command=str(SCRIPTS / "cq"), args=["mcp"], env=machine.env)
        async with mcp.Client(server) as agent:
            return await agent.call_tool(tool, arguments)

    with ThreadPoolExecutor(1) as pool:  # Playwright's event loop has this thread
        return pool.submit(asyncio.run, call()).result()


def found_after_sync(machine):
    machine.cq("sync")
    return [(unit["id"], unit["evidence"]["confidence"]) for unit in machine.json("query", "-", stdin=OTHER_RUN)]


def nomination_states(server):
    """Read from the database, since `review list` would screen by itself where no worker did."""
    url = server.env.get("DATABASE_URL")
    with psycopg.connect(url) if url else sqlite3.connect(server.folder / "cq.sqlite3") as database:
        return [state for (state,) in database.execute("SELECT state FROM review_nomination")]


def test_the_loop(any_server, page, tmp_path):
    server = any_server
    author, teammate, outsider = (
        Machine(tmp_path / name, server, server.add_user(name, org))
        for name, org in (("author", "acme"), ("teammate", "acme"), ("outsider", "other"))
    )
    server.command("adduser", "reviewer", "--org", "acme", "--role", "reviewer")

    reply = call_tool(author, "propose", FIX | {"error": FIRST_RUN})
    (unit_id,) = re.findall(r"ku_[0-9a-f]{32}", reply.content[0].text)
    assert found_after_sync(author) == [(unit_id, 0.5)]
    wait_for(lambda: nomination_states(server) == ["waiting"])
    assert found_after_sync(teammate) == []

    page.goto(server.command("signin", "reviewer"))
    page.goto(f"{server.url}/admin/")
    page.get_by_role("link", name=FIX["summary"]).click()
    page.get_by_role("button", name="Approve a").click()
    wait_for(lambda: nomination_states(server) == ["approved"])

    assert found_after_sync(teammate) == [(unit_id, 0.5)]
    teammate.cq("confirm", unit_id)
    assert found_after_sync(teammate) == found_after_sync(author) == [(unit_id, 0.6)]
    teammate.cq("flag", unit_id, "--reason", "incorrect")
    assert found_after_sync(teammate) == found_after_sync(author) == [(unit_id, 0.35)]

    assert found_after_sync(outsider) == []
    assert httpx2.get(f"{server.url}/api/v1/knowledge?domains=django").status_code == 401


def test_bad_input_reads_the_same_through_every_interface(embedded_server, tmp_path):
    key = embedded_server.add_user("author", "acme")
    machine = Machine(tmp_path / "author", embedded_server, key)
    api = httpx2.Client(base_url=f"{embedded_server.url}/api/v1", headers={"Authorization": f"Bearer {key}"})
    for summary in ("", "x" * 501):
        message = api.post("knowledge", json=FIX | {"summary": summary}).json()["detail"]
        done = machine.cq("propose", "--summary", summary, "--detail=d", "--action=a", "--domain=d", check=False)
        reply = call_tool(machine, "propose", FIX | {"summary": summary})
        assert message.startswith("summary: ")
        assert (done.returncode, done.stderr.strip()) == (1, f"Error: {message}")
        assert (reply.is_error, message in reply.content[0].text) == (True, True)
    unknown = "ku_" + "0" * 32
    message = api.post(f"knowledge/{unknown}/confirmations").json()["detail"]
    assert machine.cq("confirm", unknown, check=False).stderr.strip() == f"Error: {message}"
    assert message in call_tool(machine, "confirm", {"unit_id": unknown}).content[0].text


def test_the_first_run_prints_a_link_that_works_once(embedded_server, browser):
    link = re.search(SIGNIN_LINK, embedded_server.log.read_text())[0]
    page = browser.new_page()
    page.goto(link)
    assert page.inner_text("h1") == "Connect an agent"
    assert browser.new_page().goto(link).status == 403


def test_an_import_with_a_bad_line_names_it_and_stores_nothing(tmp_path):
    server, file = Server(tmp_path / "server"), tmp_path / "units.jsonl"
    file.write_text("\n".join(map(json.dumps, [FIX, FIX | {"summary": ""}])))
    done = run("cq-server", "import", file, "--org", "acme", "--approve", env=server.env, check=False)
    assert (done.returncode, "line 2" in done.stderr, "summary" in done.stderr) == (1, True, True)
    assert server.command("export") == ""


@pytest.mark.timeout(180)
def test_the_demo_plays_the_loop_and_touches_no_real_data(tmp_path, page):
    environment = Server(tmp_path / "real", DATABASE_URL="postgres://127.0.0.1:1/real").env
    with subprocess.Popen([SCRIPTS / "cq-server", "demo"], env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            said = ""
            while not (link := re.search(SIGNIN_LINK, said)):
                line = demo.stdout.readline()
                assert line, said
                said += line
            page.goto(link[0])
            page.get_by_role("link", name="Insights").click()
            assert re.search(r"[1-9]\s+waiting for review", page.inner_text("main"))
        finally:
            demo.send_signal(signal.SIGTERM)
    assert re.findall(r"confidence is now (0\.\d+)", said) == ["0.35", "0.6"]
    assert not (tmp_path / "real").exists()
