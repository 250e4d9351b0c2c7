"""The members' pages, in Chromium."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounts.links import issue_link
from accounts.people import add_user
from knowledge.models import Space, Unit, Usage
from knowledge.spaces import personal_space
from review.entry.proposals import propose
from review.trust.voting import confirm, flag
from review.upkeep.editing import revise, supersede
from tests.support.browser import assert_accessible
from tests.support.cast import approve, fields, live_unit

HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script> {{ 7|add:7 }} {% now 'Y' %} [x](javascript:alert(3))"
ERROR = 'Traceback (most recent call last):\n  File "{}", line {}\n'
ERROR += "TypeError: can't compare offset-naive and offset-aware datetimes"


@pytest.fixture
def visit(transactional_db, live_server, settings, page):
    """Signs a user in, and fails the test on any script, policy violation or outside request."""
    settings.BASE_URL, faults = live_server.url, []
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(live_server.url) or faults.append(request.url))

    def visit(user, path):
        page.goto(issue_link(user))
        return page.goto(live_server.url + path)

    yield visit
    assert faults == []


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_and_keeps_text_as_text(
    visit, page, live_server, acme, author, reviewer, scheme, width
):
    admin = add_user("admin", "acme", "admin")
    text = {
        "summary": HOSTILE + "w" * 300,
        "detail": "x" * 8000,
        "action": f"```\n{HOSTILE}\n```",
        "error": f"Error: {HOSTILE}",
    }
    tags = {
        "domains": ["<b>tag</b>", "y" * 64],
        "languages": ["<i>"],
        "dead_ends": [HOSTILE],
        "extensions": {"a:b": HOSTILE},
    }
    unit = live_unit(admin, acme, reviewer, **text, **tags)
    revise(admin, unit.uid, fields(**text, **tags, pattern=HOSTILE))
    approve(unit, reviewer)
    confirm(author, unit.uid)
    flag(reviewer, unit.uid, {"reason": "stale", "detail": HOSTILE})
    approve(propose(admin, acme, fields()).unit, reviewer, approved=False, reason=HOSTILE)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})

    def check(shows_unit):
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        assert not page.locator("main img, main script, main b, main i, main a[href^=javascript]").count()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
        assert not shows_unit or "{{ 7|add:7 }}" in page.inner_text("main"), page.url
        assert_accessible(page)

    visit(admin, "/")
    page.fill("#id_text", f"Error: {HOSTILE}")
    page.get_by_role("button", name="Search").click()
    check(shows_unit=True)
    own = f"/units/{unit.uid}/"
    with_unit = ["/browse/", "/proposals/", "/insights/", own, f"{own}nominate/", f"{own}edit/"]
    for path in [*with_unit, "/", "/write/", "/connect/", "/nowhere/"]:
        assert page.goto(live_server.url + path).status == (404 if path == "/nowhere/" else 200)
        check(shows_unit=path in with_unit)


def test_the_operators_pages_are_accessible(visit, page, live_server, author):
    visit(add_user("operator", role="admin"), "/")
    for path in ("", "user/", f"user/{author.pk}/change/", "membership/add/"):
        assert page.goto(f"{live_server.url}/admin/accounts/{path}").status == 200
        assert_accessible(page)


def test_writing_finding_voting_editing_and_nominating(visit, page, acme, author, teammate, reviewer):
    visit(author, "/write/")
    page.get_by_label("Summary").fill("s" * 501)
    page.get_by_label("Fix", exact=True).fill("Use `datetime.now(UTC)`.\nEverywhere.")
    page.get_by_label("Error output").fill(ERROR.format("/home/someone/a.py", 3))
    page.get_by_label("Domains").fill("Python, datetime")
    page.get_by_role("button", name="Propose").click()
    expect(page.locator(".errorlist")).to_contain_text("at most 500 characters")
    expect(page.get_by_label("Summary")).to_be_focused()
    page.get_by_label("Summary").fill("Naive and aware datetimes do not compare")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Sent to acme for review.")
    unit = approve(Unit.objects.get(), reviewer)
    assert unit.revision.content["action"] == "Use `datetime.now(UTC)`.\nEverywhere."

    visit(teammate, "/")
    page.fill("#id_text", ERROR.format("/srv/b.py", 71))
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("complementary")).to_contain_text(unit.uid)
    expect(page.locator(".result")).to_contain_text("Matched: same error")
    page.get_by_role("link", name="Naive and aware").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".labels")).to_contain_text("confidence 0.60")
    page.get_by_text("Flag it").click()
    page.get_by_role("button", name="Flag", exact=True).click()
    expect(page.locator(".labels")).to_contain_text("may be stale")
    expect(page.get_by_role("link", name="Edit")).to_have_count(0)

    visit(author, f"/units/{unit.uid}/edit/")
    page.get_by_label("Summary").fill("Naive and aware times do not compare")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_contain_text("datetimes")
    expect(page.locator(".diff ins")).to_have_text("times")
    before = unit.revision.content
    assert approve(unit, reviewer).revision.content == before | {"summary": "Naive and aware times do not compare"}

    visit(reviewer, f"/units/{unit.uid}/")
    page.get_by_role("link", name="Nominate to commons").click()
    expect(page.locator("main")).to_contain_text("offset-naive")
    page.get_by_role("button", name="Nominate").click()
    page.get_by_role("link", name="My proposals").click()
    expect(page.locator("tbody tr")).to_contain_text(["Commons"])
    expect(page.locator("tbody .badge")).to_have_text(["waiting"])


def test_browsing_combines_filters_and_pages(client, author):
    space = personal_space(author)
    for number in range(25):
        live_unit(author, space, None, summary=f"Unit {number}", languages=["Go" if number % 5 else "Rust"])
    confirm(author, Unit.objects.earliest("pk").uid), confirm(author, Unit.objects.earliest("pk").uid)
    client.force_login(author)

    def shown(**filters):
        context = client.get("/browse/", {"space": space.key} | filters).context
        return [int(unit["summary"][5:]) for unit in context["units"]], context["before"]

    first, before = shown()
    assert (first, shown(before=before)) == (list(range(24, 4, -1)), ([4, 3, 2, 1, 0], None))
    assert shown(domain="Alembic", language="rust")[0] == [20, 15, 10, 5, 0]
    assert shown(language="rust", confidence="0.7-1.0")[0] == [0]
    assert shown(domain="nothing")[0] == []


def test_insights_show_what_was_recorded(client, acme, author, teammate, reviewer):
    useful, doubted = (live_unit(author, acme, reviewer, summary=summary) for summary in ("Useful", "Doubted"))
    confirm(teammate, useful.uid)
    flag(teammate, doubted.uid, {"reason": "stale"})
    today = timezone.now().date()
    for days_ago, name in ((0, "a"), (1, "a"), (1, "b"), (40, "c")):
        Usage.objects.create(
            space=acme, user=author, client=name, day=today - timedelta(days_ago), shown=3, confirmed=1
        )
    client.force_login(teammate)
    context = client.get("/insights/").context
    assert [context[name] for name in ("total", "clients", "shown", "confirmed")] == [2, 2, 9, 3]
    lists = [[unit["summary"] for unit in context[name]] for name in ("useful", "flagged", "stale")]
    assert lists == [["Useful"], ["Doubted"], ["Doubted"]]


def test_a_units_page_shows_what_it_replaced_and_no_unapproved_edit(client, acme, author, teammate, reviewer, outsider):
    old, new = (live_unit(author, acme, reviewer, summary=summary) for summary in ("Old way", "New way"))
    supersede(author, old.uid, new.uid)
    revise(author, new.uid, fields("New way", action="Unapproved words"))
    client.force_login(teammate)
    text = client.get(f"/units/{new.uid}/").text
    assert ("Old way" in text, "Unapproved" in text) == (True, False)
    assert new.uid in client.get(f"/units/{old.uid}/").text
    client.force_login(outsider)
    assert [client.get(path).status_code for path in (f"/units/{new.uid}/", "/browse/?space=org:acme")] == [404, 404]


def test_an_owner_purges_a_unit_also_after_withdrawing_it(client, author):
    unit = live_unit(author, personal_space(author), None, summary="The door code is zebra")
    client.force_login(author)
    client.post(f"/units/{unit.uid}/withdraw/")
    assert f"/units/{unit.uid}/purge/" in client.get(f"/units/{unit.uid}/").text
    client.post(f"/units/{unit.uid}/purge/")
    page = client.get(f"/units/{unit.uid}/")
    assert (page.status_code, "zebra" in page.text, "Purge it" in page.text) == (200, False, False)


def test_what_is_nominated_is_what_was_shown(client, author):
    unit = live_unit(author, personal_space(author), None)
    shown_hash = unit.revision.hash
    revise(author, unit.uid, fields(detail="Something private"))
    client.force_login(author)
    assert client.post(f"/units/{unit.uid}/nominate/", {"hash": shown_hash}).status_code == 409
    assert Unit.objects.count() == 1


def test_an_organizations_page_leads_its_admin_to_all_its_rules(client, db):
    client.force_login(add_user("admin", "acme", "admin"))
    path = "/admin/spaces/org:acme/settings/"
    assert f'href="{path}"' in client.get("/organizations/acme/").text
    assert "Muted commons units" in client.get(path).text
    client.post(path, {"policy": "auto", "mutes_commons": "on", "flags_to_suspend": 3, "audit_percent": 10})
    acme = Space.objects.get(key="org:acme")
    assert (acme.policy, acme.mutes_commons) == ("auto", True)


def test_the_reviewer_of_a_new_organization_can_mute_a_commons_unit(client, commons, author, commons_reviewer):
    unit = live_unit(author, commons, commons_reviewer)
    client.force_login(add_user("founder", "newco", "reviewer"))
    assert "Mute for newco" in client.get(f"/units/{unit.uid}/").text
    assert "Unmute for newco" in client.post(f"/units/{unit.uid}/mute/newco/", follow=True).text
