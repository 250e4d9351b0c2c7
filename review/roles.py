"""Who may decide."""

from accounts.models import REVIEWING_ROLES, Membership, Role, User
from cq_client.core.errors import NotAllowedError
from knowledge.models import Space, Unit
from knowledge.spaces import is_reviewer, role_in
from knowledge.units import lock_unit


def may_review(user: User, space: Space) -> bool:
    return is_reviewer(user, space) and not (space.is_commons and user.banned_at)


def require_reviewer(user: User, space: Space) -> None:
    if not may_review(user, space):
        raise NotAllowedError(f"{user} is not a reviewer of {space}.")


def is_admin(user: User, space: Space) -> bool:
    return role_in(user, space) == Role.ADMIN


def require_admin(user: User, space: Space) -> None:
    require_reviewer(user, space)
    if not is_admin(user, space):
        raise NotAllowedError(f"Only an admin of {space} may do this.")


def lock_to_review(reviewer: User, unit: Unit) -> Unit:
    require_reviewer(reviewer, unit.space)
    return lock_unit(unit)


def require_impartial(reviewer: User, space: Space, contributor_id: int | None) -> None:
    """Nobody rules in their own favour, but for an organization's only reviewer."""
    if contributor_id != reviewer.pk:
        return
    reviewers = Membership.objects.filter(
        organization=space.organization_id or 0, role__in=REVIEWING_ROLES, user__is_active=True
    )
    if space.is_commons or reviewers.exclude(user=reviewer).exists():
        raise NotAllowedError("Another reviewer has to approve your own unit.")
