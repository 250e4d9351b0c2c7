"""Opening a nomination."""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from knowledge.models import Outcome, Revision, Unit
from knowledge.units import tell
from review import audit
from review.entry import doorbell
from review.models import Nomination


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
    transaction.on_commit(lambda: doorbell.ring(nomination.pk))
    return nomination


def withdraw_open_nominations(unit: Unit) -> None:
    unit.nominations.open().update(state=Nomination.State.WITHDRAWN)
