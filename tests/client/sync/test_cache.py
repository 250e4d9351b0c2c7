"""What the feed does to the cache, against a stand-in that says exactly what a test wants."""

import time
from collections import Counter

import pytest

from cq_client import Client, settings
from cq_client.core import protocol
from cq_client.core.confidence import bucket_of
from cq_client.core.errors import ConflictError, NotAllowedError
from cq_client.core.search.query import Query
from cq_client.core.units import new_id
from cq_client.store.reading import open_index
from tests.support.stand_ins import DROP, HANG, Feed, closed_port, fix, served_unit


def shown(client):
    """What a query shows, which must be what a hook can see and what `status` counts."""
    found = {unit.summary.split()[0]: unit for unit in client.query(["build"], limit=50)}
    assert [unit["id"] for unit in open_index().by_tags(Query(domains=["build"], limit=50))] == [
        unit.id for unit in found.values()
    ]
    status = client.status()
    for name, expected in {
        "tier_counts": [unit.tier for unit in found.values()],
        "domain_counts": [domain for unit in found.values() for domain in unit.domains],
        "confidence_distribution": [bucket_of(unit.confidence) for unit in found.values()],
    }.items():
        assert Counter(status[name]) == Counter(expected)
    return found


def test_tiers_are_one_list_and_a_cached_query_asks_nobody(member, feed):
    feed.publish(served_unit("team", confidence=0.4))
    feed.publish(served_unit("public", confidence=0.9), "commons")
    member.propose(**fix("mine"), local=True)
    member.sync()
    feed.answer, feed.requests = lambda request: HANG, []
    assert [(name, unit.tier) for name, unit in shown(member).items()] == [
        ("public", "public"),
        ("mine", "local"),
        ("team", "private"),
    ]
    assert feed.requests == []


def test_a_sync_with_nothing_new_is_one_small_request(member, feed):
    feed.publish(served_unit("team"))
    member.sync()
    feed.requests.clear()
    member.sync()
    assert [len(request.body) < 400 for request in feed.requests] == [True]


@pytest.fixture
def long_feed(feed, monkeypatch):
    """Fifteen pages of two units."""
    monkeypatch.setattr(protocol, "MAX_CHANGES", 2)
    del feed.spaces["commons"]
    return [feed.publish(served_unit(f"n{number}")) for number in range(30)]


@pytest.mark.parametrize("fault", [DROP, (200, b"<html>")])
def test_a_first_sync_keeps_its_pages_and_resumes_where_it_broke_off(member, feed, long_feed, fault):
    answer, seen = feed.answer, []
    feed.answer = lambda request: answer(request) if len(feed.requests) != 3 else fault
    assert (member.sync().ok, len(shown(member))) == (False, 4)
    report = member.sync(progress=lambda report: seen.append((report.received, report.remaining)))
    assert (report.received, seen, len(shown(member))) == (26, [(24, 2)], 30)


def test_a_later_page_overrules_an_earlier_one(member, feed, long_feed):
    feed.log[4:] = []
    feed.remove(long_feed[0])
    feed.publish(feed.log[1]["unit"] | {"action": "new"})
    member.sync()
    assert (shown(member).keys(), shown(member)["n1"].action) == ({"n1", "n2", "n3"}, "new")


def test_a_restore_in_the_middle_of_a_sync_leaves_nothing_of_the_lost_history(member, feed, long_feed):
    answer = feed.answer

    def restored_after_two_pages(request):
        status, reply = answer(request)
        if len(feed.requests) > 2 and len(feed.log) > 1:
            feed.log[1:] = feed.log[1:] if request.json["cursors"] else []
            return answer(request) if len(feed.log) == 1 else (status, reply | {"reset": True, "changes": []})
        return status, reply

    feed.answer = restored_after_two_pages
    assert (member.sync().ok, shown(member).keys()) == (True, {"n0"})


def test_only_the_last_years_operations_are_replayed(member, feed, monkeypatch):
    def restore(days_later):
        now, answer = time.time() + days_later * 86400, feed.answer
        monkeypatch.setattr(time, "time", lambda: now)
        feed.requests, feed.operations = [], []
        feed.answer = lambda request: (200, answer(request)[1] | {"reset": len(feed.requests) == 1})
        member.sync()
        feed.answer = answer
        return [operation["unit_id"] for operation in feed.operations]

    mine = member.propose(**fix("mine"))
    assert [restore(300), restore(300)] == [[mine.id], []]


def test_edits_removals_aliases_and_a_lost_space_reach_the_cache(member, feed):
    edited, removed, public = served_unit("edited"), served_unit("removed"), served_unit("public")
    for unit in (edited, removed):
        feed.publish(unit)
    feed.publish(public, "commons")
    member.sync()
    feed.publish(edited | {"action": "new", "version": 2}, aliases=[removed["id"]])
    feed.remove(removed["id"])
    member.sync()
    assert (shown(member).keys(), member.query(unit_id=removed["id"])[0].action) == ({"edited", "public"}, "new")
    del feed.spaces["org:acme"]
    member.sync()
    assert shown(member).keys() == {"public"}


def test_only_a_removed_user_loses_the_cache(member, feed):
    feed.publish(served_unit("team"))
    member.propose(**fix("mine"))
    feed.answer = lambda request: (401, {"detail": "Invalid API key", "code": "invalid_key"})
    member.sync()
    assert shown(member).keys() == {"team", "mine"}
    feed.answer = lambda request: (401, {"detail": "Gone", "code": "user_removed"})
    member.sync()
    assert shown(member).keys() == {"mine"}


def test_an_organization_mutes_one_commons_unit_or_all(member, feed):
    with Feed(["commons"]) as elsewhere:
        muted = elsewhere.publish(served_unit("muted"), "commons")
        feed.publish(served_unit("public"), "commons")
        feed.publish(served_unit("team"))
        settings.save_server(elsewhere.url, team=False)
        client = Client(feed.url, api_key="key")
        for rules, expected in [
            ({"muted": [muted]}, {"team", "public"}),
            ({"mutes_commons": True}, {"team"}),
            ({}, {"team", "public", "muted"}),
        ]:
            feed.spaces["org:acme"] = rules
            client.sync()
            assert shown(client).keys() == expected


def test_a_followed_server_speaks_only_for_its_commons(member, feed):
    team = served_unit("team")
    feed.publish(team)
    feed.publish(served_unit("public"), "commons")
    mine = member.propose(**fix("mine"), local=True)
    with Feed() as elsewhere:
        elsewhere.spaces["org:acme"] = {"mutes_commons": True}
        elsewhere.publish(served_unit("private"))
        elsewhere.publish(served_unit("impostor", id=team["id"], tier="private"), "commons")
        elsewhere.remove(mine.id, "commons", purged=True)
        settings.save_server(elsewhere.url, team=False)
        assert Client(feed.url, api_key="key").sync().ok
        assert [request.headers["Authorization"] for request in elsewhere.requests] == [None]
    assert shown(member).keys() == {"team", "public", "mine"}
    assert member.query(unit_id=team["id"])[0].summary == "team breaks"


def test_a_unit_and_its_commons_copy_show_as_one(member, feed):
    copy = feed.publish(served_unit("reworded"), "commons")
    feed.publish(served_unit("team", commons_copy=copy))
    member.sync()
    assert shown(member).keys() == {"team"}


def test_a_full_cache_drops_the_least_trusted_commons_units_and_then_asks(home_folder, feed, monkeypatch):
    monkeypatch.setenv("CQ_CACHE_UNITS", "2")
    feed.publish(served_unit("team", confidence=0.1))
    feed.publish(served_unit("weak", confidence=0.4), "commons")
    feed.publish(served_unit("strong", confidence=0.9), "commons")
    client = Client(feed.url, api_key="key")
    client.sync()
    assert shown(client).keys() == {"team", "strong"}
    client.query(["build"], text="error: cannot open /home/maria/key with password=Tr0ub4dor-and-3x")
    assert feed.requests[-1].path.endswith("/knowledge/search")
    assert "cannot open" in feed.requests[-1].json["text"]
    assert not [word for word in (b"maria", b"Tr0ub4dor") if word in feed.requests[-1].body]


def test_a_server_other_than_the_teams_is_asked_by_tags_alone(home_folder, feed, monkeypatch):
    monkeypatch.setenv("CQ_CACHE_UNITS", "0")
    feed.publish(served_unit("public"), "commons")
    settings.save_server(feed.url, team=False)
    Client().query(["build"], text="confidential output")
    assert feed.requests[-1].query["domains"] == ["build"]
    assert not [request for request in feed.requests if "confidential" in f"{request.target}{request.body}"]


def test_a_vote_shows_at_once_and_then_gives_way_to_the_servers_count(member, feed):
    unit_id = feed.publish(served_unit("team"))
    member.sync()
    answer, feed.answer = feed.answer, lambda request: (503, b"")
    assert [member.confirm(unit_id).confidence, member.confirm(unit_id).confidence] == [0.6, 0.6]
    assert member.flag(unit_id, "harmful").confidence == 0.35
    feed.answer = answer
    member.sync()
    assert [(operation["kind"], operation["version"]) for operation in feed.operations] == [
        ("confirm", 1),
        ("confirm", 1),
        ("flag", 1),
    ]
    assert shown(member)["team"].confidence == 0.5


def test_a_refused_withdrawal_is_an_error_and_changes_nothing(member, feed):
    unit_id = feed.publish(served_unit("team"))
    feed.result = lambda operation: {"status": "refused", "message": "Only its author can."}
    with pytest.raises(ConflictError, match="Only its author"):
        member.withdraw(unit_id)
    assert shown(member).keys() == {"team"}


def test_so_is_one_of_a_unit_whose_edit_awaits_review(member, feed):
    mine = member.propose(**fix("mine"))
    feed.publish(mine.fields)
    member.edit(mine.id, action="better")
    feed.result = lambda operation: {"status": "refused", "message": "Not now."}
    with pytest.raises(ConflictError, match="Not now"):
        member.withdraw(mine.id)
    assert shown(member).keys() == {"mine"}


def test_a_vote_on_a_superseded_unit_names_its_successor(local):
    old, new = local.propose(**fix("old")), local.propose(**fix("new"))
    local.supersede(old.id, new.id)
    for vote in (lambda: local.confirm(old.id), lambda: local.flag(old.id, "stale")):
        with pytest.raises(ConflictError, match=f"superseded by {new.id}"):
            vote()
    assert shown(local).keys() == {"new"}


def test_the_author_sees_an_edit_until_it_is_rejected(member, feed):
    mine = member.propose(**fix("mine"))
    feed.publish(mine.fields, outcome={"fate": "approved", "reason": ""})
    member.sync()
    assert member.edit(mine.id, action="better").action == shown(member)["mine"].action == "better"
    feed.publish(mine.fields, outcome={"fate": "rejected", "reason": "Worse"})
    member.sync()
    assert (shown(member)["mine"].action, member.status()["proposals"][0]["reason"]) == (mine.action, "Worse")


@pytest.mark.parametrize(("fate", "served"), [("waiting", True), ("rejected", True), ("removed", False)])
def test_the_authors_copy_is_kept_whatever_its_fate(member, feed, fate, served):
    mine = member.propose(**fix("mine"))
    feed.remove(mine.id, outcome={"fate": fate, "reason": "Because"})
    member.sync()
    assert ("mine" in shown(member), member.history(mine.id)[-1].action) == (served, mine.action)
    assert member.status()["proposal_counts"] == {fate: 1}


def test_a_purge_erases_the_text_from_the_file(member, feed, home_folder):
    mine = member.propose(**fix("mine", detail="the password is zebrafinch"))
    member.edit(mine.id, action="edited")
    feed.publish(mine.fields)
    member.sync()
    feed.remove(mine.id, purged=True)
    member.sync()
    assert not [path for path in home_folder.glob("store.db*") if b"zebrafinch" in path.read_bytes()]


def test_a_purge_stops_a_nomination_that_has_not_left(member, feed):
    unit_id = feed.publish(served_unit("team"))
    with closed_port() as elsewhere:
        settings.save_server(elsewhere, "other key", team=False)
        Client(feed.url, api_key="key").nominate(unit_id)
    assert member.status()["pending"] == 1
    feed.remove(unit_id, purged=True)
    member.sync()
    assert member.status()["pending"] == 0


def test_repeating_a_rejected_proposal_gives_the_reason(member, feed):
    feed.remove(member.propose(**fix("mine")).id, outcome={"fate": "rejected", "reason": "Too vague"})
    member.sync()
    assert (member.propose(**fix("mine")).notes[-1][-9:], len(feed.operations)) == ("Too vague", 1)


def test_the_servers_id_replaces_ours_in_all_that_follows(member, feed):
    answer, feed.answer = feed.answer, lambda request: (503, b"")
    mine, theirs = member.propose(**fix("mine")), new_id()
    member.flag(mine.id, "stale")
    feed.answer, feed.result = answer, lambda operation: {"status": "applied", "unit_id": theirs}
    member.sync()
    assert [operation["unit_id"] for operation in feed.operations] == [mine.id, theirs]
    assert shown(member)["mine"].id == member.query(unit_id=mine.id)[0].id == theirs


def test_the_organizations_rule_holds_for_a_commons_elsewhere(member, feed):
    unit_id = feed.publish(served_unit("team"))
    feed.spaces["org:acme"] = {"may_nominate": False}
    member.sync()
    with Feed(["commons"]) as elsewhere:
        settings.save_server(elsewhere.url, "other key", team=False)
        with pytest.raises(NotAllowedError):
            Client(feed.url, api_key="key").nominate(unit_id)
        assert elsewhere.operations == []


@pytest.mark.parametrize("damage", [{"summary": None}, {"confidence": 9}, {"id": "x"}, {"flags": [{}]}])
def test_a_malformed_unit_never_enters_the_cache(member, feed, damage):
    feed.publish(served_unit("bad") | damage)
    assert (member.sync().ok, member.status()["total_count"]) == (False, 0)
