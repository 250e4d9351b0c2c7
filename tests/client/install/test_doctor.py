import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cq_client import settings
from cq_client.store.reading import STORE_FILE


class RefusesKeys(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(401)
        self.end_headers()
        self.wfile.write(b'{"detail": "Invalid API key", "code": "invalid_key"}')


def faults(machine):
    code = machine.cq("doctor", "--format", "json")
    found = {each["subject"]: each["message"] for each in json.loads(machine.out) if each["level"] == "fault"}
    assert code == bool(found)
    return found


def test_a_healthy_machine_with_no_server(machine):
    machine.cq("install", "claude", "opencode")
    (machine.home / ".cursor").mkdir()
    assert machine.cq("doctor") == 0
    assert [line.split()[:2] for line in machine.out.splitlines()] == [
        *(["ok", "store"], ["note", "server"], ["ok", "claude"], ["note", "cursor"], ["ok", "opencode"])
    ]


def test_a_broken_host_is_named_with_the_command_that_repairs_it(machine):
    machine.cq("install", "cursor", "gemini", "pi")
    (machine.home / ".cursor/hooks.json").unlink()
    machine.write(".gemini/settings.json", "{")
    found = faults(machine)
    assert found.keys() == {"cursor", "gemini"}
    assert "hooks.json. To update, run `cq install cursor`" in found["cursor"]
    assert "settings.json: is not valid JSON" in found["gemini"]
    machine.cq("install", "cursor")
    assert faults(machine).keys() == {"gemini"}


@pytest.mark.parametrize(
    ("host", "off"), [("claude", {"disableAllHooks": True}), ("gemini", {"hooksConfig": {"enabled": False}})]
)
def test_hooks_that_the_host_has_switched_off(machine, host, off):
    machine.write(f".{host}/settings.json", json.dumps(off))
    machine.cq("install", host)
    assert "All hooks are off" in machine.out
    assert next(iter(off)) in faults(machine)[host]


def test_codex_hooks_count_once_the_user_has_trusted_them(machine):
    machine.cq("install", "codex")
    assert "/hooks" in faults(machine)["codex"]
    trust = f'[hooks.state."{machine.home}/.codex/hooks.json:post_tool_use:0:0"]\ntrusted_hash = "sha256:1"\n'
    machine.write(".codex/config.toml", machine.read(".codex/config.toml") + trust)
    assert faults(machine) == {}


@pytest.mark.parametrize("offset", [0, 8192])
def test_a_damaged_store_does_not_end_the_checks(machine, offset):
    machine.cq("install", "pi")
    machine.cq("status")
    with (machine.cq_home / STORE_FILE).open("r+b") as store:
        store.seek(offset)
        store.write(b"\xff" * 4096)
    assert "away" in faults(machine)["store"]
    assert '"pi"' in machine.out


def test_a_server_that_is_down_and_has_no_key(machine, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("CQ_ADDR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        found = faults(machine)
    assert "check the address" in found["server"]
    assert "cq login http://127.0.0.1" in found["key"]
    assert "do not see this shell's CQ_ADDR" in machine.out


def test_a_refused_key_in_a_file_that_others_can_read(machine):
    with HTTPServer(("127.0.0.1", 0), RefusesKeys) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            settings.save_server(f"http://127.0.0.1:{server.server_port}", "the-old-key", team=True)
            (machine.cq_home / "settings.json").chmod(0o644)
            found = faults(machine)
        finally:
            server.shutdown()
    assert "cq login" in found["server"]
    assert "chmod 600" in found["key"]
    assert "the-old-key" not in machine.out
