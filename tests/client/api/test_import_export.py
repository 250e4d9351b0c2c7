import json
import shutil
import sqlite3
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cq_client import Client
from cq_client.core.errors import CqError
from cq_client.core.importing import read_units
from tests.support.stand_ins import fix

SAMPLES = Path(__file__).parents[2] / "data" / "upstream"
EXPECTED = json.loads((SAMPLES / "upstream-samples.json").read_text(encoding="utf-8"))
DASHED = "ku_0a1b2c3d-0a1b-4c3d-8a1b-0a1b2c3d4e5f"


def lines(path, *units):
    path.write_text("".join(json.dumps(unit) + "\n" for unit in units), encoding="utf-8")
    return path


def database(path, *units):
    """Left open, so that the rows are still in its write-ahead log."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE knowledge_units (id TEXT, data TEXT)")
    connection.executemany("INSERT INTO knowledge_units VALUES (?, ?)", [(u["id"], json.dumps(u)) for u in units])
    return connection


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["upstream-local.db", "upstream-server.db"])
def test_upstreams_databases_are_read_whole_and_never_written(name, tmp_path):
    shutil.copy(SAMPLES / name, tmp_path)
    before, expected = contents(tmp_path), EXPECTED[name]
    read = {item.unit["id"]: item for item in read_units(tmp_path / name)}
    assert contents(tmp_path) == before
    assert len(read) == expected["units"]
    assert sum(item.unit["confirmations"] for item in read.values()) == expected["confirmations_sum"]
    assert sum(len(item.unit["flags"]) for item in read.values()) == sum(expected["flags_by_reason"].values())
    for row in expected["expected_rows"]:
        item, data = read[row["id"]], row["data"]
        assert {name: item.unit[name] for name in data["insight"]} == data["insight"]
        assert item.unit["confidence"] == data["evidence"]["confidence"]
        assert (item.unit["extensions"], item.unit["created_by"]) == (data.get("extensions") or {}, data["created_by"])
        assert datetime.fromisoformat(item.unit["last_confirmed"]) == datetime.fromisoformat(
            data["evidence"]["last_confirmed"]
        )
        assert (item.status, item.reviewed_by) == (row.get("status", ""), row.get("reviewed_by") or "")


def test_old_spellings_are_converted_and_old_ids_still_resolve(local, tmp_path):
    old = {
        "id": DASHED,
        "domain": ["Legacy"],
        "tier": "TIER_PRIVATE",
        "insight": {"summary": "s", "detail": "d", "action": "a"},
        "flags": [{"reason": "FLAG_REASON_DUPLICATE", "timestamp": "2026-03-01 10:00:00", "duplicate_of": DASHED}],
    }
    source = database(tmp_path / "local.db", old)
    [item] = read_units(tmp_path / "local.db")
    plain = DASHED.replace("-", "")
    assert (item.unit["id"], item.old_id, item.unit["tier"]) == (plain, DASHED, "private")
    assert item.unit["flags"] == [
        {"reason": "duplicate", "timestamp": "2026-03-01T10:00:00.000000Z", "duplicate_of": plain}
    ]
    local.import_file(tmp_path / "local.db")
    assert local.confirm(DASHED).id == local.query(["legacy"])[0].id == plain
    source.close()


def test_a_database_unit_over_the_limits_is_kept_whole_and_redacted(local, tmp_path):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    database(tmp_path / "local.db", fix("long", id="7", detail="word " * 2000 + token)).close()
    report = local.import_file(tmp_path / "local.db")
    [unit] = local.query(["build"])
    assert report.over_limits[unit.id].startswith("detail:")
    assert unit.detail.startswith("word " * 2000)
    assert token not in unit.detail


@pytest.mark.parametrize(
    "excess", [{"detail": "word " * 2000}, {"summary": ""}, {"domains": []}, {"extensions": {"no colon": 1}}], ids=min
)
def test_the_export_of_a_unit_over_the_limits_imports_again_until_it_is_edited(local, tmp_path, excess):
    database(tmp_path / "local.db", fix("odd", id="7", **excess)).close()
    problems = local.import_file(tmp_path / "local.db").over_limits
    [exported] = [unit.to_dict() for unit in local.export()]
    with Client(home=tmp_path / "second") as second:
        assert second.import_file(lines(tmp_path / "units.jsonl", exported)).over_limits == problems != {}
        assert [unit.to_dict() for unit in second.export()] == [exported]
        assert second.edit(exported["id"], **fix("odd"), extensions={}).to_dict()["extensions"] == {}
    del exported["extensions"]["cq:over_limits"]
    with pytest.raises(CqError, match=f"line 1: {next(iter(excess))}"):
        local.import_file(lines(tmp_path / "units.jsonl", exported))


@pytest.mark.parametrize(
    ("excess", "message"),
    [
        ({"detail": "word " * 20_000}, "too long to keep"),
        ({"domains": [f"tag{number}" for number in range(10_000)]}, "too long to keep"),
        ({"extensions": {"a:b": "word " * 20_000}}, "too long to keep"),
        ({"extensions": {"a:b": json.loads("[" * 500 + "]" * 500)}}, "extensions: must be nested"),
        ({"flags": [{"reason": "stale", "detail": "word " * 20_001}]}, "flags.0.detail"),
    ],
    ids=["detail", "domains", "extensions", "depth", "flag"],
)
def test_neither_the_mark_nor_a_database_brings_in_text_without_bound(local, tmp_path, excess, message):
    unit = fix("huge", id="7", **excess)
    database(tmp_path / "local.db", unit).close()
    lines(tmp_path / "units.jsonl", unit | {"extensions": unit.get("extensions", {}) | {"cq:over_limits": "yes"}})
    for name in ("local.db", "units.jsonl"):
        with pytest.raises(CqError, match=message):
            local.import_file(tmp_path / name)
    assert list(local.export()) == []


def test_an_export_can_be_piped_into_an_import(local, command, tmp_path):
    unit = local.propose(**fix("größe"))
    command("import", "-", "--home", tmp_path / "second", stdin=command("export").stdout)
    with Client(home=tmp_path / "second") as second:
        assert list(second.export()) == [unit]


@pytest.mark.parametrize("key", ["cq:format", "cq:errors", "cq:why"])
def test_an_extension_that_an_export_would_lose_is_refused(local, key):
    with pytest.raises(CqError, match=f"extensions: must not hold {key}"):
        local.propose(**fix("x", extensions={key: 2}))


def test_a_database_unit_with_a_number_that_json_lacks_is_named(local, tmp_path):
    database(tmp_path / "local.db", fix("odd", id="7", extensions={"a:b": float("nan")})).close()
    with pytest.raises(CqError, match="unit '7': extensions"):
        local.import_file(tmp_path / "local.db")


def test_importing_twice_changes_nothing_and_near_repeats_stay(local, tmp_path):
    path = lines(tmp_path / "units.jsonl", fix("one"), fix("one"), fix("one", summary="One breaks!"), fix("two", x=1))
    assert (local.import_file(path).imported, local.confirm(local.query(["build"])[0].id).confidence) == (3, 0.6)
    before = list(local.export())
    assert (local.import_file(path).imported, list(local.export())) == (0, before)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b"{", "not valid JSON"),
        (b"[]", "JSON object"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"summary": "caf\xe9"}', "not UTF-8"),
        (json.dumps(fix("x", summary="")).encode(), "summary"),
        (json.dumps(fix("x", evidence={"confidence": 7})).encode(), "confidence"),
        (json.dumps(fix("x", insight="text")).encode(), "insight"),
        (json.dumps(fix("x", created_by="\ud83d")).encode(), "created_by"),
        (json.dumps(fix("x", flags=[{"reason": "stale", "detail": "\ud83d"}])).encode(), "flags"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_stored(local, tmp_path, bad, message):
    (tmp_path / "units.jsonl").write_bytes(json.dumps(fix("good")).encode() + b"\n\n" + bad)
    with pytest.raises(CqError, match=f"line 3: .*{message}"):
        local.import_file(tmp_path / "units.jsonl")
    assert (local.status()["total_count"], local.query(["build"])) == (0, [])


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    clean = lines(tmp_path / "clean.jsonl", fix("größe"), fix("two"))
    (tmp_path / "saved.jsonl").write_bytes(b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert [i.unit["id"] for i in read_units(tmp_path / "saved.jsonl")] == [i.unit["id"] for i in read_units(clean)]


text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30)


@settings(max_examples=25)
@given(text.filter(str.strip), text, st.lists(text, max_size=2), st.sampled_from(["", "error: no such frob"]))
def test_export_then_import_gives_equal_units(tmp_path_factory, summary, detail, dead_ends, error):
    folder = tmp_path_factory.mktemp("round")
    with Client(home=folder / "first") as first, Client(home=folder / "second") as second:
        fields = fix(
            "x", summary=summary + "x", detail=detail, dead_ends=dead_ends, error=error, extensions={"a:b": [1]}
        )
        old, new = first.propose(**fields), first.propose(**fix("new"), force=True)
        first.flag(new.id, "harmful", detail=detail)
        first.supersede(old.id, new.id)
        exported = [unit.to_dict() for unit in first.export()]
        second.import_file(lines(folder / "units.jsonl", *exported))
        assert [unit.to_dict() for unit in second.export()] == exported
        assert second.query(["build"]) == first.query(["build"])
