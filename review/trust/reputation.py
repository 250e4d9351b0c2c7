"""Granting and taking standing, and keeping votes in step with it."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from cq_client.core.errors import NotAllowedError
from knowledge.models import Space, Unit, Vote
from knowledge.spaces import is_reviewer, lock_space
from knowledge.units import lock_unit
from knowledge.votes import save_votes
from review import audit
from review.roles import require_admin, require_reviewer
from review.trust.flags import weigh_flags
from review.trust.standing import has_standing


def require_authority(actor: User, space: Space, person: User) -> None:
    """Reviewers rule on members, admins on reviewers, and nobody on themselves."""
    (require_admin if is_reviewer(person, space) else require_reviewer)(actor, space)
    if actor.pk == person.pk:
        raise NotAllowedError("Another reviewer has to do this to your own account.")


@transaction.atomic
def set_standing(actor: User, space: Space, person: User, standing: User.Standing) -> None:
    require_authority(actor, space, person)
    change_standing(actor, lock_space(space.pk), person, standing)


def change_standing(actor: User, space: Space, person: User, standing: User.Standing) -> None:
    if space.is_commons:
        person.commons_standing = standing
        person.save(update_fields=["commons_standing"])
    elif standing == User.Standing.REVOKED:
        space.revocations.get_or_create(person=person)
    else:
        space.revocations.filter(person=person).delete()
    audit.record_in(space, f"standing {standing.replace('_', ' ')}", actor, person)
    refresh_voter(space, person)


@transaction.atomic
def refresh_votes(space: Space, voters: QuerySet[User]) -> None:
    """A vote records its voter's standing, so that counting needs no look at the voters. This brings it up to date."""
    lock_space(space.pk)
    units: set[int] = set()
    for voter, standing in list(_outdated(space, voters)):
        votes = voter.votes.filter(unit__space=space).exclude(has_standing=standing)
        units.update(votes.values_list("unit", flat=True))
        votes.update(has_standing=standing)
    recount([Unit(pk=pk, space=space) for pk in sorted(units)])


def refresh_voter(space: Space, voter: User) -> None:
    refresh_votes(space, User.objects.filter(pk=voter.pk))


def _outdated(space: Space, voters: QuerySet[User]) -> Iterator[tuple[User, bool]]:
    """Those of whom a vote records other than their present standing, with that standing."""
    votes = Vote.objects.filter(voter__in=voters, unit__space=space)
    recorded = set(votes.values_list("voter", "has_standing").distinct())
    for voter in voters:
        standing = has_standing(voter, space)
        if (voter.pk, not standing) in recorded:
            yield voter, standing


def recount(units: list[Unit]) -> None:
    for unit in map(lock_unit, units):
        save_votes(unit)
        weigh_flags(unit)


def refresh_all_votes() -> None:
    """Standing also comes with age and record, and goes with a role or a membership."""
    for space in Space.objects.filter(owner=None):
        voters = User.objects.filter(pk__in=Vote.objects.filter(unit__space=space).values("voter"))
        for voter, _ in _outdated(space, voters):  # found while no lock is held
            refresh_voter(space, voter)
