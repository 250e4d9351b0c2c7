"""New units: proposing one to a space, and nominating one to the commons."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.prepared import prepared
from accounts.rates import spend
from accounts.signing import is_in_force
from cq_client.core.errors import InvalidInputError, NotAllowedError
from cq_client.core.search.similar import find_repeat
from cq_client.core.types import Content, Signature
from cq_client.core.units import is_unit_id, new_id, repeat_key
from knowledge.models import Space, Unit
from knowledge.search import agent_index
from knowledge.spaces import commons, lock_space, lock_spaces, may_nominate, require_member
from knowledge.units import add_units, draft_revision, lock_unit, save_unit
from review.entry.nominations import open_nomination
from review.entry.submissions import Submission, accept
from review.models import Copy
from review.trust.standing import is_banned


class Proposal(NamedTuple):
    unit: Unit
    is_repeat: bool  # the unit was there already
    redacted: list[str]


@transaction.atomic
def propose(
    user: User, space: Space, fields: Mapping[str, Any], *, unit_id: str = "", signature: str = "", force: bool = True
) -> Proposal:
    """Add a unit from flat fields: at once to a personal space, as a nomination to a shared one.

    The same text is never stored twice. With `force` off, neither is the same fix in other words.
    """
    spend("nominate" if space.is_commons else "propose", user)
    require_member(user, space)
    submission = accept(user, space, fields, signature)
    if not force and (twin := _same_fix(user, space, submission.content)):
        return Proposal(twin, True, submission.redacted)
    return _add(user, space, submission, unit_id)


@transaction.atomic
def nominate(user: User, source: Unit) -> Proposal:
    """Offer a copy of a personal or organization unit to the commons. The copy has a new id and no link back."""
    spend("nominate", user)
    public = commons()
    lock_spaces([public, source.space])
    source = lock_unit(source)
    content = public_content(user, source)
    signature: Signature | None = source.revision.signature
    if signature and not is_in_force(signature):
        signature = None  # a revoked key vouches for nothing new
    if public.requires_signatures and not signature:
        raise InvalidInputError("signature", "the commons takes only signed units")
    proposal = _add(user, public, Submission(content, [], signature), internal_names=names_of(source.space))
    if not proposal.is_repeat:
        Copy.objects.create(source=source, copy=proposal.unit)
    source.commons_copy = proposal.unit.uid
    save_unit(source)
    return proposal


def names_of(space: Space) -> list[str]:
    """What a commons copy of the space's unit must not mention."""
    return [space.organization.slug, space.organization.name] if space.organization else []


def public_content(user: User, source: Unit) -> Content:
    """Exactly what nominating the unit would make public, or the reason why this user cannot."""
    space = source.space
    if space.is_commons:
        raise InvalidInputError("unit_id", "this unit is in the commons already")
    require_member(user, space)
    if not may_nominate(user, space):
        raise NotAllowedError(f"In {space}, only reviewers nominate units to the commons.")
    if source.state != Unit.State.LIVE:
        raise InvalidInputError("unit_id", f"only a live unit can be nominated, and this one is {source.state}")
    content: Content = source.revision.content
    return content


def _add(
    user: User, space: Space, submission: Submission, unit_id: str = "", internal_names: Sequence[str] = ()
) -> Proposal:
    space, content = lock_space(space.pk), submission.content
    if space.is_commons:
        check_for_commons(user, content)
    if repeats := _repeats(user, space, repeat_key(content)):
        return Proposal(repeats[0], True, submission.redacted)
    # An id chosen for the commons could be that of the private original.
    usable = not space.is_commons and is_unit_id(unit_id) and not Unit.objects.filter(uid=unit_id).exists()
    state = Unit.State.LIVE if space.is_personal else Unit.State.PENDING
    unit = Unit(uid=unit_id if usable else new_id(), state=state, author=user)
    add_units(space, [(unit, draft_revision(content, user, submission.signature))])
    if not space.is_personal:
        open_nomination(unit.revision, user, internal_names=internal_names)
    return Proposal(unit, False, submission.redacted)


@prepared
def _repeats(user: User, space: Space, key: str) -> QuerySet[Unit]:
    return Unit.objects.visible_to(user).served().filter(space=space.pk, repeat_key=key).order_by("pk")


def check_for_commons(user: User, content: Content) -> None:
    if is_banned(user):
        raise NotAllowedError("This account may not contribute to the commons.")
    if content["repository"]:
        raise InvalidInputError("repository", "a unit limited to one repository cannot go to the commons")


def _same_fix(user: User, space: Space, content: Content) -> Unit | None:
    """A twin among the user's personal units is no reason to keep a fix from the team."""
    twin = find_repeat(agent_index(user, content["repository"]), content)
    if twin and (space.is_personal or twin["space"] in (space.key, Space.COMMONS)):
        return Unit.objects.get(uid=twin["id"])
    return None
