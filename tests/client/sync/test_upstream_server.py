"""Our client against the replies of a mozilla-ai/cq server."""

import pytest

from cq_client import Client
from cq_client.core.errors import ConflictError
from tests.support.stand_ins import DROP, UpstreamServer, fix

ERROR = "error: the frobnicator has no quux"


@pytest.fixture
def upstream():
    with UpstreamServer() as server:
        yield server


@pytest.fixture
def author(home_folder, upstream):
    return Client(upstream.url, api_key="key")


@pytest.fixture
def teammate(author, upstream, tmp_path):
    return Client(upstream.url, api_key="key", home=tmp_path / "teammate")


@pytest.fixture
def unit_id(author, upstream):
    unit = author.propose(**fix("mine", error=ERROR))
    upstream.approved.add(unit.id)
    return unit.id


def test_a_proposal_takes_the_servers_id_and_its_fate_is_learned(author, upstream, unit_id):
    assert (list(upstream.units), author.status()["proposal_counts"]) == ([unit_id], {"waiting": 1})
    author.sync()
    assert author.status()["proposal_counts"] == {"approved": 1}
    assert [(unit.id, unit.tier) for unit in author.query(["build"])] == [(unit_id, "private")]


def test_a_query_by_tags_asks_the_server(teammate, unit_id):
    assert [unit.id for unit in teammate.query(["build"])] == [unit_id]


def test_after_a_sync_an_error_finds_the_unit_offline(teammate, upstream, unit_id):
    assert (teammate.sync().received, teammate.sync().received) == (1, 0)
    upstream.answer = lambda request: (503, b"")
    assert [unit.id for unit in teammate.query(text=ERROR)] == [unit_id]
    del upstream.answer
    upstream.approved.clear()
    teammate.sync()
    assert teammate.query(text=ERROR) == []


def test_votes_arrive_in_upstreams_terms(teammate, upstream, unit_id):
    assert teammate.confirm(unit_id).confidence == pytest.approx(0.6)
    assert teammate.flag(unit_id, "harmful").confidence == pytest.approx(0.45)
    assert upstream.requests[-1].json == {"reason": "incorrect"}
    with pytest.raises(ConflictError, match="HTTP 500"):
        teammate.flag(unit_id, "duplicate")
    with pytest.raises(ConflictError, match="cannot withdraw"):
        teammate.withdraw(unit_id)
    assert teammate.status()["pending"] == 0


def test_a_vote_whose_reply_was_lost_is_not_counted_twice(teammate, upstream, unit_id):
    teammate.sync()
    answer = upstream.answer
    upstream.answer = lambda request: (answer(request), DROP)["confirmations" in request.path]
    with pytest.raises(ConflictError, match="without an answer"):
        teammate.confirm(unit_id)
    del upstream.answer
    teammate.sync()
    assert teammate.query(["build"])[0].confidence == pytest.approx(0.6)


def test_a_proposal_waits_for_a_working_key(home_folder, upstream):
    assert "did not accept the key" in Client(upstream.url, api_key="wrong").propose(**fix("mine")).notes[0]
    assert (Client(upstream.url, api_key="key").sync().pushed, len(upstream.units)) == (1, 1)


def test_one_bad_unit_does_not_cost_the_reply(teammate, upstream, unit_id):
    long = upstream.add({"domains": ["build"], "insight": {"summary": "x" * 900, "detail": "", "action": ""}})
    broken = upstream.add({"domains": ["build"], "insight": "text"})
    upstream.approved |= {long["id"], broken["id"]}
    assert {unit.id for unit in teammate.query(["build"])} == {unit_id, long["id"]}
