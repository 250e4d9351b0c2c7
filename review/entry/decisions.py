"""Approving and rejecting nominations, and taking that back."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from accounts.signing import is_in_force
from cq_client.core.errors import ConflictError, InvalidInputError
from cq_client.core.redaction import redact
from knowledge.models import Outcome, Revision, Space, Unit
from knowledge.units import add_revision, publish, save_unit, tell
from review import audit, guardrails
from review.entry.added_errors import rebase_added_errors
from review.entry.proposals import check_for_commons
from review.entry.submissions import accept
from review.models import Case, Decision, Nomination
from review.roles import lock_to_review, require_impartial, require_reviewer
from review.trust.cases import close_cases

REASON_CHARACTERS = 2000


class FindingsError(ConflictError):
    """An edit has findings that its reviewer has not yet seen."""

    def __init__(self, findings: list[guardrails.Finding]) -> None:
        super().__init__(" ".join(dict.fromkeys(f"{each['field']}: {each['message']}" for each in findings)))


@transaction.atomic
def decide(reviewer: User, nomination: Nomination, *, approved: bool, reason: str = "") -> Decision:
    """A person's decision. Of two reviewers at once, the second is told that it is decided."""
    unit = lock_to_review(reviewer, nomination.unit)
    require_waiting(nomination, unit)
    if approved:
        require_approvable(reviewer, nomination, unit)
        if nomination.is_blocked:
            raise ConflictError(f"{unit} has a blocking finding: edit it, or reject it.")
    return settle(nomination, unit, reviewer, approved=approved, reason=clean_reason(reason))


def edit_and_approve(
    reviewer: User, nomination: Nomination, fields: Mapping[str, Any], *, despite_findings: bool = False
) -> Decision:
    """Publish the reviewer's own, unsigned wording. It is screened first, while no lock is held."""
    space = nomination.space
    require_reviewer(reviewer, space)
    content = accept(reviewer, space, fields).content
    if space.is_commons:
        check_for_commons(reviewer, content)
    screening = guardrails.screen(content, commons=space.is_commons)
    if screening.verdict == "block" or (screening.findings and not despite_findings):
        raise FindingsError(screening.findings)
    with transaction.atomic():
        unit = lock_to_review(reviewer, nomination.unit)
        require_waiting(nomination, unit)
        require_approvable(reviewer, nomination, unit)
        nomination.revision, nomination.findings = add_revision(unit, content, reviewer), screening.findings
        nomination.added_error, nomination.screened = False, True
        audit.record("edited", reviewer, nomination.revision)
        return settle(nomination, unit, reviewer, approved=True, reason="Approved with a reviewer's edits.")


@transaction.atomic
def reopen(reviewer: User, nomination: Nomination) -> None:
    """Take a decision back. The nomination waits again, and agents get what they got before it."""
    unit = lock_to_review(reviewer, nomination.unit)
    nomination.refresh_from_db()
    if nomination.state == Nomination.State.APPROVED:
        if unit.state != Unit.State.LIVE:
            raise ConflictError(f"{unit} is {unit.state}, so this approval is no longer in force.")
        if unit.current_id != nomination.revision_id:
            raise ConflictError(f"{unit} has changed since. Reverse the later decision first.")
        roll_back(unit, unit.revision)
        close_cases(unit, Case.Kind.AUDIT, nomination=nomination)
    elif nomination.state != Nomination.State.REJECTED:
        raise ConflictError(f"{unit} is {nomination.state}, so there is no decision to reverse.")
    requeue(nomination, unit)
    audit.record("reopened", reviewer, nomination.revision)


def requeue(nomination: Nomination, unit: Unit) -> None:
    """Put a closed nomination of a locked unit back in the queue. An imported one has yet to be screened."""
    if unit.state not in (Unit.State.LIVE, Unit.State.PENDING, Unit.State.REJECTED):
        raise ConflictError(f"{unit} is {unit.state}.")
    nomination.state = Nomination.State.WAITING if nomination.screened else Nomination.State.SCREENING
    nomination.decided_at = None
    nomination.save()
    if not nomination.added_error:
        tell(nomination.nominator_id, unit, Outcome.Fate.WAITING)
        if unit.state != Unit.State.LIVE:
            unit.current, unit.state = nomination.revision, Unit.State.PENDING
    save_unit(unit)
    rebase_added_errors(unit)


def roll_back(unit: Unit, first: Revision) -> None:
    """Unpublish a revision of a locked unit, and the later ones that build on it. The caller saves the unit.

    With no earlier wording, or one that its author had withdrawn, the unit is pending.
    """
    published = unit.revisions.exclude(published_at=None)
    published.filter(published_at__gte=first.published_at).update(published_at=None)
    if (earlier := published.order_by("published_at").last()) and not audit.was_withdrawn(earlier):
        unit.current = earlier
    else:
        unit.state = Unit.State.PENDING


def settle(nomination: Nomination, unit: Unit, reviewer: User | None, *, approved: bool, reason: str = "") -> Decision:
    """Carry out a decision on a locked unit. With no reviewer, it is the guardrails' or the policy's."""
    nomination.state = Nomination.State.APPROVED if approved else Nomination.State.REJECTED
    nomination.decided_at = timezone.now()
    nomination.save()
    nomination.revision.unit = unit  # saves loading it again
    audit.record(nomination.state, reviewer, nomination.revision)
    if not nomination.added_error:
        tell(nomination.nominator_id, unit, Outcome.Fate(nomination.state), reason)
    if approved:
        # An added error leaves the text that agents read as it was.
        still_reviewed = nomination.added_error and unit.revision.reviewed
        publish(unit, nomination.revision, reviewed=reviewer is not None or still_reviewed)
        rebase_added_errors(unit)
    else:
        if unit.state == Unit.State.PENDING and (other := unit.nominations.open().order_by("pk").last()):
            unit.current = other.revision
        elif unit.state == Unit.State.PENDING:
            unit.state = Unit.State.REJECTED
        save_unit(unit)
    return Decision.objects.create(
        nomination=nomination, approved=approved, by_person=reviewer is not None, reviewer=reviewer, reason=reason
    )


def clean_reason(reason: str) -> str:
    if len(reason) > REASON_CHARACTERS or "\0" in reason:
        raise InvalidInputError("reason", f"must be text of at most {REASON_CHARACTERS} characters")
    return redact(reason.strip())[0]


def require_waiting(nomination: Nomination, unit: Unit) -> None:
    nomination.refresh_from_db()
    if nomination.state == Nomination.State.SCREENING:
        raise ConflictError(f"{unit} is still being screened.")
    if nomination.state != Nomination.State.WAITING:
        raise ConflictError(f"{unit} was {nomination.state} already.")


def require_approvable(reviewer: User, nomination: Nomination, unit: Unit) -> None:
    require_impartial(reviewer, unit.space, nomination.nominator_id)
    if unit.state == Unit.State.SUSPENDED:
        raise ConflictError(f"{unit} is out of service. Rule on its flags first.")
    if unit.space.is_commons and nomination.nominator and nomination.nominator.banned_at:
        raise ConflictError(f"The contributor of {unit} is banned.")
    if problem := signature_problem(unit.space, nomination.revision):
        raise ConflictError(f"{unit} {problem}.")


def signature_problem(space: Space, revision: Revision) -> str:
    """Asked on publishing: the key, the account or the space's rule may have changed since the text arrived."""
    if revision.signature is None:
        return f"is not signed, and {space} takes only signed units" if space.requires_signatures else ""
    return "" if is_in_force(revision.signature) else "is signed with a key that has been revoked"
