"""Votes, standing, and the cases that flags open."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.people import add_user
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError
from knowledge import evidence
from knowledge.models import Unit
from review.tasks import tidy
from review.trust.reputation import set_standing
from review.trust.rulings import reinstate_flags, remove, restore, rule
from review.trust.standing import has_standing
from review.trust.voting import confirm, flag
from review.upkeep.editing import supersede
from tests.support.cast import live_unit


def now(unit):
    return Unit.objects.get(pk=unit.pk)


def flag_by(people, unit, reason="incorrect"):
    for person in people:
        flag(person, unit.uid, {"reason": reason, "detail": "unscreened words"})
    return now(unit)


def test_one_person_has_one_vote(unit, author, teammate):
    for voter in (author, teammate, teammate):
        confirm(voter, unit.uid)
    assert now(unit).confidence == 0.6
    assert flag_by([teammate, teammate], unit).confidence == 0.35


def test_fifty_fresh_accounts_neither_lift_nor_sink(public_unit, commons, author, commons_reviewer, established):
    rival = live_unit(author, commons, commons_reviewer, summary="Alembic ignores enum values")
    for person in established:
        confirm(person, public_unit.uid)
    for number in range(50):
        account = add_user(f"fresh{number}")
        confirm(account, rival.uid)
        attacked = flag_by([account], public_unit, "harmful")
    assert (attacked.state, attacked.disputed, attacked.cases.count()) == ("live", False, 1)
    assert attacked.confidence > now(rival).confidence


def test_dismissed_flags_cannot_suspend_again(public_unit, author, commons_reviewer, established):
    assert flag_by(established[:2], public_unit).state == "live"
    assert public_unit.cases.get().is_open  # hooks no longer show it
    assert flag_by(established[2:], public_unit).state == "suspended"
    assert author.outcomes.get().reason.endswith("incorrect (3).")
    case = public_unit.cases.get()
    rule(commons_reviewer, case, keep=True)
    assert (now(public_unit).state, now(public_unit).confidence) == ("live", 0.5)
    with pytest.raises(ConflictError):
        rule(commons_reviewer, case, keep=False)
    for person in established:
        confirm(person, public_unit.uid)
    assert flag_by(established, public_unit, "stale").confidence == 0.5
    assert flag_by(established, public_unit, "harmful").state == "live"
    reinstate_flags(commons_reviewer, public_unit)
    assert now(public_unit).state == "suspended"


@pytest.mark.parametrize("harmful", [True, False])
def test_only_a_removal_as_harmful_costs_standing(unit, acme, author, teammate, reviewer, harmful):
    assert flag_by([teammate], unit, "harmful").disputed
    rule(reviewer, unit.cases.get(), keep=False, harmful=harmful, reason="Drops the table.")
    assert has_standing(author, acme) is not harmful
    assert author.outcomes.get().reason.endswith("Drops the table.")
    restore(reviewer, unit)
    assert (now(unit).state, now(unit).disputed) == ("live", False)


def test_votes_follow_standing(public_unit, commons, commons_reviewer, established):
    flag_by(established, public_unit)
    set_standing(commons_reviewer, commons, established[0], User.Standing.REVOKED)
    assert (now(public_unit).state, now(public_unit).flag_count) == ("live", 2)
    with pytest.raises(NotAllowedError):
        set_standing(established[1], commons, established[0], User.Standing.GRANTED)
    set_standing(commons_reviewer, commons, established[0], User.Standing.GRANTED)
    assert now(public_unit).state == "suspended"


def test_standing_is_earned_with_age_and_lost_by_false_alarms(commons, author, teammate, commons_reviewer):
    own, others = (
        [live_unit(person, commons, commons_reviewer, summary=f"Enum problem {n} of {person}") for n in range(3)]
        for person in (author, teammate)
    )
    assert own[0].state == "live"
    assert not any(flag_by([author], unit, "harmful").disputed for unit in others)
    User.objects.update(date_joined=timezone.now() - timedelta(days=31))
    tidy()
    assert now(others[0]).disputed
    for unit in others:
        rule(commons_reviewer, unit.cases.get(), keep=True)
    author.refresh_from_db()
    assert not has_standing(author, commons)


def test_stale_units_are_listed_once_and_kept(unit, teammate, reviewer):
    tidy()
    assert not unit.cases.exists()
    flag_by([teammate], unit, "stale")
    tidy()
    tidy()
    rule(reviewer, unit.cases.get(kind="stale"), keep=True)
    tidy()
    assert not unit.cases.filter(is_open=True).exists()
    unit.cases.all().delete()
    Unit.objects.update(last_confirmed=timezone.now() - timedelta(days=400))
    tidy()
    assert (unit.cases.get().is_open, now(unit).state) == (True, "live")


def test_confirming_harmful_units_costs_earned_standing(commons, author, teammate, commons_reviewer):
    own, harmful = (
        [live_unit(person, commons, commons_reviewer, summary=f"Enum problem {n} of {person}") for n in range(4)]
        for person in (author, teammate)
    )
    User.objects.update(date_joined=timezone.now() - timedelta(days=200))
    author.refresh_from_db()
    for unit in harmful:
        confirm(author, unit.uid)
    for unit in harmful[:2]:
        remove(commons_reviewer, unit, harmful=True)
    remove(commons_reviewer, own[0], harmful=False)
    assert (has_standing(author, commons), now(harmful[3]).confirmations) == (True, 2)
    remove(commons_reviewer, harmful[2], harmful=True)
    assert (has_standing(author, commons), now(harmful[3]).confirmations) == (False, 1)
    restore(commons_reviewer, harmful[2])
    assert (has_standing(author, commons), now(harmful[2]).confirmations) == (True, 2)
    remove(commons_reviewer, harmful[2], harmful=True)
    author.votes.update(cast_at=timezone.now() - timedelta(days=91))
    assert has_standing(author, commons)


def test_a_vote_that_changes_nothing_is_not_sent_to_followers(public_unit, established):
    confirm(add_user("first"), public_unit.uid)
    sent = now(public_unit)
    for number in range(3):
        confirm(add_user(f"fresh{number}"), public_unit.uid)
    assert (now(public_unit).sequence, now(public_unit).confidence) == (sent.sequence, 0.6)
    assert now(public_unit).space.counter == sent.sequence + 3
    assert confirm(established[0], public_unit.uid).sequence > sent.sequence


def test_a_unit_is_not_its_own_original(unit, teammate):
    flag(teammate, unit.uid, {"reason": "duplicate", "duplicate_of": unit.uid})
    assert "duplicate_of" not in now(unit).flags[0]


def test_the_history_is_the_confidence_after_each_vote(public_unit, established):
    assert evidence.history(public_unit, 2) == [(0, None, 0.5)]
    confirm(established[0], public_unit.uid)
    confirm(established[1], public_unit.uid)
    flag_by(established[2:], public_unit)
    first, second, third = public_unit.votes.order_by("pk").values_list("cast_at", flat=True)
    assert evidence.history(public_unit, 2) == [(1, first, 0.6), (2, second, 0.7), (3, third, 0.55)]
    assert evidence.history(public_unit, 3)[0] == (0, None, 0.5)


def test_a_ruling_costs_no_query_for_a_voter_whose_standing_is_granted(
    commons, author, commons_reviewer, django_assert_num_queries
):
    units = [live_unit(author, commons, commons_reviewer, summary=f"Enum problem {number}") for number in range(2)]
    long_ago = timezone.now() - timedelta(days=200)
    for number in range(5):
        voter = User.objects.create(username=f"v{number}", commons_standing="granted", date_joined=long_ago)
        confirm(voter, units[min(number, 1)].uid)
    with CaptureQueriesContext(connection) as one_voter:
        remove(commons_reviewer, units[0])
    with django_assert_num_queries(len(one_voter)):
        remove(commons_reviewer, units[1])


def test_an_unknown_successor_is_the_successors_fault(unit, author):
    with pytest.raises(InvalidInputError, match="successor_id"):
        supersede(author, unit.uid, "ku_mistyped")
