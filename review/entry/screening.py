"""Running the guardrails on a nomination, once, whichever worker gets to it."""

import logging
import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from cq_client.core.units import repeat_key
from knowledge.models import Space, Unit
from knowledge.spaces import lock_space
from knowledge.units import lock_unit
from review import guardrails
from review.entry.decisions import settle, signature_problem
from review.models import Case, Decision, Desk, Nomination
from review.trust.standing import has_standing

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 3
_NEVER_FINISHED = {
    "guardrail": "screening",
    "kind": "failed",
    "field": "",
    "start": 0,
    "end": 0,
    "message": "The guardrails did not finish on this unit.",
    "blocks": False,
}


def screen_nomination(nomination_id: int) -> None:
    """Claim the row for a while. If this process dies, the lease runs out and the sweep tries again."""
    due = Nomination.objects.due_for_screening().filter(pk=nomination_id)
    if not due.update(leased_until=timezone.now() + LEASE, attempts=F("attempts") + 1):
        return
    nomination = Nomination.objects.select_related("revision", "space").get(pk=nomination_id)
    if nomination.attempts > MAX_ATTEMPTS:
        _conclude(nomination, [_NEVER_FINISHED])
        return
    screening = guardrails.screen(
        nomination.revision.content, commons=nomination.space.is_commons, internal_names=nomination.internal_names
    )
    _conclude(nomination, list(screening.findings))


def screen_due(limit: int | None = None) -> None:
    """The sweep: screen what no worker was told of, or what one left unfinished."""
    for nomination_id in Nomination.objects.due_for_screening().order_by("pk").values_list("pk", flat=True)[:limit]:
        try:
            screen_nomination(nomination_id)
        except Exception as error:  # one bad row must not hold up those behind it; the error may quote the unit
            logger.error("Screening nomination %s failed with %s.", nomination_id, type(error).__name__)


@transaction.atomic
def _conclude(nomination: Nomination, findings: list[Any]) -> None:
    space = lock_space(nomination.space_id)
    unscreened = Nomination.objects.filter(pk=nomination.pk, state=Nomination.State.SCREENING)
    if not unscreened.update(state=Nomination.State.WAITING, findings=findings, internal_names=[], screened=True):
        return
    if space.policy == Space.Policy.AUTO or any(finding["blocks"] for finding in findings):
        nomination.refresh_from_db()
        _settle_without_a_person(nomination, lock_unit(nomination.unit))


def _settle_without_a_person(nomination: Nomination, unit: Unit) -> None:
    findings = nomination.findings
    if nomination.is_blocked:
        reasons = dict.fromkeys(finding["message"] for finding in findings if finding["blocks"])
        settle(nomination, unit, None, approved=False, reason=" ".join(reasons))
    elif not findings and _passes_by_itself(nomination, unit):
        settle(nomination, unit, None, approved=True)
        if secrets.randbelow(100) < Desk.of(unit.space).audit_percent:
            Case.objects.create(space=unit.space, unit=unit, kind=Case.Kind.AUDIT, nomination=nomination)


def _passes_by_itself(nomination: Nomination, unit: Unit) -> bool:
    """Never where that would overrule a person, or cost a commons unit its approval for someone else's error."""
    author, space = nomination.nominator, unit.space
    if space.policy != Space.Policy.AUTO or author is None or not has_standing(author, space):
        return False
    same_text = space.units.filter(repeat_key=repeat_key(nomination.revision.content))
    refused = (Unit.State.REJECTED, Unit.State.REMOVED, Unit.State.SUSPENDED)
    return not (
        (nomination.added_error and space.is_commons)
        or unit.state == Unit.State.SUSPENDED
        or signature_problem(space, nomination.revision)
        or nomination.decisions.exists()
        or Case.objects.filter(Q(unit=unit) | Q(unit__in=same_text), is_open=True, kind=Case.Kind.FLAGS).exists()
        or Decision.objects.filter(nomination__unit=unit, approved=False, by_person=True).exists()
        or same_text.filter(state__in=refused).exists()
    )
