"""Running the guardrails on a nomination, once, whichever worker gets to it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from knowledge.models import Space
from knowledge.units import lock_unit
from review import guardrails
from review.decisions import settle
from review.models import Nomination
from review.standing import has_standing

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
    nomination = Nomination.objects.select_related("revision", "space", "unit").get(pk=nomination_id)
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
        screen_nomination(nomination_id)


@transaction.atomic
def _conclude(nomination: Nomination, findings: list[Any]) -> None:
    unit = lock_unit(nomination.unit)
    nomination.refresh_from_db()
    if nomination.state != Nomination.State.SCREENING:
        return
    nomination.state, nomination.findings, nomination.internal_names = Nomination.State.WAITING, findings, []
    nomination.save()
    if nomination.is_blocked:
        reasons = dict.fromkeys(finding["message"] for finding in findings if finding["blocks"])
        settle(nomination, unit, None, approved=False, reason=" ".join(reasons))
    elif not findings and _passes_by_itself(nomination, unit.space):
        settle(nomination, unit, None, approved=True)


def _passes_by_itself(nomination: Nomination, space: Space) -> bool:
    author = nomination.nominator
    return space.policy == Space.Policy.AUTO and author is not None and has_standing(author, space)
