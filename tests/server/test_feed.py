"""The server's half of the sync protocol."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F
from rest_framework.test import APIClient

from accounts import rates
from cq_client.core.units import new_id
from knowledge.models import Epoch, Receipt, Space, Unit, Usage
from knowledge.muting import set_muted
from knowledge.spaces import personal_space
from review.entry.proposals import propose
from review.tasks import tidy
from review.upkeep.editing import withdraw
from tests.support.cast import api_for, approve, fields, live_unit


class Follower:
    def __init__(self, api):
        self.api, self.cursors, self.units = api, {}, {}

    def sync(self, *operations, **request):
        reply = self.api.post("/api/v1/sync", {"cursors": self.cursors, "operations": operations} | request)
        assert reply.status_code == 200, reply.content
        reply = reply.json()
        self.cursors = {space["id"]: space["cursor"] for space in reply["spaces"]}
        self.units |= {change["id"]: change["unit"] for change in reply["changes"]}
        return reply


def proposal(key, unit_id=None, **changes):
    return {"key": key, "kind": "propose", "unit_id": unit_id or new_id(), "content": fields(**changes)}


def in_thread(work):
    def run(*arguments):
        try:
            return work(*arguments)
        finally:
            connection.close()

    return run


def test_a_repeated_operation_is_applied_once(author):
    client, unit_id = Follower(api_for(author)), new_id()
    operations = [proposal("a", unit_id), {"key": "b", "kind": "confirm", "unit_id": unit_id}]
    assert client.sync(*operations)["results"] == client.sync(*operations)["results"]
    assert client.units[unit_id]["confidence"] == 0.6


@pytest.mark.parametrize("attempt", range(5))  # a race between the keys' first uses shows in one run of three
def test_drains_at_once_lose_and_double_nothing(transactional_db, author, attempt):
    unit = live_unit(author, personal_space(author), None)
    votes = [{"key": str(number), "kind": "confirm", "unit_id": unit.uid} for number in range(20)]
    clients = [Follower(api_for(author)) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(in_thread(lambda client: client.sync(*votes)), clients))
    unit.refresh_from_db()
    assert unit.confirmations == 21


def test_a_slow_commit_is_not_passed_over(transactional_db, acme, author, teammate, reviewer):
    slow, quick = (live_unit(author, acme, reviewer, summary=summary) for summary in ("Slow", "Quick"))
    client = Follower(api_for(teammate, acme))
    client.sync()
    written, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def withdraw_slowly():
        withdraw(author, slow.uid)
        written.set()
        may_commit.wait(30)

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(in_thread(withdraw_slowly))
        written.wait(30)
        second = pool.submit(in_thread(withdraw), author, quick.uid)
        with pytest.raises(TimeoutError):
            second.result(0.5)
        assert client.sync()["changes"] == []
        may_commit.set()
        first.result(), second.result()
    assert [change["id"] for change in client.sync()["changes"]] == [slow.uid, quick.uid]


def test_a_bad_operation_holds_up_no_other(author):
    results = Follower(api_for(author)).sync(proposal("a", summary=""), {"key": "b", "kind": "x"}, proposal("c"))[
        "results"
    ]
    assert [result["status"] for result in results] == ["refused", "refused", "applied"]
    assert results[0]["message"] == "summary: must not be empty"


def test_past_a_limit_the_rest_wait_in_order(author, monkeypatch):
    monkeypatch.setitem(rates.LIMITS, "propose", rates.Limit("proposals", per_user=5, per_address=1))
    vote = {"key": "c", "kind": "confirm", "unit_id": new_id()}
    results = Follower(api_for(author)).sync(proposal("a"), proposal("b", summary="Second"), vote)["results"]
    assert [result["status"] for result in results] == ["applied", "later", "later"]


def test_an_id_of_another_space_is_replaced(acme, author, outsider):
    taken = live_unit(outsider, personal_space(outsider), None).uid
    (result,) = Follower(api_for(author, acme)).sync(proposal("a", taken))["results"]
    assert result["unit_id"] == acme.units.get().uid != taken


def test_only_the_author_hears_of_a_proposal_and_its_rejection(acme, author, teammate, reviewer):
    mine, theirs = Follower(api_for(author, acme)), Follower(api_for(teammate, acme))
    assert mine.sync(proposal("a"))["changes"][0]["outcome"]["fate"] == "waiting"
    approve(Unit.objects.get(), reviewer, approved=False, reason="Too vague")
    assert mine.sync()["changes"][0]["outcome"] == {"fate": "rejected", "reason": "Too vague"}
    assert theirs.sync()["changes"] == []


def test_pages_cover_every_space_and_end_in_a_tombstone(acme, author, teammate, reviewer):
    units = [live_unit(author, acme, reviewer, summary=f"Team {number}") for number in range(3)]
    units += [live_unit(teammate, personal_space(teammate), None, summary=f"Own {number}") for number in range(2)]
    client = Follower(api_for(teammate, acme))
    sizes = [len(client.sync(limit=2)["changes"]) for _ in range(4)]
    assert (sizes, set(client.units)) == ([2, 2, 1, 0], {unit.uid for unit in units})
    withdraw(author, units[0].uid)
    assert client.sync()["changes"] == [{"space": "org:acme", "id": units[0].uid, "unit": None}]


def test_a_lost_membership_drops_the_space_and_refuses_writes(acme, author, teammate, reviewer):
    live_unit(author, acme, reviewer)
    client = Follower(api_for(teammate, acme))
    teammate.memberships.all().delete()
    reply = client.sync(proposal("a", summary="Too late"))
    assert ("org:acme" in client.cursors, client.units, reply["results"][0]["status"]) == (False, {}, "refused")


def test_a_cursor_from_a_lost_history_resets_even_when_the_counter_has_passed_it(author):
    space, client = personal_space(author), Follower(api_for(author))
    client.sync(proposal("a"))
    Epoch.objects.all().delete()  # as after restoring an earlier backup
    for number in range(3):
        propose(author, space, fields(f"Since the restore {number}"))
    reply = client.sync(proposal("b", summary="Must wait for the replay"))
    assert (reply["reset"], reply["results"], Unit.objects.count()) == (True, [], 4)


def test_operations_made_for_another_user_are_not_applied(author, teammate):
    identity = Follower(api_for(author)).sync()["identity"]
    assert Follower(api_for(teammate)).sync(proposal("a"), identity=identity)["reset"]
    assert not Unit.objects.exists()


def test_an_old_client_is_told_to_upgrade(author):
    reply = api_for(author).post("/api/v1/sync", {}, headers={"Cq-Protocol": "0"})
    assert (reply.status_code, "Upgrade" in reply.json()["detail"]) == (426, True)


def test_usage_is_stored_as_totals(acme, author):
    client = Follower(api_for(author, acme))
    for key, shown in (("a", 2), ("b", 5)):
        client.sync({"key": key, "kind": "usage", "client": "c", "days": {"2027-01-05": {"shown": shown}}})
    assert list(Usage.objects.values_list("shown", "confirmed")) == [(5, 0)]
    assert not Receipt.objects.exists()


def test_an_open_commons_is_all_that_strangers_get(settings, acme, commons, author, reviewer, commons_reviewer):
    settings.OPEN_COMMONS = True
    live_unit(author, acme, reviewer)
    public = live_unit(author, commons, commons_reviewer, summary="For everyone")
    stranger = Follower(APIClient())
    stranger.api.default_format = "json"
    assert stranger.sync(proposal("a"))["results"][0]["status"] == "refused"
    assert (list(stranger.cursors), list(stranger.units)) == (["commons"], [public.uid])


def test_muting_holds_for_the_organizations_agents_alone(acme, commons, author, reviewer, commons_reviewer, outsider):
    public = live_unit(outsider, commons, commons_reviewer)

    def results(user):
        return len(api_for(user).get("/api/v1/knowledge", {"domains": "alembic"}).json()["data"])

    set_muted(reviewer, acme, public.uid, muted=True)
    assert (results(author), results(outsider)) == (0, 1)
    assert [public.uid] in [space["muted"] for space in Follower(api_for(author)).sync()["spaces"]]
    set_muted(reviewer, acme, public.uid, muted=False)
    assert results(author) == 1
    Space.objects.filter(pk=acme.pk).update(mutes_commons=True)
    assert (results(author), results(outsider)) == (0, 1)


def grow_older(days):
    for model in (Epoch, Receipt):
        model.objects.update(created_at=F("created_at") - timedelta(days=days))
    tidy()


def test_a_reply_lost_before_two_years_away_is_applied_once_and_then_forgotten(author):
    unit = live_unit(author, personal_space(author), None)
    vote = {"key": "lost", "kind": "confirm", "unit_id": unit.uid}
    Follower(api_for(author)).sync(vote)
    grow_older(729)
    Follower(api_for(author)).sync(vote, proposal("recent", summary="Another"))
    assert unit.votes.count() == 1
    grow_older(2)
    assert [receipt.key for receipt in Receipt.objects.all()] == ["recent"]


def test_only_a_cursor_that_has_been_behind_for_a_year_starts_over(author):
    away, present = Follower(api_for(author)), Follower(api_for(author))
    away.sync(proposal("a"))
    present.sync(proposal("b", summary="Second"))
    grow_older(364)
    assert Epoch.objects.count() == 2
    propose(author, personal_space(author), fields("The first change for a long time"))
    grow_older(2)
    assert (away.sync()["reset"], present.sync()["reset"], Epoch.objects.count()) == (True, False, 2)
