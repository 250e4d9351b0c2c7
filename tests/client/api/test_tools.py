import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cq_client import settings as client_settings
from cq_client.backend import LocalBackend
from cq_client.core import render, tools
from cq_client.core.search.query import Match
from cq_client.core.tools.schemas import EXAMPLES
from tests.support.stand_ins import fix, served_unit

UNIT_ID = re.compile(r"^ku_[0-9a-f]{32}", re.MULTILINE)


@pytest.fixture
def call(home_folder, tmp_path):
    backend = LocalBackend(client_settings.load(), str(tmp_path))
    yield lambda tool, **arguments: tools.call(backend, tool, arguments)
    backend.close()


@pytest.mark.parametrize("remote", [False, True])
def test_definitions_are_plain_and_short(remote):
    definitions = tools.definitions(remote=remote)
    assert [tool["name"] for tool in definitions] == ["query", "propose", "confirm", "flag", "reflect", "status"]
    for tool in definitions:
        for declared in tool["inputSchema"]["properties"].values():
            assert isinstance(declared["type"], str)
            assert declared["description"]
            assert ("items" in declared) == (declared["type"] == "array")
    assert not re.search(r"anyOf|oneOf|\$ref", json.dumps(definitions))
    assert len(json.dumps(definitions)) < 4840


@pytest.mark.parametrize("domains", ['["django","orm"]', "django, orm", "['django', 'orm']"])
def test_lists_and_numbers_may_arrive_as_strings(call, domains):
    for name in ("one", "two", "three", "four"):
        call("propose", **fix(name, domains=domains, extensions='{"a:b": 1}', dead_ends="this, and that", force="True"))
    plain = call("query", domains=["django", "orm"], limit=3)
    assert len(UNIT_ID.findall(plain.text)) == 3
    assert "Failed: this, and that" in plain.text
    assert (
        call("query", domains=domains, limit="3", languages=None) == call("query", domains=domains, limit=3.0) == plain
    )


def test_required_arguments_are_enough(call):
    unit_id = call("propose", **EXAMPLES["propose"]).text.split()[1]
    for tool in tools.definitions():
        example = EXAMPLES[tool["name"]] | {"unit_id": unit_id}
        reply = call(tool["name"], **{name: example[name] for name in tool["inputSchema"].get("required", [])})
        assert not reply.is_error, reply.text


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("propose", fix("x", action=None), "action: is required"),
        ("query", {"domains": [42]}, "domains: must be a list of strings"),
        ("query", {"limit": "many"}, "limit: must be a whole number"),
        ("flag", {"unit_id": "x", "reason": "boring"}, "reason: input should be 'stale'"),
    ],
)
def test_a_bad_call_names_the_field_and_shows_a_valid_one(call, tool, arguments, message):
    reply = call(tool, **arguments)
    assert (reply.is_error, reply.text[: len(message)]) == (True, message)
    assert json.loads(reply.text.partition("A valid call: ")[2]) == EXAMPLES[tool]


@pytest.mark.parametrize("word", ["word ", "失败失败失"])
def test_a_reply_is_bounded_and_says_that_it_was_cut(call, local, tmp_path, word):
    units = (fix(f"n{number}", detail=word * 1600, action=word * 400) for number in range(500))
    (tmp_path / "units.jsonl").write_text("\n".join(map(json.dumps, units)))
    local.import_file(tmp_path / "units.jsonl")
    reply = call("query", domains=["build"], limit=100_000).text
    assert len(reply.encode()) < 25_000
    assert "Cut" in reply.splitlines()[-1]
    assert word * 1599 in call("query", unit_id=UNIT_ID.search(reply)[0]).text


def test_only_the_best_unit_comes_whole(call, local):
    best, other = local.propose(**fix("best")), local.propose(**fix("other"))
    local.confirm(best.id)
    reply = call("query", domains=["build"]).text
    assert reply.startswith(render.DATA_NOTICE)
    assert [text in reply for text in (best.detail, other.summary, other.action, other.detail)] == [1, 1, 1, 0]


def test_a_repeat_says_so(call):
    first, again = call("propose", **fix("one")).text, call("propose", **fix("one")).text
    assert again.startswith("Already known")
    assert first.split()[1] in again


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.sampled_from([tool for tool in tools.definitions() if tool["inputSchema"]["properties"]]), st.data())
def test_any_arguments_get_a_reply_that_can_be_sent(call, tool, data):
    name = data.draw(st.sampled_from(sorted(tool["inputSchema"]["properties"])))
    assert call(tool["name"], **EXAMPLES[tool["name"]] | {name: data.draw(anything)}).text.encode()


forgery = st.lists(st.sampled_from(["\n", "\r", "\u2028", "\x1b[2J", "\x85", "ku_" + "0" * 32, "[cq tip]", "x" * 400]))


@given(forgery.map("".join), forgery.map("".join), forgery.map("".join))
def test_unit_text_cannot_leave_its_frame(summary, action, detail):
    unit = served_unit("x", summary=summary, action=action, detail=detail, dead_ends=[detail], errors=[action])
    match = Match(unit, 1, "why")
    tip = render.render_tip(match)
    assert len(tip) <= 700
    assert tip.startswith(f"{render.TIP_MARK} {unit['id']} (confidence 0.5, local)")
    ours = (render.DATA_NOTICE, f"{render.TIP_MARK} {unit['id']}", unit["id"], "Whole:", "Cut", " ")
    for text in (tip, render.render_matches([match, match]), render.render_whole(unit)):
        assert all(line.startswith(ours) and line.isprintable() for line in text.splitlines())
