"""Finding and locking spaces. A space's row is made when it is first needed."""

import secrets
from collections.abc import Iterable

from django.db import connection
from django.db.models import QuerySet

from accounts.keys import Caller
from accounts.models import REVIEWING_ROLES, Membership, Organization, User
from accounts.prepared import prepared
from cq_client.core.errors import NotAllowedError
from knowledge.models import Epoch, Space

# Django's `update` returns no values; both databases share this syntax.
_ADVANCE = "UPDATE knowledge_space SET counter = counter + %s, epoch = %s WHERE id = %s RETURNING counter"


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
    return sorted(visible_spaces(user), key=lambda space: (space.is_commons, space.key))


@prepared
def visible_spaces(user: User | None) -> QuerySet[Space]:
    """Those that have a row yet, the commons last."""
    return Space.objects.visible_to(user).order_by("-key")


def home_space(caller: Caller) -> Space:
    """Where the caller's proposals go."""
    if caller.organization_id is None:
        return next(iter(_owned_by(caller.user)), None) or personal_space(caller.user)
    space = next(iter(_of_organization(caller.organization_id)), None)
    return space or organization_space(Organization.objects.get(pk=caller.organization_id))


@prepared
def _owned_by(user: User) -> QuerySet[Space]:
    return Space.objects.filter(owner=user.pk)


@prepared
def _of_organization(organization_id: int) -> QuerySet[Space]:
    return Space.objects.filter(organization=organization_id)


def require_member(user: User, space: Space) -> None:
    if space not in visible_spaces(user):
        raise NotAllowedError(f"{user} is not a member of {space}.")


def is_reviewer(user: User, space: Space) -> bool:
    return role_in(user, space) in REVIEWING_ROLES


def role_in(user: User, space: Space) -> str | None:
    """None in a personal space, and for an outsider."""
    if space.organization_id:
        return next(iter(_roles(user, space.organization_id)), None)
    return user.commons_role if space.is_commons else None


@prepared
def _roles(user: User, organization_id: int) -> QuerySet[Membership, str]:
    return Membership.objects.filter(user=user.pk, organization=organization_id).values_list("role", flat=True)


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
    name = secrets.token_hex(8)
    with connection.cursor() as cursor:
        cursor.execute(_ADVANCE, [changes, name, space_id])
        [(head,)] = cursor.fetchall()
    Epoch.objects.create(space_id=space_id, counter=head, name=name)
    return range(head - changes + 1, head + 1)
