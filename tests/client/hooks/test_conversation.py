"""What an agent is told over a conversation, and what is kept of it."""

import os
import re
import stat
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cq_client import Client
from cq_client.home import home_folder
from cq_client.hooks import journal
from cq_client.hooks.events import SUBSCRIPTIONS
from cq_client.reflect import reflect_for_agent
from tests.support.agent_hosts import OPENSSL, Run, codex, event, write_transcript

FAILURE = Run("npm run build", OPENSSL, 1)
PASS = Run("npm run build", "built")
UNKNOWN = Run("python app.py", "ModuleNotFoundError: No module named 'yaml'", 1)
STRUGGLE = [UNKNOWN, Run("pip install yml"), UNKNOWN, Run("pip install pyyaml")]
SED = "sed: -e expression #1, char 9: unterminated address regex"
SOLVED = Run("python app.py", "ok")


def reference(reminder):
    return re.search(r'error="(captured:\w+)"', reminder)[1]


def stored(cq_home):
    return [path for path in (cq_home / "journal").rglob("*") if path.is_file()]


def test_a_tip_comes_once_in_each_conversation(tell, unit_id, project):
    assert unit_id in tell(FAILURE)
    assert tell(FAILURE) == ""
    assert unit_id in tell(FAILURE, session="s2")
    assert unit_id in tell(event("claude", FAILURE, project) | {"agent_id": "helper"})


def test_a_failure_behind_a_pipe_gets_its_tip(tell, unit_id):
    assert unit_id in tell(Run("npm run build 2>&1 | tail", OPENSSL))


def test_a_mere_complaint_is_looked_up_only_where_the_exit_code_is_hidden(tell):
    complaint = "Cannot connect to the Docker daemon. Is the docker daemon running?"
    unit = Client().propose(summary="No daemon", detail="d", action="Start it", domains=["docker"], error=complaint)
    assert tell(Run("./status", complaint)) == ""
    assert unit.id in tell(Run("docker build . 2>&1 | tail", complaint))


@pytest.mark.parametrize(
    "run",
    [
        Run("grep -r envelope docs", OPENSSL),
        Run("cd docs && grep -rh 'a|b' . | head", OPENSSL),
        Run("git ls-files | xargs cat", OPENSSL),
        Run("for f in *.md; do cat $f; done", OPENSSL),
        Run("pwd && git status --short && tail notes", OPENSSL),
        Run("git log --format=%B", f"fatal: {OPENSSL}"),
        Run("diff a b", OPENSSL, 1),
        Run("git commit -F message", f"[main 1ec6c50] Fix {OPENSSL}\n 1 file changed, 2 insertions(+)"),
        Run("gh issue view 1", f"I get\n```\n{OPENSSL}\n```\non Node 20."),
        Run("npm test | tail", f"{OPENSSL}\n  ✔ reports old hashes\n\n  1 passing (2ms)"),
        Run("prove", f"{OPENSSL}\nAll tests successful.\nResult: PASS"),
    ],
    ids=lambda run: run.command,
)
def test_an_error_that_is_only_quoted_gets_no_tip(tell, unit_id, run):
    assert tell(run) == ""
    assert unit_id in tell(Run("docker logs web", OPENSSL))


@pytest.mark.parametrize("run", [Run("sed /x file", SED, 1), Run("sed /x file | head", SED)])
def test_a_command_that_shows_text_gets_a_tip_for_its_own_failure(tell, run):
    unit = Client().propose(summary="sed and slashes", detail="d", action="Close it", domains=["sed"], error=SED)
    assert unit.id in tell(run)


def test_codexs_exit_code_comes_from_its_transcript(tell, project, tmp_path):
    quiet = Run("npx knip", "Unused devDependencies (1)\ntailwindcss  package.json:94:6", 1)
    unit = Client().propose(
        summary="Knip and CSS", detail="d", action="Ignore it", domains=["knip"], error=quiet.output
    )
    records = codex([Run("ls"), quiet, Run("ls")], style="item")
    payload = event("codex", quiet, project) | {"tool_use_id": records[2]["payload"]["item"]["id"]}
    for record in records:
        record["payload"].pop("call_id", None)
    assert tell(payload, "codex") == ""
    assert unit.id in tell(payload | {"transcript_path": str(write_transcript(tmp_path / "r.jsonl", records))}, "codex")


def test_a_miss_and_an_interruption_are_silent(tell, unit_id, project):
    assert tell(UNKNOWN) == ""
    assert tell(event("claude", FAILURE, project) | {"is_interrupt": True}) == ""
    assert tell(event("cursor", FAILURE, project) | {"failure_type": "permission_denied"}, "cursor") == ""


def test_a_project_can_switch_cq_off(tell, unit_id, project, cq_home):
    (project / ".cq-disabled").touch()
    assert tell(FAILURE) == ""
    assert stored(cq_home) == []


@pytest.mark.parametrize("host", SUBSCRIPTIONS)
def test_a_pass_after_a_tip_brings_one_reminder_to_confirm(tell, unit_id, host):
    tell(FAILURE, host)
    assert tell(Run("npm run lint", "fine"), host) == ""
    reminder = tell(Run("NODE_OPTIONS=--openssl-legacy-provider npm run build", "built"), host)
    assert "`confirm`" in reminder
    assert unit_id in reminder
    assert [tell(run, host) for run in (PASS, FAILURE, PASS)] == ["", "", ""]
    assert Client().query(unit_id=unit_id)[0].confidence == 0.5


def test_a_client_with_another_home_counts_none_of_these_tips(tell, unit_id, tmp_path):
    tell(FAILURE)
    assert [Client(home=home).status()["tips"]["shown"] for home in (None, tmp_path / "other")] == [1, 0]


def test_a_confirmed_tip_is_counted_once_and_needs_no_reminder(tell, unit_id):
    journal.record_confirmation(home_folder(), unit_id)
    assert journal.tip_counts(home_folder()) == {}
    tell(FAILURE)
    Client().confirm(unit_id=unit_id)
    Client().confirm(unit_id=unit_id)
    assert tell(PASS) == ""
    assert list(journal.tip_counts(home_folder()).values()) == [{"shown": 1, "confirmed": 1}]


@pytest.mark.parametrize("host", SUBSCRIPTIONS)
def test_real_work_brings_one_reminder_to_propose(tell, host):
    assert [tell(run, host) for run in STRUGGLE] == [""] * 4
    reminder = tell(SOLVED, host)
    assert "`propose`" in reminder
    assert journal.captured_error(home_folder(), reference(reminder)) == UNKNOWN.output
    assert [tell(run, host) for run in (SOLVED, *STRUGGLE, SOLVED)] == [""] * 6


def test_a_captured_error_makes_the_next_agents_tip(tell):
    reminder = [tell(run) for run in (*STRUGGLE, SOLVED)][-1]
    fix = {"summary": "The yaml module is PyYAML", "detail": "Names differ.", "action": "pip install pyyaml"}
    unit = Client().propose(**fix, domains=["python"], error=reference(reminder))
    assert unit.id in tell(UNKNOWN, session="next")


def test_edits_are_work_but_a_single_quick_one_is_not(tell, project):
    def edit(session):
        arguments = {"file_path": str(project / "app.py"), "new_string": "private text"}
        return event("claude", SOLVED, project, session) | {"tool_name": "Edit", "tool_input": arguments}

    assert [tell(step, session="a") for step in (UNKNOWN, edit("a"), SOLVED)] == ["", "", ""]
    assert "`propose`" in [tell(step, session="b") for step in (UNKNOWN, edit("b"), UNKNOWN, edit("b"), SOLVED)][-1]
    assert [step["text"] for step in journal.Journal.of(home_folder(), "a").steps() if step["kind"] == "edit"] == [
        "app.py"
    ]


def test_a_call_reported_twice_is_one_try(tell, project):
    for payload in [event("cursor", run, project) for run in (UNKNOWN, Run("pip install pyyaml"), SOLVED)]:
        assert (tell(payload, "cursor"), tell(payload, "claude")) == ("", "")


def test_stopping_never_restarts_a_turn(tell, project):
    tell(UNKNOWN)
    stop = {"hook_event_name": "Stop", "session_id": "s1", "cwd": str(project)}
    assert [tell(stop | {"stop_hook_active": active}) for active in (False, True, False)] == ["", "", ""]


def test_reflect_uses_the_journal_on_other_hosts(tell, project, monkeypatch):
    for run in (*STRUGGLE, SOLVED):
        tell(run, "gemini")
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    reply = reflect_for_agent(None)
    assert "dead end: ran `pip install yml`" in reply
    assert "resolution: ran `pip install pyyaml`" in reply


def test_nothing_private_reaches_the_disk(tell, cq_home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "x9Y8z7"
    failure = Run(f"deploy --token {token}", f"Error: /home/dana/app refused {token} from 10.20.30.40", 1)
    padded = Run("login " + "x" * 980 + f" {token}")
    document = Run("cat > notes.txt <<EOF\nplainword\nEOF")
    for run in (failure, padded, document, Run("grep plainword x", "plainword"), failure, Run(failure.command)):
        reminder = tell(run, "cursor")
    assert journal.captured_error(home_folder(), reference(reminder)).startswith("Error: ~/app refused")
    kept = "".join(str(path.relative_to(cq_home)) + path.read_text() for path in stored(cq_home))
    assert [secret for secret in ("ghp_a1", "dana", "10.20", "plainword") if secret in kept] == []
    assert {stat.S_IMODE(path.stat().st_mode) for path in (cq_home, *cq_home.rglob("*"))} == {0o600, 0o700}


def test_nothing_is_kept_while_nothing_fails(tell, cq_home):
    for run in (PASS, Run("ls nowhere", "ls: nowhere: No such file or directory", 2)):
        tell(run)
    assert not cq_home.exists()


def test_the_journal_is_bounded_in_size_number_and_age(tell, cq_home, monkeypatch):
    monkeypatch.setattr(journal, "STEPS_BYTES", 2000)
    monkeypatch.setattr(journal, "CONVERSATIONS", 3)
    for _ in range(100):
        tell(UNKNOWN)
    assert sum(path.stat().st_size for path in stored(cq_home)) < 4500
    for session in "abcde":
        tell(UNKNOWN, session=session)
    assert len(journal.journals(home_folder())) == 3
    long_ago = time.time() - 15 * 86400
    for path in (cq_home / "journal").rglob("*"):
        os.utime(path, (long_ago, long_ago))
    tell({"hook_event_name": "SessionStart", "cwd": str(cq_home)})
    assert stored(cq_home) == []


def test_a_torn_line_spoils_no_other(tell):
    tell(UNKNOWN)
    with open(journal.journals(home_folder())[0].steps_path, "a") as steps:
        steps.write('\n{"kind": "fai')
    assert "`propose`" in [tell(run) for run in (*STRUGGLE[1:], SOLVED)][-1]


@pytest.mark.parametrize("name", ["", "captured:", "captured:0123456789", "captured:../../../x", "captured:\0"])
def test_an_unknown_reference_is_none(tell, name):
    tell(UNKNOWN)
    assert journal.captured_error(home_folder(), name) is None


SHELL_TEXT = st.lists(st.sampled_from([*"'\"\\ \n|&;<>()$=-/.#2\0", "cd", "EOF", "<<", "npm", "run", "sh", "Error: "]))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | SHELL_TEXT.map("".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["command", "stdout", "text"]), inner),
    max_leaves=4,
)


@given(st.sampled_from(list(SUBSCRIPTIONS)), SHELL_TEXT.map("".join), st.integers(0, 1), st.data())
def test_any_value_in_any_field_gives_no_tip_and_no_fault(tell, project, host, command, code, data):
    payload = event(host, Run(command, "Error: x", code), project)
    payload[data.draw(st.sampled_from(sorted(set(payload) - {"cwd", "workspace_roots"})))] = data.draw(VALUES)
    assert "[cq tip]" not in tell(payload, host)
