"""Small HTTP servers on loopback that answer as a test tells them to."""

import json
import socket
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from cq_client.core.intake import prepare
from cq_client.core.units import new_id, new_unit

HANG, DROP = "hang", "drop"


class StandIn:
    """`answer(request)` gives `(status, body)` or `(status, body, headers)`, or HANG or DROP. It may be replaced."""

    def __init__(self, answer=None, tls=None):
        self.answer, self.requests, self.closing = answer or self.answer, [], threading.Event()
        self.http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.http.stand_in = self
        if tls:
            self.http.socket = tls.wrap_socket(self.http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.http.server_port}"

    def __enter__(self):
        threading.Thread(target=self.http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.http.shutdown()
        self.http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stand_in, url = self.server.stand_in, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(method=self.command, target=self.path, path=url.path, headers=self.headers, body=body)
        is_form = self.headers.get_content_subtype() == "x-www-form-urlencoded"
        request.query, request.json = parse_qs(url.query), None if is_form else json.loads(body or "null")
        stand_in.requests.append(request)
        answer = stand_in.answer(request)
        if answer == HANG:
            stand_in.closing.wait()
        elif answer != DROP:
            with suppress(ConnectionError):  # the client may have been killed
                self._reply(*answer)

    def do_POST(self):
        self.do_GET()

    def _reply(self, status, body, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def closed_port():
    """The address of a port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def fix(name, **fields):
    """The fields of a proposal that repeats no other."""
    return {
        "summary": f"{name} breaks",
        "detail": f"{name}cause {name}reason",
        "action": f"{name}remedy {name}cure",
        "domains": ["build"],
    } | fields


def served_unit(name, **fields):
    return new_unit(prepare(fix(name)).content) | {"reviewed": True, "created_by": "someone"} | fields


class Feed(StandIn):
    """Speaks the sync protocol from a list of changes, and applies no operation unless `result` says so."""

    def __init__(self, spaces=("org:acme", "commons"), tls=None):
        super().__init__(tls=tls)
        self.spaces, self.log, self.operations, self.usage = {space: {} for space in spaces}, [], [], []
        self.result = lambda operation: {"status": "applied", "unit_id": operation.get("unit_id", "")}

    def publish(self, unit, space="org:acme", **extra):
        self.log.append({"space": space, "id": unit["id"], "unit": unit, **extra})
        return unit["id"]

    def remove(self, unit_id, space="org:acme", **extra):
        self.log.append({"space": space, "id": unit_id, "unit": None, **extra})

    def answer(self, request):
        if not request.path.endswith("/sync"):
            return 200, {"data": []}
        sent = request.json
        results = [{"key": operation["key"], **self.result(operation)} for operation in sent["operations"]]
        for operation in sent["operations"]:
            (self.usage if operation["kind"] == "usage" else self.operations).append(operation)
        start = min(int(sent["cursors"].get(space, 0)) for space in self.spaces)
        end = min(len(self.log), start + sent["limit"])
        rules = {"requires_signatures": False, "mutes_commons": False, "muted": [], "may_nominate": True}
        spaces = [
            {"id": space, "name": space, "cursor": str(end), "remaining": len(self.log) - end} | rules | chosen
            for space, chosen in self.spaces.items()
        ]
        who = {"identity": "me/org:acme", "user": "me", "home": "org:acme", "reset": False}
        return 200, who | {
            "results": results,
            "spaces": spaces,
            "changes": self.log[start:end],
            "more": end < len(self.log),
        }


class UpstreamServer(StandIn):
    """The replies of a mozilla-ai/cq server, as observed on a real one."""

    def __init__(self):
        super().__init__()
        self.units, self.approved = {}, set()

    def answer(self, request):
        approved = [unit for unit_id, unit in self.units.items() if unit_id in self.approved]
        match request.method, request.path.removeprefix("/api/v1").split("/")[1:]:
            case "GET", ["knowledge"]:
                found = [unit for unit in approved if {*unit["domains"]} & {*request.query["domains"]}]
                return 200, {"data": found[: int(request.query["limit"][0])]}
            case "GET", ["knowledge", "stats"]:
                domains = Counter(domain for unit in approved for domain in unit["domains"])
                return 200, {"total_count": len(self.units), "domain_counts": domains}
            case "POST", ["knowledge", *_] if request.headers["Authorization"] != "Bearer key":
                return 401, {"detail": "Invalid API key"}
            case "POST", ["knowledge"]:
                return 201, self.add(request.json)
            case "POST", ["knowledge", unit_id, vote]:
                return self._vote(unit_id, vote, request.json)
        return 404, {"detail": "Not Found"}

    def add(self, proposal):
        moment = "2027-01-05T04:27:56.273639Z"
        evidence = {"confidence": 0.5, "confirmations": 1, "first_observed": moment, "last_confirmed": moment}
        unit = {"extensions": None, **proposal, "id": new_id(), "version": 1, "evidence": evidence, "tier": "private"}
        self.units[unit["id"]] = unit | {"superseded_by": None, "flags": []}
        return self.units[unit["id"]]

    def _vote(self, unit_id, vote, body):
        if unit_id not in self.approved:
            return 404, {"detail": "Knowledge unit not found"}
        if body and body["reason"] == "duplicate":
            return 500, b"Internal Server Error", {"Content-Type": "text/plain"}
        self.units[unit_id]["evidence"]["confidence"] += 0.1 if vote == "confirmations" else -0.15
        return 201, self.units[unit_id]
