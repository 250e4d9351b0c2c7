"""A rule or a recall holds, whatever was done before it or is undone after it."""

import pysequoia
import pytest

from accounts.models import SigningKey, User
from accounts.people import add_user
from accounts.signing import revoke_signing_key
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError
from cq_client.core.intake import prepare
from cq_client.core.units import canonical_json
from cq_site.personal_data.deletion import delete_account
from knowledge.documents import document
from knowledge.models import Space, Unit
from review.entry.decisions import reopen
from review.entry.importing import import_units
from review.entry.proposals import nominate, propose
from review.entry.screening import screen_due
from review.models import Recall
from review.trust.recall import ban, recall_key, undo_recall
from review.trust.rulings import restore
from review.trust.voting import confirm, flag
from review.upkeep.editing import revise, withdraw
from review.upkeep.merging import merge, unmerge
from tests.support.cast import approve, fields, live_unit

ERROR = "ValueError: enum label is unknown"


def now(unit):
    return Unit.objects.get(pk=unit.pk)


@pytest.fixture
def signed(author):
    """The arguments of a proposal that the author signed."""
    secret, content = pysequoia.Tsk.generate("author"), prepare(fields("Signed advice about enums")).content
    certificate = secret.extract_certificate()
    SigningKey.objects.create(user=author, fingerprint=certificate.fingerprint.upper(), armored=str(certificate))
    signature = pysequoia.sign(secret.signer(), canonical_json(content), mode=pysequoia.SignatureMode.DETACHED)
    return {"fields": content, "signature": signature.decode()}


def test_deleting_the_account_escapes_no_recall(client, public_unit, commons, commons_reviewer, established):
    villain = established[0]
    own = live_unit(villain, commons, commons_reviewer, summary="Alembic ignores enum values")
    confirm(villain, public_unit.uid, error=ERROR)
    approve(public_unit, commons_reviewer)
    delete_account(villain)
    stand_in = User.objects.get(is_active=False)
    assert (document(own)["created_by"], now(own).author) == ("", None)
    client.force_login(commons_reviewer)
    person_page = f"/admin/spaces/commons/people/{stand_in.pk}/"
    assert person_page in client.get(f"/admin/spaces/commons/units/{own.uid}/").text
    client.post(person_page, {"action": "ban"})
    assert (now(own).state, now(public_unit).confidence, document(public_unit)["errors"]) == ("removed", 0.5, [])


def test_members_see_no_name_for_a_deleted_author(client, unit, author, teammate):
    delete_account(author)
    client.force_login(teammate)
    assert User.STAND_IN_PREFIX not in client.get(f"/units/{unit.uid}/").text


def test_a_stolen_key_is_reported_on_its_page_and_undone_once(client, signed, acme, author, reviewer):
    unit, key = approve(propose(author, acme, **signed).unit, reviewer), author.signing_keys.get()
    client.force_login(author)
    assert "Signed advice" in client.get(f"/signing-keys/{key}/stolen").text
    assert "is revoked" in client.post(f"/signing-keys/{key}/stolen", follow=True).text
    assert now(unit).state == "removed"
    client.force_login(reviewer)
    page = f"/admin/spaces/org:acme/people/{author.pk}/"
    assert "Undo the key" in client.get(page).text
    assert "Undo the key" not in client.post(page, {"undo": Recall.objects.get().pk}, follow=True).text
    assert now(unit).state == "live"
    assert "undone already" in client.post(page, {"undo": Recall.objects.get().pk}, follow=True).text


@pytest.mark.parametrize("order", [1, -1])
def test_undoing_one_recall_leaves_the_other_in_force(order, signed, commons, author, commons_reviewer):
    unit = approve(propose(author, commons, **signed).unit, commons_reviewer)
    acts = [lambda: ban(commons_reviewer, commons, author), lambda: recall_key(author, author.signing_keys.get())]
    first, second = [act() for act in acts[::order]]
    undo_recall(commons_reviewer, commons, first)
    assert now(unit).state == "removed"
    undo_recall(commons_reviewer, commons, second)
    assert now(unit).state == "live"


def test_a_revoked_key_passes_nothing_by_itself(signed, acme, author):
    Space.objects.update(policy="auto")
    unit = propose(author, acme, **signed).unit
    revoke_signing_key(author.signing_keys.get())
    screen_due()
    assert now(unit).state == "pending"


def test_the_signature_rule_holds_for_what_waits_and_for_imports(acme, author, reviewer):
    unit = propose(author, acme, fields()).unit
    Space.objects.update(policy="auto", requires_signatures=True)
    with pytest.raises(ConflictError, match="only signed"):
        approve(unit, reviewer)
    with pytest.raises(InvalidInputError, match="only signed"):
        import_units(acme, [], approve=True)


def test_a_banned_reviewer_takes_nothing_down(public_unit, commons, commons_reviewer, operator):
    ban(operator, commons, commons_reviewer)
    with pytest.raises(NotAllowedError):
        withdraw(User.objects.get(pk=commons_reviewer.pk), public_unit.uid)


def test_reversing_an_approval_does_not_serve_withdrawn_text(unit, author, reviewer):
    withdraw(author, unit.uid)
    revise(author, unit.uid, fields("A better wording about enums"))
    approve(unit, reviewer)
    reopen(reviewer, unit.nominations.latest("pk"))
    assert now(unit).state == "pending"


def test_a_recalled_unit_with_an_added_error_can_be_restored(unit, acme, author, teammate, reviewer):
    confirm(teammate, unit.uid, error=ERROR)
    approve(unit, reviewer)
    ban(add_user("boss", "acme", "admin"), acme, author)
    restore(reviewer, unit)
    assert approve(unit, reviewer).state == "live"


def test_a_merge_into_a_unit_recalled_since_can_be_reversed(unit, acme, author, teammate, reviewer):
    twin = live_unit(teammate, acme, reviewer, summary="Enum changes are missed by Alembic", error=ERROR)
    merge(reviewer, twin, unit.uid)
    ban(add_user("boss", "acme", "admin"), acme, author)
    unmerge(reviewer, twin)
    assert (now(twin).state, now(unit).state) == ("live", "removed")


def test_a_late_vote_on_former_advice_erases_no_flag(unit, author, teammate, reviewer):
    revise(author, unit.uid, fields(action="Recreate the type in the migration instead."))
    approve(unit, reviewer)
    flag(teammate, unit.uid, {"reason": "harmful"})
    assert confirm(teammate, unit.uid, version=1).disputed


def test_undoing_a_recall_brings_back_other_peoples_waiting_errors(unit, acme, author, teammate):
    confirm(teammate, unit.uid, error=ERROR)
    boss = add_user("boss", "acme", "admin")
    undo_recall(boss, acme, ban(boss, acme, author))
    assert unit.nominations.open().get().nominator == teammate


def test_colluders_confirmations_keep_no_flag_from_the_commons_reviewers(public_unit, established):
    for colluder in established[:2]:
        confirm(colluder, public_unit.uid)
    flag(established[2], public_unit.uid, {"reason": "incorrect"})
    assert (public_unit.cases.get().is_open, now(public_unit).state) == (True, "live")


def test_an_edit_of_a_commons_copy_is_screened_for_its_organizations_name(unit, reviewer, commons_reviewer):
    copy = approve(nominate(reviewer, unit).unit, commons_reviewer)
    revise(reviewer, copy.uid, fields(detail="At Acme, autogenerate compares only tables and columns."))
    screen_due()
    assert [finding["field"] for finding in copy.nominations.waiting().get().findings] == ["detail"]
