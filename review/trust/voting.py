"""Confirming and flagging."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.rates import spend
from cq_client.core.errors import NotAllowedError, UnknownUnitError
from cq_client.core.intake import prepare_errors
from cq_client.core.redaction import redact
from cq_client.core.schema import FlagInput, validate
from knowledge.models import Unit, Vote
from knowledge.search import find_unit
from knowledge.units import lock_unit
from knowledge.votes import cast_vote
from review.entry.added_errors import nominate_error
from review.trust.flags import was_dismissed, weigh_flags
from review.trust.standing import has_standing, is_banned


@transaction.atomic
def confirm(user: User, unit_id: str, *, error: str = "", version: int | None = None) -> Unit:
    """Say that the unit helped. `error` is raw output that it cured, offered as a further way to find it."""
    spend("vote", user)
    errors = prepare_errors({"error": error}, [])
    unit = _lock_to_vote(user, unit_id)
    standing = has_standing(user, unit.space)
    cast_vote(unit, user, Vote(has_standing=standing), version)
    weigh_flags(unit)
    # The wider wording would be unsigned.
    if errors and not unit.space.requires_signatures and unit.state == Unit.State.LIVE:
        nominate_error(unit, errors[0], user)
    return unit


@transaction.atomic
def flag(user: User, unit_id: str, fields: Mapping[str, Any], *, version: int | None = None) -> Unit:
    """Say that the unit is wrong. `fields` holds `reason`, and may hold `detail` and `duplicate_of`."""
    spend("flag", user)
    given = validate(FlagInput, fields)
    unit = _lock_to_vote(user, unit_id)
    vote = Vote(
        has_standing=has_standing(user, unit.space),
        reason=given.reason,
        detail=redact(given.detail)[0],
        duplicate_of=_original(user, unit, given.duplicate_of) if given.duplicate_of else "",
    )
    if was_dismissed(unit, user, given.reason):
        vote.ruling = Vote.Ruling.DISMISSED
    cast_vote(unit, user, vote, version)
    weigh_flags(unit)
    return unit


def _lock_to_vote(user: User, unit_id: str) -> Unit:
    unit = lock_unit(find_unit(user, unit_id))
    is_served = unit.state == Unit.State.LIVE or (unit.state, unit.author_id) == (Unit.State.PENDING, user.pk)
    if not is_served:  # taken out while this waited for the lock
        raise UnknownUnitError(unit_id)
    if unit.space.is_commons and is_banned(user):
        raise NotAllowedError("This account may not vote in the commons.")
    return unit


def _original(user: User, unit: Unit, unit_id: str) -> str:
    """The id, if it is another unit that all who see the flag may see too. The flag counts either way."""
    try:
        original = find_unit(user, unit_id)
    except UnknownUnitError:
        return ""
    is_shared = original.space_id == unit.space_id or original.space.is_commons
    return original.uid if is_shared and original != unit and original.state == Unit.State.LIVE else ""
