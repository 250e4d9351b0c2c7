"""Further errors that a unit has cured, as further ways to find it."""

from accounts.models import User
from cq_client.core import limits
from cq_client.core.types import Content
from knowledge.models import Unit
from knowledge.units import add_revision, publish
from review.entry.nominations import open_nomination
from review.models import Nomination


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


def rebase_added_errors(unit: Unit) -> None:
    """Call when the served wording changes: approving an error added to an older one would bring that one back."""
    for nomination in list(unit.nominations.open().filter(added_error=True).select_related("revision")):
        *errors, added = nomination.revision.content["errors"]
        is_live = unit.state == Unit.State.LIVE
        if is_live and {**nomination.revision.content, "errors": errors} == unit.revision.content:
            continue
        Nomination.objects.filter(pk=nomination.pk).update(state=Nomination.State.WITHDRAWN)
        if is_live:
            nominate_error(unit, added, nomination.nominator)
