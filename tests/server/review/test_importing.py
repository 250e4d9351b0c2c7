import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse

from accounts.people import add_user
from cq_client.core.errors import ConflictError, CqError
from cq_client.core.intake import prepare
from cq_client.core.units import new_unit, timestamp
from cq_client.core.upstream import to_upstream
from knowledge.documents import export_lines
from knowledge.models import Unit
from review.entry.decisions import decide, reopen
from review.upkeep.staleness import list_stale_units
from tests.support.cast import fields

SAMPLE = Path(__file__).parents[2] / "data/upstream/upstream-server.db"


@pytest.fixture
def upstream(tmp_path):
    return shutil.copy(SAMPLE, tmp_path)


def test_an_upstream_database_keeps_its_decisions_and_imports_once(upstream, acme, reviewer):
    call_command("import", upstream, "--org", "acme")
    states = dict(acme.units.values_list("uid", "state"))
    assert set(states.values()) == {"live", "pending", "rejected"}
    call_command("import", upstream, "--org", "acme")
    assert dict(acme.units.values_list("uid", "state")) == states
    rejected = acme.nominations.filter(state="rejected").first()
    reopen(reviewer, rejected)
    assert rejected.state == "screening"


def test_a_teams_approval_is_none_for_the_commons(upstream, commons):
    call_command("import", upstream, "--commons")
    assert set(commons.units.values_list("state", flat=True)) == {"pending", "rejected"}


def test_a_bad_line_stores_nothing(tmp_path, acme):
    file = tmp_path / "units.jsonl"
    file.write_text(f"{json.dumps(fields())}\n{json.dumps(fields(''))}\n")
    with pytest.raises(CqError, match="line 2"):
        call_command("import", str(file), "--org", "acme", "--approve")
    assert not Unit.objects.exists()


def test_an_admin_attaches_an_imported_author_to_a_member(client, upstream, acme, author, outsider):
    call_command("import", upstream, "--org", "acme")
    name = acme.units.exclude(imported_author="").first().imported_author
    count = acme.units.filter(imported_author=name).count()
    client.force_login(add_user("boss", "acme", "admin"))
    for member in (outsider, author):
        client.post(reverse("admin:settings", args=[acme.key]), {"imported_name": name, "member": member.username})
    assert (outsider.units.count(), author.units.count()) == (0, count)


def test_an_import_keeps_a_units_version_and_its_stale_flag(client, tmp_path, acme, author):
    flags = [{"reason": "stale", "timestamp": timestamp()}]
    unit = new_unit(prepare(fields()).content) | {"version": 7, "created_by": "earlier"}
    file = tmp_path / "units.jsonl"
    file.write_text(json.dumps(to_upstream(unit | {"flags": flags, "last_confirmed": flags[0]["timestamp"]})))
    call_command("import", str(file), "--org", "acme", "--approve")
    call_command("attachauthor", "earlier", "author", "--org", "acme")
    assert author.revisions.get().number == 7
    list_stale_units()
    client.force_login(author)
    on_insights = [unit["id"] for unit in client.get("/insights/").context["stale"]]
    assert on_insights == [case.unit.uid for case in acme.cases.all()] == [unit["id"]]


def test_a_unit_over_the_limits_is_never_served_and_its_export_imports_again(upstream, tmp_path, acme, reviewer):
    with closing(sqlite3.connect(upstream)) as source, source:
        source.execute("UPDATE knowledge_units SET data = json_set(data, '$.insight.detail', ?)", ["long " * 2000])
    call_command("import", upstream, "--org", "acme", "--approve")
    assert set(acme.units.values_list("state", flat=True)) == {"pending", "rejected"}
    with pytest.raises(ConflictError, match="blocking"):
        decide(reviewer, acme.nominations.waiting().first(), approved=True)
    file = tmp_path / "units.jsonl"
    file.write_text("".join(export_lines(acme.units.all(), whole=False)))
    call_command("import", str(file), "--org", "other", "--approve")
    again = Unit.objects.exclude(space=acme).order_by("pk")
    assert [unit.revision.content for unit in again] == [unit.revision.content for unit in acme.units.order_by("pk")]
    assert all(unit.nominations.waiting().get().is_blocked for unit in again)
