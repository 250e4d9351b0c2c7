"""Opening a nomination and ringing for a worker."""

import logging
from collections.abc import Sequence

from celery import current_app
from django.db import transaction

from accounts.models import User
from knowledge.models import Outcome, Revision, Unit
from knowledge.units import tell
from review import audit
from review.models import Nomination

logger = logging.getLogger(__name__)


def open_nomination(
    revision: Revision, nominator: User | None, *, added_error: bool = False, internal_names: Sequence[str] = ()
) -> Nomination:
    """Queue a revision of a locked unit for screening."""
    unit = revision.unit
    nomination = Nomination.objects.create(
        space_id=unit.space_id,
        unit=unit,
        revision=revision,
        nominator=nominator,
        added_error=added_error,
        internal_names=list(internal_names),
    )
    if not added_error:
        tell(nomination.nominator_id, unit, Outcome.Fate.WAITING)
    audit.record("nominated", nominator, revision)
    transaction.on_commit(lambda: _ring(nomination.pk))
    return nomination


def withdraw_open_nominations(unit: Unit) -> None:
    unit.nominations.open().update(state=Nomination.State.WITHDRAWN)


def _ring(nomination_id: int) -> None:
    """The row is the job and the broker only a doorbell, so a broker fault must not fail the request."""
    try:
        current_app.send_task("review.tasks.screen", [nomination_id], retry=False, ignore_result=True)
    except Exception as error:
        logger.warning("The broker is unreachable (%s); the sweep will screen the nomination.", type(error).__name__)
