"""Finding and locking spaces. A space's row is made when it is first needed."""

import secrets
from collections.abc import Iterable

from django.db.models import QuerySet

from accounts.keys import Caller
from accounts.models import Organization, User
from accounts.prepared import prepared
from cq_client.core.errors import NotAllowedError
from knowledge.models import Epoch, Space


def commons() -> Space:
    return Space.objects.get_or_create(key=Space.COMMONS)[0]


def organization_space(organization: Organization) -> Space:
    return Space.objects.get_or_create(organization=organization, defaults={"key": f"org:{organization.slug}"})[0]


def personal_space(user: User) -> Space:
    return Space.objects.get_or_create(owner=user, defaults={"key": f"user:{user.username}"})[0]


def spaces_of(user: User | None) -> list[Space]:
    """All that the user may see, organizations first and the commons last, also those that hold nothing yet."""
    commons()
    if user:
        personal_space(user)
        for organization in Organization.objects.filter(memberships__user=user, space=None):
            organization_space(organization)
    return sorted(Space.objects.visible_to(user), key=lambda space: (space.is_commons, space.key))


def home_space(caller: Caller) -> Space:
    """Where the caller's proposals go."""
    if caller.organization_id is None:
        return personal_space(caller.user)
    space = Space.objects.filter(organization=caller.organization_id).first()
    return space or organization_space(Organization.objects.get(pk=caller.organization_id))


def require_member(user: User, space: Space) -> None:
    if not Space.objects.visible_to(user).filter(pk=space.pk).exists():
        raise NotAllowedError(f"{user} is not a member of {space}.")


def is_reviewer(user: User, space: Space) -> bool:
    return Space.objects.reviewed_by(user).filter(pk=space.pk).exists()


def may_nominate(user: User, space: Space) -> bool:
    """Whether a member may offer the space's units to a commons."""
    return not space.is_commons and (space.is_personal or space.members_may_nominate or is_reviewer(user, space))


def lock_space(space_id: int) -> Space:
    """Wait for the space's other writers. A transaction that needs several spaces begins with `lock_spaces`."""
    for space in _locked(space_id):
        return space
    raise Space.DoesNotExist


@prepared
def _locked(space_id: int) -> QuerySet[Space]:
    return Space.objects.select_for_update(no_key=True).filter(pk=space_id)


def lock_spaces(spaces: Iterable[Space]) -> list[Space]:
    """Always in the same order, which rules out a deadlock."""
    return [lock_space(space.pk) for space in sorted(set(spaces), key=lambda space: space.key)]


def advance_feed(space_id: int, changes: int) -> range:
    """The sequence numbers for that many changes. The row's lock makes them commit in order."""
    first = lock_space(space_id).counter + 1
    epoch = Epoch.objects.create(space_id=space_id, counter=first + changes - 1, name=secrets.token_hex(8))
    Space.objects.filter(pk=space_id).update(counter=epoch.counter, epoch=epoch.name)
    return range(first, first + changes)
