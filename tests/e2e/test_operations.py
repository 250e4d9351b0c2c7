"""Starting, probing and stopping a real server."""

import json
import re
import socket
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import urlopen

import httpx2
import psycopg
import pytest

from cq_client.core.protocol import MAX_REQUEST_BYTES
from cq_site.web.serving import MAX_HEAD_BYTES
from tests.support.cast import fields
from tests.support.servers import Server, free_port, run, wait_for

TOKEN = "a-token-for-the-metrics"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("operations") / "server", CQ_METRICS_TOKEN=TOKEN, CQ_LOG_LEVEL="info"
    ) as server:
        server.key = server.add_user("alice", "acme")
        yield server


def http(server, token=None):
    return httpx2.Client(base_url=server.url, headers={"Authorization": f"Bearer {token or server.key}"}, timeout=60)


def test_probes_answer_under_any_host_name_and_metrics_need_their_token(server):
    for path in ("/healthz", "/readyz"):
        assert httpx2.get(server.url + path, headers={"Host": "10.0.0.7"}).json()["status"] == "ok"
    assert httpx2.get(f"{server.url}/metrics").status_code == 401
    assert http(server).get("/metrics").status_code == 401
    assert "cq_queue_depth" in http(server, TOKEN).get("/metrics").text


def test_any_process_reports_the_requests_of_all(server):
    with Server(server.folder, CQ_BASE_URL="http://127.0.0.1") as other:
        for target in (server, other, other):
            http(target, server.key).get("/api/v1/knowledge/stats")
        other.processes[0].terminate()
        other.processes[0].wait()
    counted = 'cq_requests_total{method="GET",route="/api/v1/knowledge/stats",status="200"} 3.0'
    assert counted in http(server, TOKEN).get("/metrics").text


@pytest.mark.parametrize("path", ["/api/v1/knowledge", "/mcp", "/signin/"])
def test_a_body_over_the_limit_is_refused_before_it_is_sent(server, path):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("POST", path, headers={"Content-Length": str(MAX_REQUEST_BYTES + 1)})
    reply = connection.getresponse()
    assert reply.status == 413
    assert str(MAX_REQUEST_BYTES) in json.load(reply)["detail"]


def test_a_sender_that_goes_on_still_reads_the_refusal(server):
    with pytest.raises(HTTPError, match="413"):
        urlopen(f"{server.url}/api/v1/knowledge", bytes(4 * MAX_REQUEST_BYTES), timeout=30)


def test_a_chunked_body_is_read_up_to_the_limit(server):
    body = json.dumps(fields("Sent in chunks")).encode()
    assert http(server).post("/api/v1/knowledge", content=iter([body[:9], body[9:]])).status_code == 201
    assert http(server).post("/api/v1/knowledge", content=iter([b" " * MAX_REQUEST_BYTES, body])).status_code == 413


@pytest.mark.parametrize(("excess", "end", "status"), [(1, b"", 400), (1, b"\r\n\r\n", 400), (0, b"\r\n\r\n", 200)])
def test_headers_over_the_limit_are_refused_whether_they_end_or_not(server, excess, end, status):
    start = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nCookie: "
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(start.ljust(MAX_HEAD_BYTES + excess - len(end), b"a") + end)
        assert connection.recv(1000).startswith(b"HTTP/1.1 %d" % status)


@pytest.mark.parametrize("path", ["/", "/api/v1/knowledge?domains=any", "/static/cq/site.css"])
def test_another_host_name_is_refused_with_the_setting_to_change(server, path):
    reply = http(server).get(path, headers={"Host": "cq.example.com"})
    assert (reply.status_code, "CQ_BASE_URL" in reply.text) == (400, True)


def test_a_form_without_its_token_says_what_to_do(server):
    reply = httpx2.post(f"{server.url}/signout/")
    assert (reply.status_code, "reload the page" in reply.text) == (403, True)


def test_stalled_senders_hold_up_nobody(server):
    stalled = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(30)]
    head = f"POST /api/v1/knowledge HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.key}\r\n"
    for connection in stalled:
        connection.sendall(f"{head}Content-Length: 99\r\n\r\n{{".encode())
    assert http(server).get("/api/v1/knowledge?domains=any").status_code == 200
    for connection in stalled:
        connection.close()


def test_the_log_is_json_without_credentials_or_text(server):
    link, api = server.command("signin", "alice"), http(server)
    api.get("/api/v1/knowledge", params={"q": "zebra"})
    api.post("/api/v1/knowledge", json=fields("A zebra fails the build"))
    api.post("/mcp", json={"zebra": "zebra"})
    api.get("/zebra", headers={"Host": "zebra.example"})
    api.post(link)  # refused, for want of a CSRF token
    api.delete("/api/v1/health")
    wait_for(lambda: '"DELETE"' in server.log.read_text())
    log = server.log.read_text().split("\n", 3)[3]  # after the first admin's link
    assert not re.search("|".join(["zebra", server.key[-20:], TOKEN, link.split("/")[-2]]), log)
    entries = [json.loads(line) for line in log.splitlines() if not line.startswith("cq is serving")]
    assert ("/signin/link/<str:secret>/", 403) in {(entry.get("route"), entry.get("status")) for entry in entries}


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("CQ_BASE_URL", "https://cq.example.com/below"),
        ("CQ_SECRET_KEY", "hunter2"),
        ("CQ_METRICS_TOKEN", "hunter2"),
        ("DATABASE_URL", "mysql://cq:hunter2@127.0.0.1/cq"),
        ("DATABASE_URL", "postgres://cq:hunter2@127.0.0.1:port/cq"),
        ("DATABASE_URL", "postgres://cq:hunter2@127.0.0.1:{closed}"),
        ("DATABASE_URL", "postgres://cq:hunter2@127.0.0.1:{closed}/cq"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{closed}/first"),
    ],
)
def test_a_bad_setting_stops_the_start_by_name(tmp_path, name, setting):
    env = Server(tmp_path, **{name: setting.format(closed=free_port())}).env
    done = run("cq-server", "serve", "--port", 0, env=env, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {name}: ")
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize("name", ["secret-key", "address"])
def test_a_data_folder_that_cannot_be_used_stops_the_start(tmp_path, name):
    (tmp_path / name).mkdir()  # unlike a missing permission, this also stops root
    done = run("cq-server", "serve", "--port", 0, env=Server(tmp_path).env, check=False)
    assert re.fullmatch(f"Error: CQ_DATA_DIR: .*{name}'\n", done.stderr)


def test_an_argument_that_is_not_text_is_refused_in_one_line(server):
    done = run("cq-server", "adduser", "zo\udce9", env=server.env, check=False)
    assert re.fullmatch("Error: 'utf-8' codec .*\n", done.stderr)


def test_a_damaged_database_stops_the_start(tmp_path):
    (tmp_path / "cq.sqlite3").write_text("not a database" * 100)
    done = run("cq-server", "serve", "--port", 0, env=Server(tmp_path).env, check=False)
    assert done.stderr == "Error: CQ_DATA_DIR: the database cannot be used: file is not a database\n"


def test_processes_that_start_at_once_make_one_database_and_one_admin(tmp_path):
    server, ports = Server(tmp_path / "server"), [free_port() for _ in range(3)]
    try:
        for port in ports:
            server.spawn("serve", "--port", port)
        wait_for(lambda: server.log.read_text().count("Sign in as admin") == 3, 120)
        assert all(httpx2.get(f"http://127.0.0.1:{port}/readyz", timeout=60).status_code == 200 for port in ports)
    finally:
        server.stop()


def test_a_worker_that_cannot_finish_its_job_still_stops(production_server):
    _, worker = production_server.processes
    with psycopg.connect(production_server.env["DATABASE_URL"]) as database:
        database.execute("LOCK review_nomination")
        blocked = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'review_nomination'::regclass"
        wait_for(lambda: database.execute(blocked).fetchone())  # its sweep
        worker.terminate()
        assert worker.wait(60) == 0
