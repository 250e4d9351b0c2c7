"""Changing a unit that is there: editing, withdrawing and superseding it."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.rates import spend
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError, UnknownUnitError
from cq_client.core.units import content_hash
from knowledge.models import Outcome, Unit
from knowledge.search import find_unit
from knowledge.units import add_revision, lock_unit, publish, save_unit, tell
from review import audit
from review.entry.nominations import open_nomination, withdraw_open_nominations
from review.entry.proposals import Proposal, check_for_commons, names_of
from review.entry.submissions import accept
from review.models import Case, Copy, Nomination
from review.roles import may_review
from review.trust.cases import close_cases

_EDITABLE = (Unit.State.LIVE, Unit.State.PENDING, Unit.State.REJECTED, Unit.State.WITHDRAWN)


def may_change(user: User, unit: Unit) -> bool:
    return unit.state in _EDITABLE and (unit.author_id == user.pk or may_review(user, unit.space))


@transaction.atomic
def revise(user: User, unit_id: str, fields: Mapping[str, Any], *, signature: str = "") -> Proposal:
    """Give the unit a whole new wording. In a shared space, agents get the old one until the new is approved."""
    spend("propose", user)
    unit = _lock_to_change(user, unit_id)
    submission = accept(user, unit.space, fields, signature)
    if unit.space.is_commons:
        check_for_commons(user, submission.content)
    unit.nominations.open().filter(nominator=user, added_error=False).update(state=Nomination.State.WITHDRAWN)
    same_text = content_hash(submission.content) == unit.revision.hash
    if same_text and unit.state == Unit.State.LIVE and submission.signature in (None, unit.revision.signature):
        tell(user.pk, unit, Outcome.Fate.APPROVED)
        save_unit(unit)
        return Proposal(unit, True, submission.redacted)
    revision = add_revision(unit, submission.content, user, submission.signature)
    if unit.space.is_personal:
        publish(unit, revision, reviewed=False)
    else:
        if unit.state != Unit.State.LIVE:
            unit.current, unit.state = revision, Unit.State.PENDING
        origin = Copy.objects.filter(copy=unit).first()
        open_nomination(revision, user, internal_names=names_of(origin.source.space) if origin else ())
        save_unit(unit)
    return Proposal(unit, False, submission.redacted)


@transaction.atomic
def withdraw(user: User, unit_id: str) -> Unit:
    """Stop serving the unit. Its author can bring it back by editing it, unless a reviewer took it out."""
    unit = _lock_to_change(user, unit_id)
    if unit.author_id == user.pk:
        take_out(unit, user, Unit.State.WITHDRAWN, "Withdrawn by its author.")
    else:
        take_out(unit, user, Unit.State.REMOVED, "Removed by a reviewer.")
    return unit


@transaction.atomic
def supersede(user: User, unit_id: str, successor_id: str) -> Unit:
    """Stop serving the unit, and point its readers to a live one of the same space."""
    unit = _lock_to_change(user, unit_id)
    try:
        successor = find_unit(user, successor_id)
    except UnknownUnitError:
        successor = None
    if (
        successor is None
        or successor == unit
        or successor.space_id != unit.space_id
        or successor.state != Unit.State.LIVE
    ):
        raise InvalidInputError("successor_id", "must be another unit of the same space that is already live")
    if unit.state != Unit.State.LIVE:
        raise ConflictError(f"Only a live unit can be superseded, and {unit} is {unit.state}.")
    unit.successor = successor
    take_out(unit, user, Unit.State.SUPERSEDED, f"Superseded by {successor}.")
    return unit


def take_out(unit: Unit, actor: User | None, state: Unit.State, reason: str) -> None:
    """Stop serving a locked unit, and tell its author why."""
    unit.state = state
    for nominator_id in {
        unit.author_id,
        *unit.nominations.open().filter(added_error=False).values_list("nominator", flat=True),
    }:
        tell(nominator_id, unit, Outcome.Fate.REMOVED, reason)
    withdraw_open_nominations(unit)
    # Flags and audits stay open, or an author could escape a ruling by withdrawing the unit.
    close_cases(unit, Case.Kind.STALE)
    save_unit(unit)
    if not unit.space.is_personal:
        audit.record(state, actor, unit.revision)


def _lock_to_change(user: User, unit_id: str) -> Unit:
    unit = lock_unit(find_unit(user, unit_id, served=False))
    if unit.state not in _EDITABLE:
        raise ConflictError(f"{unit} is {unit.state} and can no longer be changed.")
    if not may_change(user, unit):
        raise NotAllowedError("Only a unit's author and its space's reviewers may change it.")
    return unit
