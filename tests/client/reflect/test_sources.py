"""Finding and reading transcripts, through the command and the MCP tool's function."""

import io
import json
import os
import re
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cq_client import Client
from cq_client.cli import main
from cq_client.core.errors import InvalidInputError
from cq_client.reflect import reflect_for_agent
from cq_client.reflect.candidates import candidate_of
from cq_client.reflect.solved import solved_failures
from cq_client.reflect.transcripts import read_steps
from tests.support.agent_hosts import OPENSSL, OPENSSL_UNIT, Edit, Run, claude, codex, pi, write_transcript


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name in ("CQ_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    (tmp_path / "my app" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "my app")
    return tmp_path / "my app"


@pytest.fixture
def reflect(capsys):
    def reflect(*arguments):
        assert main(["reflect", *map(str, arguments), "--format", "json"]) == 0
        return [candidate["error"] for candidate in json.loads(capsys.readouterr().out)]

    return reflect


def solving(error, edits=1):
    return [Run("make", error, 2), *[Edit("Makefile")] * edits, Run("make")]


def claude_folder(started_in):
    return f"CLAUDE_CONFIG_DIR/projects/{re.sub('[^A-Za-z0-9]', '-', str(started_in))}"


def test_the_projects_latest_or_all_by_effort(reflect, project, tmp_path):
    conversations = [
        (f"{claude_folder(project)}/a.jsonl", claude, project, solving("Error: old", 3)),
        ("PI_CODING_AGENT_DIR/sessions/--app--/b.jsonl", pi, project, solving("Error: pi", 5)),
        (f"{claude_folder(project / 'web')}/c.jsonl", claude, project / "web", solving("Error: below", 2)),
        ("CODEX_HOME/sessions/2027/01/05/rollout-d.jsonl", codex, project, solving("Error: latest")),
        ("CODEX_HOME/sessions/2027/01/05/rollout-e.jsonl", codex, tmp_path, solving("Error: elsewhere")),
        (f"{claude_folder(project)}-2/f.jsonl", claude, f"{project}-2", solving("Error: a neighbour")),
    ]
    for moment, (name, host, folder, actions) in enumerate(conversations):
        os.utime(write_transcript(tmp_path / name, host(actions, str(folder))), (moment, moment))
    assert reflect() == ["Error: latest"]
    assert reflect("--all") == ["Error: pi", "Error: old", "Error: below", "Error: latest"]


def test_subagents_belong_to_their_conversation(reflect, project, tmp_path):
    write_transcript(tmp_path / claude_folder(project) / "a.jsonl", claude([]))
    write_transcript(tmp_path / claude_folder(project) / "a/subagents/agent-1.jsonl", claude(solving("Error: sub")))
    assert reflect() == ["Error: sub"]


def test_one_ruined_transcript_does_not_hide_the_others(capsys, project, tmp_path):
    write_transcript(tmp_path / claude_folder(project) / "a.jsonl", claude(solving("Error: x")))
    (tmp_path / claude_folder(project) / "b.jsonl").write_text('{"type": "user"},\n{"type": "user"},\n{"type": "user"}')
    assert main(["reflect", "--all"]) == 0
    printed = capsys.readouterr()
    assert "Error: x" in printed.out
    assert "Skipped b.jsonl" in printed.err


def test_with_no_conversation_there_is_nothing_and_nothing_is_stored(reflect, tmp_path):
    assert reflect() == []
    assert reflect(write_transcript(tmp_path / "t.jsonl", claude(solving("Error: x") * 2))) == ["Error: x"]
    assert not (tmp_path / "CQ_HOME").exists()


def test_what_the_store_knows_is_left_out(reflect, tmp_path):
    transcript = write_transcript(tmp_path / "t.jsonl", claude(solving(OPENSSL) + solving("Error: new")))
    assert len(reflect(transcript)) == 2
    Client().propose(**OPENSSL_UNIT)
    assert reflect(transcript) == ["Error: new"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data + b'{"type": "user", "mess',
        lambda data: b"\xef\xbb\xbf" + data.partition(b"\n")[2],
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"\xff garbage\n[1]\n" + b"[" * 100_000 + b"\n" + data,
    ],
)
def test_a_file_as_it_is_really_saved(reflect, tmp_path, saved):
    transcript = write_transcript(tmp_path / "t.jsonl", claude(solving("Error: x")))
    transcript.write_bytes(saved(transcript.read_bytes()))
    assert reflect(transcript) == ["Error: x"]


@pytest.mark.parametrize(
    ("name", "cause"), [("none.jsonl", "No such file"), ("notes.md", "not a Claude"), (".", "directory")]
)
def test_what_is_no_transcript_is_refused(capsys, project, name, cause):
    (project / "notes.md").write_text("# Notes\n")
    assert main(["reflect", name]) == 1
    assert cause in capsys.readouterr().err


def test_the_tool_reads_only_the_hosts_folders(project, tmp_path):
    inside = write_transcript(tmp_path / claude_folder(project) / "a.jsonl", claude(solving("Error: x")))
    outside = write_transcript(tmp_path / "b.jsonl", claude(solving("Error: y")))
    inside.with_name("link.jsonl").symlink_to(outside)
    assert "Error: x" in reflect_for_agent(str(inside))
    for path in (outside, inside.with_name("link.jsonl"), inside.parent / "../../../b.jsonl", f"{inside}\0", "\ud83d"):
        with pytest.raises(InvalidInputError, match="path"):
            reflect_for_agent(str(path))


def test_the_tools_reply_is_short_and_says_that_it_was_cut(project, tmp_path):
    actions = [step for number in range(1, 100) for step in solving(f"Error: {'x' * number} {'失败 ' * 90}")]
    write_transcript(tmp_path / claude_folder(project) / "a.jsonl", claude(actions))
    reply = reflect_for_agent(None)
    assert len(reply.encode()) < 13_000
    assert "more were cut" in reply


def test_memory_does_not_grow_with_the_transcript(reflect, tmp_path):
    filler = [Run("cat big.txt", "some text\n" * 2000), Run("make", "Error: unsolved", 2)] * 400
    transcript = write_transcript(tmp_path / "t.jsonl", claude([*filler, *[Run("ls")] * 60, *solving("Error: x")]))
    reflect(transcript)
    tracemalloc.start()
    assert reflect(transcript) == ["Error: x"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < transcript.stat().st_size / 4


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@settings(max_examples=300)
@given(
    st.sampled_from([claude, codex, pi]),
    st.integers(0, 1000),
    st.sampled_from([None, True, 7, "", "\ud83d\0\x1b[2J", "{", [], [None], [[]], {}, {"text": 1}, {"type": []}]),
)
def test_any_value_in_any_field_gives_printable_candidates(host, place, value):
    records = host(solving("Error: x"))
    places = list(slots(records))
    container, key = places[place % len(places)]
    container[key] = value
    data = "".join(json.dumps(record) + "\n" for record in records)
    for solved in solved_failures(read_steps(io.StringIO(data))):
        candidate = candidate_of(solved)
        assert (candidate["command"] + candidate["error"] + candidate["resolution"]).isprintable()
