"""What flags do to a shared unit before a person has ruled on them."""

from collections import Counter

from django.db.models import QuerySet

from accounts.models import User
from accounts.prepared import prepared
from cq_client.core.confidence import HOOK_MINIMUM
from knowledge.evidence import counted_flags
from knowledge.models import Outcome, Unit, Vote
from knowledge.units import save_unit, tell
from review import audit
from review.models import Case, Desk, Dismissal
from review.trust.cases import open_case


def was_dismissed(unit: Unit, voter: User, reason: str) -> bool:
    """After a dismissal, only a first warning of harm is news."""
    dismissed = {said for who, said in _dismissals(unit, unit.revision.action_hash) if who == voter.pk}
    return reason in dismissed if reason == Vote.Reason.HARMFUL else bool(dismissed)


def weigh_flags(unit: Unit) -> None:
    """Open a case on a locked unit, suspend it or end its suspension, as its flags now stand."""
    if unit.space.is_personal or unit.state not in (Unit.State.LIVE, Unit.State.SUSPENDED):
        return
    flags = counted_flags(unit)
    if not flags and unit.state == Unit.State.LIVE:
        return
    overruled = {voter_id for voter_id, _ in _dismissals(unit, unit.revision.action_hash)}
    reasons = Counter(flag.reason for flag in flags if flag.has_standing and flag.voter_id not in overruled)
    sustained = bool(reasons) and reasons.total() >= Desk.of(unit.space).flags_to_suspend
    if sustained and unit.state == Unit.State.LIVE:
        open_case(unit, Case.Kind.FLAGS)
        why = ", ".join(f"{reason} ({count})" for reason, count in reasons.most_common())
        tell(unit.author_id, unit, Outcome.Fate.REMOVED, f"Out of service until a reviewer rules on its flags: {why}.")
        _set_state(unit, Unit.State.SUSPENDED, "suspended")
    elif not sustained and unit.state == Unit.State.SUSPENDED:
        tell(unit.author_id, unit, Outcome.Fate.APPROVED, "Back in service: its flags no longer count.")
        _set_state(unit, Unit.State.LIVE, "restored")
    elif (alarm := _alarm(unit, flags)) and open_case(unit, Case.Kind.FLAGS):
        if not unit.outcomes.filter(user=unit.author_id or 0, fate=Outcome.Fate.WAITING).exists():
            tell(unit.author_id, unit, Outcome.Fate.APPROVED, f"{alarm.capitalize()}. A reviewer will look at it.")
        _set_state(unit, Unit.State(unit.state), alarm)


@prepared
def _dismissals(unit: Unit, action_hash: str) -> QuerySet[Dismissal, tuple[int, str]]:
    return Dismissal.objects.filter(unit=unit.pk, action_hash=action_hash).values_list("voter", "reason")


def _alarm(unit: Unit, flags: list[Vote]) -> str:
    """Whatever can keep a unit from hooks comes before a person."""
    if any(flag.reason == Vote.Reason.HARMFUL for flag in flags):
        return "flagged as harmful"
    if not any(flag.has_standing for flag in flags):
        return ""
    if unit.confidence < HOOK_MINIMUM:
        return "flagged to a low confidence"
    # In the commons a few colluders can outweigh the first honest flags, or flag a good unit below its rival.
    return "flagged" if unit.space.is_commons else ""


def _set_state(unit: Unit, state: Unit.State, action: str) -> None:
    unit.state = state
    save_unit(unit)
    audit.record(action, None, unit.revision)
