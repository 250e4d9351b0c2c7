"""A reviewer's word on a published unit: keep it, remove it, or bring it back."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from cq_client.core.errors import ConflictError
from knowledge.evidence import counted_votes
from knowledge.models import Outcome, Unit, Vote
from knowledge.units import save_unit, tell
from knowledge.votes import cast_vote
from review import audit
from review.entry.added_errors import rebase_added_errors
from review.entry.decisions import clean_reason, requeue, roll_back
from review.entry.nominations import open_nomination
from review.models import Case, Decision, Dismissal, Nomination
from review.roles import lock_to_review, require_impartial
from review.trust.cases import close_cases, open_case
from review.trust.flags import weigh_flags
from review.trust.reputation import change_standing, refresh_votes
from review.trust.standing import has_standing
from review.upkeep.editing import take_out

_PUBLISHED = (Unit.State.LIVE, Unit.State.SUSPENDED, Unit.State.WITHDRAWN, Unit.State.SUPERSEDED)


@transaction.atomic
def rule(reviewer: User, case: Case, *, keep: bool, reason: str = "", harmful: bool = False) -> None:
    """Close a case. Of two reviewers at once, the second is told that it is closed."""
    unit = lock_to_review(reviewer, case.unit)
    case.refresh_from_db()
    if not case.is_open:
        raise ConflictError(f"This case on {unit} was closed already.")
    if case.nomination:
        _audit(reviewer, unit, case.nomination, passed=keep, reason=clean_reason(reason))
    elif not keep:
        remove(reviewer, unit, reason, harmful=harmful)
    elif case.kind == Case.Kind.FLAGS:
        require_impartial(reviewer, unit.space, unit.author_id)
        _dismiss_flags(reviewer, unit)
    else:
        cast_vote(unit, reviewer, Vote(has_standing=has_standing(reviewer, unit.space)))
        audit.record("still current", reviewer, unit.revision)
    close_cases(unit, Case.Kind(case.kind), nomination=case.nomination)


@transaction.atomic
def remove(reviewer: User, unit: Unit, reason: str = "", *, harmful: bool = False) -> None:
    """Take a unit out and uphold its flags. Only a removal as harmful upholds that flag, and costs standing:
    the writer's at once, and in time that of those who confirmed it.
    """
    unit = lock_to_review(reviewer, unit)
    flags = counted_votes(unit).exclude(reason="")
    if unit.state not in _PUBLISHED and not unit.cases.filter(is_open=True).exists():
        raise ConflictError(f"{unit} is {unit.state} already.")
    (flags if harmful else flags.exclude(reason=Vote.Reason.HARMFUL)).update(ruling=Vote.Ruling.UPHELD)
    headline = "Removed by a reviewer as harmful." if harmful else "Removed by a reviewer."
    take_out(unit, reviewer, Unit.State.REMOVED, f"{headline} {clean_reason(reason)}".strip())
    close_cases(unit)
    if harmful and unit.space.is_commons:
        counted_votes(unit).filter(reason="").update(ruling=Vote.Ruling.REFUTED)
    _refresh_voters(unit)
    if harmful and (writer := _writer_of_action(unit)):
        change_standing(reviewer, unit.space, writer, User.Standing.REVOKED)


@transaction.atomic
def restore(reviewer: User, unit: Unit) -> None:
    """Serve a removed or superseded unit again, with its flags dismissed. An unapproved one waits again."""
    unit = lock_to_review(reviewer, unit)
    if unit.state not in (Unit.State.REMOVED, Unit.State.SUPERSEDED):
        raise ConflictError(f"{unit} is {unit.state}, so there is no removal to reverse.")
    if unit.revision.published_at is None:
        _back_to_the_queue(reviewer, unit)
        return
    require_impartial(reviewer, unit.space, unit.author_id)
    unit.state, unit.successor = Unit.State.LIVE, None
    tell(unit.author_id, unit, Outcome.Fate.APPROVED, "Restored by a reviewer.")
    refuted = unit.votes.filter(ruling=Vote.Ruling.REFUTED)
    refuted.exclude(voter__banned_at=None).update(ruling=Vote.Ruling.DISMISSED)
    refuted.update(ruling="")
    _dismiss_flags(reviewer, unit, "restored")
    close_cases(unit, Case.Kind.FLAGS)


@transaction.atomic
def reinstate_flags(reviewer: User, unit: Unit) -> None:
    """Take a dismissal back."""
    unit = lock_to_review(reviewer, unit)
    if unit.state != Unit.State.LIVE or not unit.dismissals.exists():
        raise ConflictError(f"{unit} is not live, or has no dismissed flags.")
    dismissed = unit.votes.filter(ruling=Vote.Ruling.DISMISSED, voter__in=unit.dismissals.values("voter"))
    dismissed.filter(voter__banned_at=None).update(ruling="")
    unit.dismissals.all().delete()
    open_case(unit, Case.Kind.FLAGS)
    save_unit(unit)
    audit.record("flags reinstated", reviewer, unit.revision)
    weigh_flags(unit)
    _refresh_voters(unit)


def _back_to_the_queue(reviewer: User, unit: Unit) -> None:
    nomination = unit.nominations.filter(revision=unit.revision, added_error=False).last()
    unit.state = Unit.State.PENDING
    requeue(nomination or open_nomination(unit.revision, unit.contributor), unit)
    audit.record("reopened", reviewer, unit.revision)


def _dismiss_flags(reviewer: User, unit: Unit, action: str = "flags dismissed") -> None:
    flags = counted_votes(unit).exclude(reason="")
    Dismissal.objects.bulk_create(
        Dismissal(unit=unit, voter_id=flag.voter_id, action_hash=unit.revision.action_hash, reason=flag.reason)
        for flag in flags
        if flag.voter_id
    )
    flags.update(ruling=Vote.Ruling.DISMISSED)
    if unit.state == Unit.State.SUSPENDED:
        unit.state = Unit.State.LIVE
        tell(unit.author_id, unit, Outcome.Fate.APPROVED, "Back in service: a reviewer dismissed its flags.")
    save_unit(unit)
    audit.record(action, reviewer, unit.revision)
    _refresh_voters(unit)


def _refresh_voters(unit: Unit) -> None:
    """A ruling changes their record, and so perhaps their standing in the commons."""
    if unit.space.is_commons:
        refresh_votes(unit.space, User.objects.filter(pk__in=unit.votes.values("voter")))


def _audit(reviewer: User, unit: Unit, nomination: Nomination, *, passed: bool, reason: str) -> None:
    revision = nomination.revision
    audit.record("audit passed" if passed else "audit failed", reviewer, revision)
    Decision.objects.create(nomination=nomination, approved=passed, by_person=True, reviewer=reviewer, reason=reason)
    if passed:
        require_impartial(reviewer, unit.space, nomination.nominator_id)
        unit.revisions.filter(pk=revision.pk).update(reviewed=True)
        save_unit(unit)
        return
    nomination.state, nomination.decided_at = Nomination.State.REJECTED, timezone.now()
    nomination.save()
    if revision.published_at:
        roll_back(unit, revision)
        unit.state = Unit.State.REJECTED if unit.state == Unit.State.PENDING else unit.state
    tell(nomination.nominator_id, unit, Outcome.Fate.REJECTED, f"Failed an audit. {reason}".strip())
    save_unit(unit)
    rebase_added_errors(unit)
    weigh_flags(unit)
    if nomination.nominator:
        change_standing(reviewer, unit.space, nomination.nominator, User.Standing.REVOKED)


def _writer_of_action(unit: Unit) -> User | None:
    """Whoever first offered the advice, who need not be the unit's author."""
    return unit.revisions.filter(action_hash=unit.revision.action_hash).earliest("number").author
