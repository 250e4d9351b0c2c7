import json
import shutil
from pathlib import Path

import pytest

from cq_client import cli, settings
from cq_client.core.errors import CqError
from cq_client.identity import tokens
from cq_client.sync.transport import Response
from tests.support.stand_ins import closed_port, fix, served_unit

UPSTREAM_DB = Path(__file__).parents[2] / "data" / "upstream" / "upstream-local.db"
PROPOSE = ["propose", "--summary", "Port is taken", "--detail", "An old process.", "--action", "Stop it."]
WORDS = "Đường dẫn → 失败"


def test_upstreams_commands_and_flags_work(command):
    tags = ["--domain", "net", "--domain", "dev", "--language", "go", "--framework", "gin", "--pattern", "ports"]
    unit_id = command("--timeout", "1m30s", *PROPOSE, *tags).out.removeprefix("Proposed: ").strip()
    assert "0.6" in command("confirm", unit_id, "--db-path", "nowhere.db").out
    assert "0.45" in command("flag", unit_id, "--reason", "stale", "--detail", "Fixed since").out
    [unit] = command("query", *tags, "--limit", "0", "--format", "json").json()
    assert (unit["id"], unit["context"]) == (unit_id, {"languages": ["go"], "frameworks": ["gin"], "pattern": "ports"})
    assert "may be stale" in command("query", "--domain", "net").out
    status = command("status", "--format=json").json()
    assert (status["total_count"], status["tier_counts"], status["recent"][0]["id"]) == (1, {"local": 1}, unit_id)
    assert command("drain", "--dry-run", "--format", "json").json() == {"dry_run": True, "pending": 0}
    assert command("query", "--domain", "other", "--format", "json").json() == []


def test_text_survives_a_windows_code_page(command):
    error = f"error: {WORDS} cannot be opened".encode()
    command(*PROPOSE, "--domain", "x", "--dead-end", WORDS, "--error", "-", stdin=error, PYTHONIOENCODING="cp1252")
    [unit] = command("query", "-", "--format", "json", stdin=error + b"\n\xff\x00", PYTHONIOENCODING="cp1252").json()
    assert unit["extensions"]["cq:errors"] == [error.decode()]
    assert f"Failed: {WORDS}" in command("show", unit["id"], PYTHONIOENCODING="cp1252").out


def test_a_unit_cannot_steer_the_terminal(command, local):
    hostile = "a\x1b]0;title\x07\x9b2J\u202eb"
    unit = local.propose(**fix("x", summary=hostile, action=hostile, domains=["x", hostile]))
    for line in (["query", "--domain", "x"], ["status"], ["show", unit.id], ["export"]):
        assert not set(command(*line).out) & set("\x1b\x07\x9b")
    assert json.loads(command("export").out)["insight"]["summary"] == hostile


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (PROPOSE, "domains: is required"),
        (["confirm", "ku_1"], "unit_id: no knowledge unit has the id 'ku_1'"),
        (["query", "--limit", "many"], "argument --limit"),
        (["import", "missing.jsonl"], "missing.jsonl: No such file"),
        (["share", "--all"], "No server is set"),
        (["--addr", "example.com", "status"], "addr: must be like https://"),
        (["frobnicate"], "there is no command"),
    ],
)
def test_errors_go_to_stderr_and_exit_1(command, line, message):
    done = command(*line, status=1)
    assert (done.out, done.err[: len(message) + 7]) == ("", f"Error: {message}")


def test_history_shows_what_an_edit_changed(command, local):
    unit = local.propose(**fix("one"))
    command("edit", unit.id, "--action", "Do this instead")
    assert "- Fix: oneremedy onecure\n+ Fix: Do this instead" in command("show", unit.id, "--history").out


def test_a_stopped_server_costs_a_proposal_nothing(command):
    with closed_port() as url:
        proposed = command("--addr", url, "--api-key", "key", *PROPOSE, "--domain", "x", "--format", "json")
        assert "Stored locally only" in proposed.err
        failed = command("sync", status=1, CQ_ADDR=url, CQ_API_KEY="key")
    assert "cannot be reached" in failed.err
    assert "1 change(s) wait" in failed.err
    assert command("query", "--domain", "x", "--format", "json").json()[0]["id"] == proposed.json()["id"]


def test_upstreams_database_is_offered_once(command, tmp_path):
    (tmp_path / "data" / "cq").mkdir(parents=True)
    shutil.copy(UPSTREAM_DB, tmp_path / "data" / "cq" / "local.db")
    first, second = (command("query", "--domain", "sqlite", "--format", "json") for _ in range(2))
    assert ("cq import" in first.err, first.json(), second.err) == (True, [], "")
    assert "cq import" in command("status").out
    assert command("import", "--format", "json").json()["imported"] == 25
    assert "cq import" not in command("status").out


def test_follow_saves_a_key_privately_and_unfollow_forgets_all(command, feed, home_folder):
    unit_id = feed.publish(served_unit("public"), "commons")
    command("follow", f"{feed.url}/", "--api-key", "-", stdin=b"secret\r\n")
    assert feed.requests[0].headers["Authorization"] == "Bearer secret"
    assert (home_folder / "settings.json").stat().st_mode & 0o077 == 0
    assert unit_id in command("query", "--domain", "build").out
    command("unfollow", feed.url)
    assert unit_id not in command("query", "--domain", "build").out
    assert "secret" not in (home_folder / "settings.json").read_text()


@pytest.mark.parametrize("line", [["logout"], ["unfollow"], ["follow", "--team", "--api-key=key"]], ids=max)
def test_a_login_that_is_dropped_or_replaced_is_revoked(command, feed, home_folder, line):
    granted = Response(200, {}, b'{"access_token": "a", "refresh_token": "r", "expires_in": 3600}')
    settings.save_server(*tokens.save_login(str(home_folder), feed.url, granted), team=True)
    answer = feed.answer
    feed.answer = lambda request: (200, {}) if request.path == "/oauth/revoke" else answer(request)
    command(*line, feed.url)
    assert [request.body for request in feed.requests if request.path == "/oauth/revoke"] == [b"token=r"]
    assert list(home_folder.glob("login-*.json")) == []


def test_nominate_shows_all_that_would_become_public(command, local, feed):
    unit = local.propose(**fix("one", detail="seen\u200bunseen", error="error: no frob", extensions={"a:b": 1}))
    settings.save_server(feed.url, "key", team=False)
    shown = command("nominate", unit.id, "--dry-run").out
    assert (feed.operations, "seen\\u200bunseen" in shown, "error: no frob" in shown) == ([], True, True)
    public = command("nominate", unit.id, "--format", "json").json()["public"]
    assert public == {name: value for name, value in feed.operations[0]["content"].items() if value}


def test_a_key_stays_with_its_own_server(home_folder, monkeypatch):
    settings.save_server("https://Team.example:443/", "saved", team=True)
    settings.save_server("https://commons.example", team=False)
    assert settings.load().servers == (("https://team.example", "saved"), ("https://commons.example", ""))
    monkeypatch.setenv("CQ_ADDR", "https://other.example")
    assert settings.load().team == ("https://other.example", "")
    monkeypatch.setenv("CQ_API_KEY", "inherited")
    assert settings.load().servers == (("https://other.example", "inherited"), ("https://commons.example", ""))
    assert settings.load(addr="https://third.example").team.key == ""
    assert "inherited" not in repr(settings.load())


@pytest.mark.parametrize(("given", "seconds"), [("5", 5), (2.5, 2.5), ("500ms", 0.5), ("1m30s", 90), ("", None)])
def test_timeouts_are_seconds_or_durations(home_folder, given, seconds):
    assert settings.load(timeout=given).timeout == seconds


def test_a_damaged_settings_file_is_never_overwritten(home_folder):
    home_folder.mkdir()
    (home_folder / "settings.json").write_text('{"servers": {')
    with pytest.raises(CqError, match=r"settings\.json is damaged"):
        settings.save_server("https://team.example", team=True)
    assert (home_folder / "settings.json").read_text() == '{"servers": {'


@pytest.mark.parametrize("name", [name for name in cli.COMMANDS if name != "hook"])
def test_every_listed_command_has_help(name, capsys):
    for line in ([name, "--help"], ["help", name]):
        with pytest.raises(SystemExit, match="0"):
            cli.main(line)
        assert capsys.readouterr().out.startswith(f"usage: cq {name} ")


def test_the_hook_has_help_too(command):
    assert "cq hook HOST" in command("hook", "--help").out
