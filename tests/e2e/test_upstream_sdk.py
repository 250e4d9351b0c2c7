"""Upstream's own Python SDK, unchanged, against our server."""

import cq
import pytest
from cq.models import FlagReason, Tier

from cq_client import Client
from tests.support.servers import Server
from tests.support.stand_ins import fix


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sdk") / "server") as server:
        people = {"author": "member", "mate": "member", "reviewer": "reviewer"}
        server.keys = {name: server.add_user(name, "acme", role) for name, role in people.items()}
        yield server


@pytest.fixture
def sdk(server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def connect(name):
        monkeypatch.setenv("CQ_API_KEY", server.keys[name])
        return cq.Client(addr=server.url, local_db_path=tmp_path / f"{name}.db", timeout=60)

    return connect


def test_it_proposes_queries_votes_and_counts(server, sdk):
    with sdk("author") as author, sdk("mate") as mate:
        unit = author.propose(**fix("sdk", domains=["SDK"]), languages=["python"], pattern="setup")
        assert (unit.tier, unit.created_by, mate.query(["sdk"]).units) == (Tier.PRIVATE, "author", [])
        server.approve(unit.id, "reviewer")
        found = mate.query(["sdk"], languages=["python"])
        assert ([(u.id, u.insight, u.context) for u in found.units], found.warnings) == (
            [(unit.id, unit.insight, unit.context)],
            [],
        )
        assert mate.confirm(unit.id, tier=Tier.PRIVATE).evidence.confidence == pytest.approx(0.6)
        for reason in FlagReason:
            assert mate.flag(unit.id, reason, tier=Tier.PRIVATE).evidence.confidence == pytest.approx(0.35)
        status = mate.status()
        assert (status.domain_counts["sdk"], status.warnings) == (1, [])
        assert status.tier_counts[Tier.PRIVATE] >= 1


def test_it_drains_its_local_units(server, sdk, tmp_path):
    with cq.Client(local_db_path=tmp_path / "author.db") as offline:
        offline.propose(**fix("drained"))
    with sdk("author") as author:
        drained = author.drain()
        assert (drained.pushed, drained.warnings) == (1, [])
        assert [unit.insight.summary for unit in author.query(["build"]).units] == ["drained breaks"]


def test_it_reads_units_that_use_our_additions(server, sdk, tmp_path):
    author, reviewer = (Client(server.url, api_key=server.keys[n], home=tmp_path / n) for n in ("author", "reviewer"))
    extensions = {f"acme:k{number}": number for number in range(20)}
    unit = author.propose(
        **fix("ours", domains=["ours"], error="error: no frob", dead_ends=["x"], extensions=extensions)
    )
    server.approve(unit.id, "reviewer")
    reviewer.flag(unit.id, "harmful")
    with sdk("mate") as mate:
        found = mate.query(["ours"])
    assert ([flag.reason for flag in found.units[0].flags], found.warnings) == ([FlagReason.INCORRECT], [])
