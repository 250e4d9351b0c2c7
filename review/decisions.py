"""Approving and rejecting nominations."""

from django.db import transaction
from django.utils import timezone

from accounts.models import REVIEWING_ROLES, Membership, User
from cq_client.core import limits
from cq_client.core.errors import ConflictError, NotAllowedError
from cq_client.core.redaction import redact
from cq_client.core.types import Content
from knowledge.models import Outcome, Space, Unit
from knowledge.spaces import is_reviewer
from knowledge.units import add_revision, lock_unit, publish, save_unit, tell
from review import audit
from review.models import Decision, Nomination
from review.nominations import open_nomination


@transaction.atomic
def decide(reviewer: User, nomination: Nomination, *, approved: bool, reason: str = "") -> Decision:
    """A person's decision. Of two reviewers at once, the second is told that it is decided."""
    unit = lock_unit(nomination.unit)
    nomination.refresh_from_db()
    if not is_reviewer(reviewer, unit.space):
        raise NotAllowedError(f"{reviewer} is not a reviewer of {unit.space}.")
    if nomination.state == Nomination.State.SCREENING:
        raise ConflictError(f"{unit} is still being screened.")
    if nomination.state != Nomination.State.WAITING:
        raise ConflictError(f"{unit} was {nomination.state} already.")
    if approved and nomination.is_blocked:
        raise ConflictError(f"{unit} has a blocking finding: edit it, or reject it.")
    if approved and nomination.nominator_id == reviewer.pk and not _is_only_reviewer(reviewer, unit.space):
        raise NotAllowedError("Another reviewer has to approve your own unit.")
    return settle(nomination, unit, reviewer, approved=approved, reason=redact(reason)[0])


def settle(nomination: Nomination, unit: Unit, reviewer: User | None, *, approved: bool, reason: str = "") -> Decision:
    """Carry out a decision on a locked unit. With no reviewer, it is the guardrails' or the policy's."""
    nomination.state = Nomination.State.APPROVED if approved else Nomination.State.REJECTED
    nomination.decided_at = timezone.now()
    nomination.save()
    audit.record(nomination.state, reviewer, nomination.revision)
    if not nomination.added_error:
        tell(nomination.nominator_id, unit, Outcome.Fate(nomination.state), reason)
    if approved:
        # An added error leaves the text that agents read as it was.
        still_reviewed = nomination.added_error and unit.revision.reviewed and not unit.space.is_commons
        publish(unit, nomination.revision, reviewed=reviewer is not None or still_reviewed)
        _rebase_added_errors(unit)
    else:
        if unit.state == Unit.State.PENDING:
            unit.state = Unit.State.REJECTED
        save_unit(unit)
    return Decision.objects.create(
        nomination=nomination, approved=approved, by_person=reviewer is not None, reviewer=reviewer, reason=reason
    )


def nominate_error(unit: Unit, error: str, user: User | None) -> None:
    """Offer a further error for a locked, live unit, unless it is known, was offered before, or has no room."""
    content: Content = unit.revision.content
    offered = unit.nominations.filter(added_error=True).exclude(state=Nomination.State.WITHDRAWN)
    known = content["errors"] + [
        wording["errors"][-1] for wording in offered.values_list("revision__content", flat=True)
    ]
    if error in known or len(content["errors"]) + offered.open().count() >= limits.ERRORS:
        return
    revision = add_revision(unit, {**content, "errors": [*content["errors"], error]}, user)
    if unit.space.is_personal:
        publish(unit, revision, reviewed=False)
    else:
        open_nomination(revision, user, added_error=True)


def _rebase_added_errors(unit: Unit) -> None:
    """Approving an error that was added to an older wording would bring that wording back."""
    for nomination in list(unit.nominations.open().filter(added_error=True)):
        Nomination.objects.filter(pk=nomination.pk).update(state=Nomination.State.WITHDRAWN)
        nominate_error(unit, nomination.revision.content["errors"][-1], nomination.nominator)


def _is_only_reviewer(reviewer: User, space: Space) -> bool:
    if space.organization_id is None:
        return False
    reviewers = Membership.objects.filter(
        organization=space.organization_id, role__in=REVIEWING_ROLES, user__is_active=True
    )
    return not reviewers.exclude(user=reviewer).exists()
