"""Granting and taking standing, and keeping votes in step with it."""

from django.db import transaction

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
    refresh_votes(person, space)


@transaction.atomic
def refresh_votes(voter: User, space: Space) -> None:
    """A vote records its voter's standing, so that counting needs no look at the voters."""
    lock_space(space.pk)
    voter.refresh_from_db()
    standing = has_standing(voter, space)
    outdated = voter.votes.filter(unit__space=space).exclude(has_standing=standing)
    units = list(Unit.objects.filter(pk__in=outdated.values("unit")))
    outdated.update(has_standing=standing)
    recount(units)


def recount(units: list[Unit]) -> None:
    for unit in map(lock_unit, units):
        save_votes(unit)
        weigh_flags(unit)


def refresh_all_votes() -> None:
    """Standing also comes with age and record, and goes with a role or a membership."""
    shared = Vote.objects.filter(unit__space__owner=None).exclude(voter=None)
    for voter_id, space_id, recorded in list(shared.values_list("voter", "unit__space", "has_standing").distinct()):
        voter, space = User.objects.get(pk=voter_id), Space.objects.get(pk=space_id)
        if has_standing(voter, space) != recorded:
            refresh_votes(voter, space)
