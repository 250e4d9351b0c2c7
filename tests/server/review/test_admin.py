"""The admin: what reviewers can do there, and what they cannot see."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.people import add_user
from review.admin.marking import marked_fields
from review.entry.proposals import nominate, propose
from review.entry.screening import screen_due
from review.models import Desk
from review.trust.voting import flag
from review.upkeep.editing import revise
from tests.support.cast import fields, live_unit


def url(name, space, *arguments):
    return reverse(f"admin:{name}", args=[space.key, *arguments])


def waiting(author, space, **others):
    unit = propose(author, space, fields(**others)).unit
    screen_due()
    return unit.nominations.get()


def pages(space, nomination, person):
    return [
        *(url(name, space) for name in ("queue", "decided", "trail", "people", "settings")),
        *(url("cases", space, kind) for kind in ("flags", "audit", "stale")),
        *(url(name, space, nomination.pk) for name in ("nomination", "edit")),
        url("unit", space, nomination.unit.uid),
        url("person", space, person.pk),
    ]


def test_only_a_spaces_reviewers_reach_its_pages(client, acme, commons, author, teammate, reviewer, outsider):
    unit = live_unit(author, acme, reviewer)
    flag(teammate, unit.uid, {"reason": "harmful"})
    nomination = waiting(author, acme, summary="Acme's own secret recipe")
    addresses = pages(acme, unit.nominations.get(), author)
    client.force_login(add_user("boss", "acme", "admin"))
    assert {client.get(address).status_code for address in addresses} == {200}
    operator = add_user("operator", role="admin")
    for stranger in (outsider, operator):
        client.force_login(stranger)
        assert "secret recipe" not in client.get("/admin/").text
        for send in (client.get, client.post):
            assert {send(address).status_code for address in addresses} == {404}
    assert {client.get(address).status_code for address in pages(commons, nomination, author)[-4:]} == {404}
    client.post(url("queue", commons), {"action": "approve", "chosen": nomination.pk})
    nomination.refresh_from_db()
    assert nomination.state == "waiting"
    client.force_login(teammate)
    assert client.get("/admin/", follow=True).status_code == 403
    client.logout()
    assert client.get("/admin/login/?next=/admin/").url.startswith(reverse("signin"))


def test_the_commons_never_names_the_source(client, acme, commons, author, reviewer):
    source = live_unit(author, acme, reviewer)
    nomination = nominate(reviewer, source).unit.nominations.get()
    screen_due()
    client.force_login(add_user("operator", role="admin"))
    for address in pages(commons, nomination, reviewer):
        text = client.get(address).text
        assert "acme" not in text.lower()
        assert source.uid not in text


def test_deciding_leads_to_the_next_and_can_be_reversed(client, acme, author, reviewer):
    first, second = waiting(author, acme), waiting(author, acme, summary="Another problem with enum types")
    client.force_login(reviewer)
    assert "Another problem" in client.get("/admin/").text
    assert client.post(url("nomination", acme, first.pk), {"action": "approve"}).url == url(
        "nomination", acme, second.pk
    )
    assert "say why" in client.post(url("nomination", acme, second.pk), {"action": "reject"}, follow=True).text
    client.post(url("nomination", acme, first.pk), {"action": "reopen"})
    client.post(url("queue", acme), {"action": "reject", "reason": "Vague", "chosen": [first.pk, second.pk, "x"]})
    assert list(author.outcomes.values_list("fate", "reason")) == [("rejected", "Vague")] * 2


def test_an_edit_shows_its_differences_and_the_reviewer_can_reword_it(client, acme, author, reviewer):
    unit = live_unit(author, acme, reviewer)
    revise(author, unit.uid, fields(action="Write the ALTER TYPE statement in the migration yourself."))
    screen_due()
    nomination = unit.nominations.waiting().get()
    client.force_login(reviewer)
    assert "<ins>yourself.</ins>" in client.get(url("nomination", acme, nomination.pk)).text
    client.post(url("edit", acme, nomination.pk), fields(action="Add ALTER TYPE to the migration.", domains="a\r\nb"))
    unit.refresh_from_db()
    assert (unit.revision.author, unit.revision.content["domains"]) == (reviewer, ["a", "b"])


def test_the_query_count_does_not_grow_with_the_queue(client, acme, author, reviewer):
    client.force_login(reviewer)
    counts = []
    for size in (1, 12):
        for number in range(size):
            waiting(add_user(f"member{size}-{number}", "acme"), acme, summary=f"Enum problem {size} {number}")
        with CaptureQueriesContext(connection) as queries:
            client.get(url("queue", acme))
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("hidden", ["\u200b", "\u202e", "\U000e0041", "\ufe0f", "\u3164", "\x1b"])
def test_findings_are_marked_and_nothing_is_invisible(hidden):
    findings = [{"field": "summary", "start": 0, "end": 2}, {"field": "summary", "start": 1, "end": 3}]
    ((_, _, [html]),) = marked_fields({"summary": f"<b>é{hidden}"}, findings)
    assert html == f'<mark>&lt;</mark><mark>b</mark><mark>&gt;</mark>é<span class="unseen">U+{ord(hidden):04X}</span>'


def test_each_button_on_a_units_page(client, unit, acme, author, teammate, reviewer):
    twin = live_unit(author, acme, reviewer, summary="Enum changes are missed by Alembic")
    flag(teammate, unit.uid, {"reason": "harmful"})
    client.force_login(add_user("boss", "acme", "admin"))
    for form, state in (
        ({"case": unit.cases.get().pk, "action": "keep"}, "live"),
        ({"action": "reinstate"}, "live"),
        ({"action": "remove"}, "removed"),
        ({"action": "restore"}, "live"),
        ({"merge_into": twin.uid}, "merged"),
        ({"action": "unmerge"}, "live"),
        ({"action": "purge", "confirmation": unit.uid}, "purged"),
    ):
        assert "notice error" not in client.post(url("unit", acme, unit.uid), form, follow=True).text
        unit.refresh_from_db()
        assert unit.state == state
    assert {client.get(address).status_code for address in pages(acme, unit.nominations.get(), author)} == {200}


def test_an_operator_sets_the_commons_rules_and_bans(client, public_unit, commons, author, commons_reviewer, operator):
    rules = {"policy": "auto", "flags_to_suspend": 2, "audit_percent": 50}
    client.force_login(commons_reviewer)
    assert client.post(url("settings", commons), rules).status_code == 403
    client.force_login(operator)
    client.post(url("settings", commons), rules)
    commons.refresh_from_db()
    assert (commons.policy, Desk.of(commons).flags_to_suspend) == ("auto", 2)
    assert public_unit.uid in client.get(url("person", commons, author.pk)).text
    client.post(url("person", commons, author.pk), {"action": "ban"})
    assert commons.units.get().state == "removed"
    client.post(url("person", commons, author.pk), {"undo": author.recalls.get().pk})
    assert commons.units.get().state == "live"


def test_a_finding_that_occurs_twice_has_one_banner(client, acme, author, reviewer):
    propose(author, acme, fields(action="Write the ALTER\u200b TYPE statement in the migra\u200btion by hand."))
    screen_due()
    nomination = acme.nominations.get()
    nomination.findings = [nomination.findings[0], nomination.findings[0] | {"start": 0, "end": 1}]
    nomination.save()
    client.force_login(reviewer)
    assert client.get(f"/admin/spaces/org:acme/nominations/{nomination.pk}/").text.count('class="finding ') == 1


def test_looking_up_an_id_that_the_space_lacks_says_so(client, acme, reviewer, public_unit):
    client.force_login(reviewer)
    page = client.get(reverse("admin:trail", args=[acme.key]), {"unit": public_unit.uid}, follow=True)
    assert (page.status_code, "no knowledge unit has the id" in page.content.decode()) == (200, True)
