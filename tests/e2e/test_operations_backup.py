"""Backups, the move between the two kinds of database, and exports."""

import gzip
import json
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx2
import pytest

from benchmarks import corpus
from tests.support.cast import fields
from tests.support.servers import SCRIPTS, Machine, Server, new_postgres_database, run, wait_for

ODD = fields(
    "Tabs\tand \\N in 失败 😀", detail='A line\r\n\\. and "quotes"', extensions={"a:b": [None, 0.1, {"c": True}]}
)


def api(server, key):
    return httpx2.Client(base_url=f"{server.url}/api/v1", headers={"Authorization": f"Bearer {key}"}, timeout=60)


def tables_in(backup):
    tables = {}
    for line in map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()):
        if isinstance(line, list):
            tables[next(reversed(tables))]["rows"].append(line)
        elif "table" in line:
            tables[line["table"]] = line | {"rows": []}
    for table in tables.values():
        table["rows"].sort(key=lambda row: json.dumps(row, sort_keys=True))
    return tables


def answers(server, key):
    searches = [*corpus.tag_queries(10), *({"text": text} for text in corpus.error_queries(10, 200))]
    return [api(server, key).post("/knowledge/search", json=search).json()["data"] for search in searches]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A running embedded server with a little of everything, and its backup."""
    folder = tmp_path_factory.mktemp("backup")
    with Server(folder / "server") as server:
        server.key, server.backup = server.add_user("alice", "acme", "reviewer"), folder / "backup.gz"
        server.command("import", corpus.corpus_file(folder, 200), "--org", "acme", "--approve")
        unit_id = api(server, server.key).post("/knowledge", json=ODD).json()["id"]
        server.approve(unit_id, "alice")
        api(server, server.key).post(f"/knowledge/{unit_id}/flags", json={"reason": "stale"}).raise_for_status()
        server.command("backup", server.backup)
        yield server


def test_a_move_to_postgresql_and_back_keeps_every_row(source, tmp_path):
    assert stat.S_IMODE(source.backup.stat().st_mode) == 0o600
    machine = Machine(tmp_path / "home", source, source.key)
    with new_postgres_database() as url:
        moved = Server(tmp_path / "moved", DATABASE_URL=url)
        assert "sign in again" in moved.command("restore", source.backup)
        moved.command("backup", tmp_path / "moved.gz")
        with moved:
            assert answers(moved, source.key) == answers(source, source.key)
            assert any(answers(moved, source.key))
            assert api(moved, source.key).post("/knowledge", json=fields("New rows get new ids")).status_code == 201
            machine.env["CQ_ADDR"] = moved.url
            machine.cq("sync")
    assert len(machine.cq("export").stdout.splitlines()) == 201
    back = Server(tmp_path / "back", CQ_SECRET_KEY=(tmp_path / "moved" / "secret-key").read_text())
    with (tmp_path / "moved.gz").open("rb") as piped:
        said = subprocess.check_output([SCRIPTS / "cq-server", "restore", "-"], env=back.env, stdin=piped)
    assert b"sign in again" not in said
    (tmp_path / "back.gz").write_bytes(subprocess.check_output([SCRIPTS / "cq-server", "backup", "-"], env=back.env))
    assert tables_in(source.backup) == tables_in(tmp_path / "moved.gz") == tables_in(tmp_path / "back.gz")


def test_nothing_is_overwritten(source):
    before = source.backup.read_bytes()
    assert "holds data" in run("cq-server", "restore", source.backup, env=source.env, check=False).stderr
    assert "exists" in run("cq-server", "backup", source.backup, env=source.env, check=False).stderr
    assert source.backup.read_bytes() == before


def test_a_bad_backup_restores_nothing(source, tmp_path):
    whole, target = source.backup.read_bytes(), Server(tmp_path / "server")
    text = gzip.decompress(whole)
    for content, complaint in [
        (whole[: len(whole) * 9 // 10], "not a whole file"),
        (gzip.compress(text[: text.rindex(b'{"table"')]), "not a whole file"),
        (b'{"summary": "an export"}', "not a whole file"),
        (gzip.compress(text.replace(b"0001_initial", b"0002_later")), "the cq-server that wrote it"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        done = run("cq-server", "restore", tmp_path / "bad", env=target.env, check=False)
        assert done.returncode == 1
        assert complaint in done.stderr
    assert target.command("restore", source.backup).startswith("Restored")


def test_a_backup_under_writes_is_one_moment(any_server, tmp_path):
    client, written = api(any_server, any_server.add_user("alice")), []

    def write():
        for number in count():
            written.append(client.post("/knowledge", json=fields(f"Note {number}")).raise_for_status())
            if (tmp_path / "backup").exists():
                return

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            wait_for(lambda: written)
            any_server.command("backup", tmp_path / "backup")
        finally:
            (tmp_path / "backup").touch()
        writing.result()
    tables = tables_in(tmp_path / "backup")
    [units] = {len(tables[name]["rows"]) for name in ("knowledge_unit", "knowledge_revision", "index_keys")}
    assert 0 < units <= len(written)


def test_an_export_ends_quietly_when_its_reader_leaves(source):
    line = [SCRIPTS / "cq-server", "export", "--org", "acme"]
    with subprocess.Popen(line, env=source.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as export:
        export.stdout.close()
        assert (export.stderr.read(), export.wait()) == (b"", 0)


def test_an_export_imports_as_equal_content(source, tmp_path):
    exported = source.command("export", "--org", "acme")
    (tmp_path / "units.jsonl").write_text(exported)
    target = Server(tmp_path / "server")
    target.command("adduser", "bob", "--org", "acme")
    target.command("import", tmp_path / "units.jsonl", "--org", "acme", "--approve")
    again = target.command("export", "--org", "acme")
    assert list(map(json.loads, again.splitlines())) == list(map(json.loads, exported.splitlines()))
    assert len(again.splitlines()) == 201
