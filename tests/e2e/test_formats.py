"""What format 1 wrote opens, whole. Never make these samples again: a later format must migrate them."""

import gzip
import json
from pathlib import Path

import pytest

from tests.support.servers import Machine, Server

SAMPLES = Path(__file__).parent.parent / "data" / "formats" / "1"


def lines(text):
    return sorted((json.loads(line) for line in text.splitlines()), key=lambda unit: unit["id"])


def sample_lines(name):
    return lines((SAMPLES / name).read_text(encoding="utf-8"))


def unpack(name, folder):
    folder.mkdir()
    (folder / name).write_bytes(gzip.decompress((SAMPLES / f"{name}.gz").read_bytes()))
    return folder


def test_the_server_database_opens_and_takes_writes(tmp_path):
    with Server(unpack("cq.sqlite3", tmp_path / "server")) as server:
        assert lines(server.command("export", "--org", "acme")) == sample_lines("export.jsonl")
        (waiting,) = server.waiting()
        server.approve(waiting["unit_id"], "reviewer")
        teammate = Machine(tmp_path / "client", server, server.command("apikey", "teammate"))
        teammate.cq("sync")
        assert teammate.json("status")["total_count"] == len(sample_lines("export.jsonl")) + 1
        assert teammate.json("query", waiting["summary"])[0]["id"] == waiting["unit_id"]


def test_the_client_store_opens_and_finds_its_units(tmp_path):
    machine = Machine(unpack("store.db", tmp_path / "client"))
    own = sample_lines("own.jsonl")
    assert lines(machine.cq("export", "--local").stdout) == own
    for unit in own:
        assert machine.json("query", unit["extensions"]["cq:errors"][0])[0]["id"] == unit["id"]


def test_the_export_file_imports_on_both_sides(tmp_path):
    server, machine = Server(tmp_path / "server"), Machine(tmp_path / "client")
    server.command("import", SAMPLES / "export.jsonl", "--org", "acme", "--approve")
    machine.cq("import", SAMPLES / "export.jsonl")
    assert lines(server.command("export")) == sample_lines("export.jsonl")
    assert lines(machine.cq("export").stdout) == [unit | {"tier": "local"} for unit in sample_lines("export.jsonl")]


@pytest.mark.parametrize("number", [2, "1"])
def test_a_line_of_another_format_is_refused(tmp_path, number):
    file = tmp_path / "newer.jsonl"
    file.write_text(json.dumps(sample_lines("export.jsonl")[0] | {"extensions": {"cq:format": number}}))
    done = Machine(tmp_path / "client").cq("import", file, check=False)
    assert (done.returncode, "newer cq" in done.stderr) == (1, True)
