"""Upstream's routes, and ours for one unit."""

import json

import pytest
from rest_framework.test import APIClient

from accounts import rates
from knowledge.models import Revision, Unit
from knowledge.spaces import personal_space
from tests.support.cast import api_for, approve, fields, live_unit

URL = "/api/v1/knowledge"
UNKNOWN = "ku_" + "0" * 32


def body(**changes):
    flat = fields(**changes)
    insight = {name: flat.pop(name) for name in ("summary", "detail", "action")}
    return flat | {"insight": insight}


def found(api, **query):
    reply = api.get(URL, query)
    assert reply.status_code == 200, reply.content
    return [unit["id"] for unit in reply.json()["data"]]


def test_a_proposal_reaches_the_team_only_once_approved(acme, author, teammate, reviewer, outsider):
    reply = api_for(author, acme).post(URL, body(created_by="someone else"))
    proposed = reply.json()
    assert (reply.status_code, proposed["tier"], proposed["created_by"]) == (201, "private", "author")
    assert found(api_for(author), domains="alembic") == [proposed["id"]]
    assert found(api_for(teammate), domains="alembic") == []
    assert api_for(teammate).post(f"{URL}/{proposed['id']}/confirmations").status_code == 404
    assert api_for(teammate).get(f"{URL}/stats").json()["total_count"] == 0

    approve(Unit.objects.get(), reviewer)
    assert found(api_for(teammate), domains=" ALEMBIC ") == [proposed["id"]]
    assert found(api_for(teammate), q="why does my enum change not show up in alembic") == [proposed["id"]]
    assert found(api_for(outsider), domains="alembic") == []
    assert APIClient().get(URL, {"domains": "alembic"}).status_code == 401


def test_pending_units_take_no_place_in_a_teammates_results(acme, author, teammate, reviewer):
    live = live_unit(author, acme, reviewer, domains=["alembic", "a", "b", "c"])
    for number in range(6):
        api_for(author, acme).post(URL, body(summary=f"Pending {number}", domains=["alembic"]))
    assert found(api_for(teammate), domains="alembic", limit=1) == [live.uid]


def test_votes_move_confidence_and_statistics(acme, author, teammate, reviewer):
    unit = live_unit(author, acme, reviewer)
    confirmed = api_for(teammate).post(f"{URL}/{unit.uid}/confirmations")
    assert (confirmed.status_code, confirmed.json()["evidence"]["confidence"]) == (201, 0.6)
    flagged = api_for(reviewer).post(f"{URL}/{unit.uid}/flags", {"reason": "stale", "detail": "for reviewers"}).json()
    assert flagged["evidence"]["confidence"] == 0.45
    assert [flag["reason"] for flag in flagged["flags"]] == ["stale"]
    assert "for reviewers" not in json.dumps(flagged)
    assert api_for(teammate).get(f"{URL}/stats").json() == {
        "total_count": 1,
        "tier_counts": {"private": 1},
        "domain_counts": {"alembic": 1, "postgres": 1},
        "confidence_distribution": {"0.0-0.3": 0, "0.3-0.5": 1, "0.5-0.7": 0, "0.7-1.0": 0},
    }


@pytest.mark.parametrize("reason", ["harmful", "duplicate"])
def test_flags_that_upstreams_clients_would_reject_read_as_incorrect(author, reason):
    unit = live_unit(author, personal_space(author), None)
    reply = api_for(author).post(f"{URL}/{unit.uid}/flags", {"reason": reason})
    assert [flag["reason"] for flag in reply.json()["flags"]] == ["incorrect"]


def test_the_same_text_in_other_case_and_spacing_is_stored_once(acme, author):
    api = api_for(author, acme)
    first = api.post(URL, body()).json()
    again = api.post(URL, body(summary="  ALEMBIC autogenerate   misses enum changes")).json()
    assert (again["id"], again["extensions"]["cq:repeat"], Unit.objects.count()) == (first["id"], True, 1)


def test_credentials_and_private_parts_of_an_error_are_never_stored(acme, author):
    token = "ghp_" + "a1B2" * 9
    error = "fatal: could not read /home/someone/app/config from 10.1.2.3"
    reply = api_for(author, acme).post(URL, body(detail=f"Use {token}", error=error, extensions={"x:y": [token]}))
    stored = json.dumps(Revision.objects.get().content)
    assert not any(secret in stored for secret in (token, "someone", "10.1.2.3"))
    assert [note.rpartition(" in ")[2] for note in reply.json()["extensions"]["cq:redacted"]] == [
        "detail",
        "extensions",
    ]


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"summary": " "}, "summary"),
        ({"summary": "x" * 501}, "summary"),
        ({"detail": "x" * 8001}, "detail"),
        ({"action": None}, "action"),
        ({"detail": "a\0b"}, "detail"),
        ({"domains": [" "]}, "domains"),
        ({"domains": [str(number) for number in range(17)]}, "domains"),
        ({"domains": [42]}, "domains.0"),
        ({"context": {"languages": ["x" * 65]}}, "languages.0"),
        ({"context": []}, "context"),
        ({"extensions": {"plain": 1}}, "extensions.plain"),
        ({"extensions": {"a:b": "\0"}}, "extensions"),
        ({"extensions": {"a:b": json.loads("[" * 20 + "]" * 20)}}, "extensions"),
        ({"error": 7}, "error"),
    ],
)
def test_a_bad_unit_gets_one_error_that_names_the_field(acme, author, changes, field):
    reply = api_for(author, acme).post(URL, body(**changes))
    assert (reply.status_code, reply.json()["detail"].partition(":")[0]) == (422, field)
    assert not Unit.objects.exists()


@pytest.mark.parametrize("raw", [b"{", b"[]", b"\xff", b'{"a": NaN}', b"[" * 100_000, b'{"summary": "\\ud83d"}'])
def test_a_body_that_is_no_json_object_is_refused(author, raw):
    reply = api_for(author).post(URL, raw, content_type="application/json")
    assert (reply.status_code, reply.json()["detail"][:5]) == (422, "body:")


def test_too_many_parameters_are_named_as_the_cause(author):
    reply = api_for(author).get(URL, {"domains": ["a"] * 1001})
    assert (reply.status_code, reply.json()["detail"]) == (422, "query: has over 1000 parameters")


@pytest.mark.parametrize("unit_id", [UNKNOWN, "nonsense", "%00"])
def test_an_unknown_id_is_named(author, unit_id):
    reply = api_for(author).post(f"{URL}/{unit_id}/confirmations")
    assert (reply.status_code, reply.json()["detail"][:8]) == (404, "unit_id:")


@pytest.mark.parametrize(("query", "status"), [({}, 422), ({"domains": "a", "limit": 0}, 422), ({"domains": " "}, 200)])
def test_queries_without_usable_tags(author, query, status):
    assert api_for(author).get(URL, query).status_code == status


def test_editing_serves_the_old_text_until_approved_and_withdrawing_ends_it(acme, author, teammate, reviewer):
    unit = live_unit(author, acme, reviewer)
    address = f"{URL}/{unit.uid}"
    assert api_for(teammate).put(address, body(action="Not mine to edit")).status_code == 403
    assert api_for(author).put(address, body(action="Use the enum plugin")).status_code == 202
    assert api_for(teammate).get(address).json()["version"] == 1
    approve(unit, reviewer)
    assert api_for(teammate).get(address).json()["insight"]["action"] == "Use the enum plugin"
    assert api_for(author).delete(address).status_code == 200
    assert (api_for(teammate).get(address).status_code, found(api_for(teammate), domains="alembic")) == (404, [])


def test_a_superseded_unit_leaves_the_results(acme, author, reviewer):
    old, new = (live_unit(author, acme, reviewer, summary=summary) for summary in ("Old way", "New way"))
    reply = api_for(author).put(f"{URL}/{old.uid}/successor", {"successor_id": new.uid})
    assert reply.json()["superseded_by"] == new.uid
    assert found(api_for(author), domains="alembic") == [new.uid]


def test_a_commons_copy_names_neither_source_nor_author(acme, author, reviewer, commons_reviewer, outsider):
    unit = live_unit(author, acme, reviewer)
    assert api_for(author).post(f"{URL}/{unit.uid}/nominations").status_code == 403
    assert api_for(reviewer).get(f"{URL}/{unit.uid}/nominations").json() == unit.revision.content
    copy_id = api_for(reviewer).post(f"{URL}/{unit.uid}/nominations").json()["id"]
    approve(Unit.objects.get(uid=copy_id), commons_reviewer)
    public = api_for(outsider).get(URL, {"domains": "alembic"})
    assert copy_id in public.text
    assert not any(word in public.text for word in (unit.uid, "acme", "author", "reviewer"))
    assert found(api_for(author), domains="alembic") == [unit.uid]


def test_a_unit_of_one_repository_shows_only_there(author):
    unit = live_unit(author, personal_space(author), None, repository="git@example.com:Acme/App.git")
    assert found(api_for(author), domains="alembic") == []
    assert found(api_for(author), domains="alembic", repository="https://example.com/acme/app/") == [unit.uid]


def test_a_limit_answers_503_to_upstreams_clients_and_429_to_others(author, monkeypatch):
    monkeypatch.setitem(rates.LIMITS, "propose", rates.Limit("proposals", per_user=5, per_address=1))
    api = api_for(author)
    assert api.post(URL, body()).status_code == 201
    refused = api.post(URL, body(summary="Another"))
    assert (refused.status_code, int(refused["Retry-After"]) > 0) == (503, True)
    assert api.post(URL, body(summary="Another"), headers={"Cq-Protocol": "1"}).status_code == 429
