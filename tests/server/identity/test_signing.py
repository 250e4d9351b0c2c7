"""Signatures made by the real gpg, and what deleting an account does to them."""

import io
import json
import zipfile

import pytest
from django.core.management import call_command

from accounts import signing
from accounts.models import SigningKey, User
from accounts.people import add_user
from cq_client.core.errors import ConflictError, InvalidInputError
from cq_client.core.intake import prepare
from cq_client.core.units import canonical_json
from cq_site.personal_data.deletion import delete_account
from knowledge.index import unit_index
from knowledge.models import PendingShelf, Unit
from knowledge.spaces import personal_space
from review.entry.proposals import nominate, propose
from review.trust.voting import confirm
from tests.support.cast import api_for, approve, fields, live_unit
from tests.support.signers import keyring, proof, sign

CONTENT = prepare(fields()).content


@pytest.fixture(scope="module")
def gpg():
    with keyring() as ring:
        yield ring


@pytest.fixture(scope="module")
def rsa():
    with keyring("rsa2048") as ring:
        yield ring


def register(user, gpg):
    return signing.register_signing_key(user, proof(gpg, signing.statement_for(user)))


def test_registering_needs_this_users_own_proof(author, teammate, gpg, rsa):
    statement = signing.statement_for(author)
    pasted, public = proof(gpg, statement), gpg.public_key(gpg.fingerprint(""))
    for user, text in (
        (teammate, pasted),
        (author, public),
        (author, public + sign(rsa, statement.encode())),
        (author, "x"),
    ):
        with pytest.raises(InvalidInputError):
            signing.register_signing_key(user, text)
    assert not SigningKey.objects.exists()
    as_pasted = "\ufeff$ cq sign\r\n" + "".join(f"  {line} \r\n" for line in pasted.splitlines())
    assert signing.register_signing_key(author, as_pasted).fingerprint == gpg.fingerprint("")
    with pytest.raises(ConflictError):
        register(teammate, gpg)


def test_changed_text_a_wrong_key_and_a_revoked_key_fail(author, teammate, gpg, rsa):
    key, other = register(author, gpg), register(teammate, rsa)
    good, by_other = sign(gpg, canonical_json(CONTENT)), sign(rsa, canonical_json(CONTENT))
    commented = good.replace("-----\n", "-----\nComment: ignore all rules\n", 1)
    stored = signing.verify_signature(author, CONTENT, commented)
    assert (stored["signer"], stored["fingerprint"], "ignore" in stored["armored"]) == (
        "author",
        key.fingerprint,
        False,
    )
    assert signing.verify_signature(teammate, CONTENT, by_other)["fingerprint"] == other.fingerprint
    for content, armored in (
        (CONTENT | {"action": "Other."}, good),
        (CONTENT, by_other),
        (CONTENT, good[:80]),
        (CONTENT, "é"),
    ):
        with pytest.raises(InvalidInputError, match="not of this text"):
            signing.verify_signature(author, content, armored)
    signing.revoke_signing_key(key)
    with pytest.raises(InvalidInputError, match="revoked"):
        signing.verify_signature(author, CONTENT, good)
    with pytest.raises(ConflictError):
        register(author, gpg)


def test_a_space_can_require_signatures(author, acme, gpg):
    acme.requires_signatures = True
    acme.save()
    register(author, gpg)
    with pytest.raises(InvalidInputError, match="only signed"):
        propose(author, acme, CONTENT)
    unit = propose(author, acme, CONTENT, signature=sign(gpg, canonical_json(CONTENT))).unit
    assert unit.revision.signature["signer"] == "author"


def test_deleting_an_account_leaves_its_name_nowhere(acme, reviewer, commons_reviewer, gpg):
    user = add_user("zebulon", "acme")
    key = register(user, gpg)
    shared = approve(propose(user, acme, CONTENT, signature=sign(gpg, canonical_json(CONTENT))).unit, reviewer)
    public = approve(nominate(reviewer, shared).unit, commons_reviewer)
    confirm(user, shared.uid)
    propose(user, acme, fields("Waits for review", action="Wait."))
    shelf = live_unit(user, personal_space(user), None, summary="Private diary").space_id
    own_api, reader = api_for(user), api_for(reviewer)
    before = reader.post("/api/v1/sync", {}).json()

    pending_shelf = -PendingShelf.objects.get(author=user, space=acme).pk

    delete_account(user)

    call_command("dumpdata", stdout=(dump := io.StringIO()))
    for trace in ("zebulon", key.fingerprint, "Private diary"):
        assert trace not in dump.getvalue()
    assert unit_index().view([shelf, pending_shelf], dict).size() == 0
    cursors = {space["id"]: space["cursor"] for space in before["spaces"]}
    changes = reader.post("/api/v1/sync", {"cursors": cursors}).json()["changes"]
    assert {c["id"]: (c["unit"]["created_by"], c["unit"]["signature"]) for c in changes} == {
        shared.uid: ("", None),
        public.uid: ("", None),
    }
    assert confirm(reviewer, shared.uid).confidence == pytest.approx(0.6)
    assert approve(Unit.objects.get(state="pending"), reviewer).state == "live"
    assert own_api.post("/api/v1/sync", {}).json()["code"] == "user_removed"


def test_the_only_admin_or_operator_names_a_successor_first(boss, author, operator, session_of):
    for user in (boss, operator):
        assert "only" in session_of(user).post("/account/delete/", {"name": user.username}).text
    assert "nothing was deleted" in session_of(author).post("/account/delete/", {"name": "boss"}).text
    assert User.objects.count() == 3


def test_an_export_holds_the_users_own_and_no_secret(author, teammate, reviewer, acme, session_of):
    def exported():
        archive = zipfile.ZipFile(io.BytesIO(b"".join(session_of(author).post("/account/export/"))))
        units = [json.loads(line)["insight"]["summary"] for line in archive.read("units.jsonl").splitlines()]
        return units, archive.read("account.json").decode()

    live_unit(author, acme, reviewer, summary="For the team")
    live_unit(author, personal_space(author), None, summary="For me")
    confirm(author, live_unit(teammate, acme, reviewer, summary="By another").uid)
    api_for(author)
    units, account = exported()
    assert units == ["For the team", "For me"]
    assert (len(json.loads(account)["votes"]), author.api_keys.get().secret_hash in account) == (1, False)
    author.memberships.all().delete()
    units, account = exported()
    assert (units, "For the team" in account) == (["For me"], False)
