"""Whose word carries weight in a space."""

from datetime import datetime, timedelta

from django.db.models import Exists, QuerySet
from django.utils import timezone

from accounts.models import REVIEWING_ROLES, Membership, User
from accounts.prepared import prepared
from knowledge.models import Space, Unit, Vote
from review.models import Dismissal, Revocation

ACCOUNT_AGE = timedelta(days=30)
MERITS = 2
MISTAKES = 3
FORGIVEN_AFTER = timedelta(days=90)  # an honest agent too can confirm a fix that hides a harmful step


def is_banned(user: User) -> bool:
    """Read afresh: a ban may have come while the caller waited for the commons' lock."""
    return any(_banned_at(user))


def has_standing(user: User, space: Space) -> bool:
    if space.is_personal:
        return True
    if space.organization_id:
        return bool(_unrevoked_membership(user, space, space.organization_id))
    if user.banned_at or user.commons_standing == User.Standing.REVOKED:
        return False
    if user.commons_role in REVIEWING_ROLES or user.commons_standing == User.Standing.GRANTED:
        return True
    return timezone.now() - user.date_joined >= ACCOUNT_AGE and _has_good_record(user, space)


def _has_good_record(user: User, commons: Space) -> bool:
    """Votes with standing hide and lift units until a person rules, so being wrong again and again has a price."""
    upheld_against = _authors_of_upheld_flags(user, commons)
    merits = len(_approved_units(user, commons)) + sum(author != user.pk for author in upheld_against)
    if merits < MERITS:
        return False
    false_alarms = len(_dismissed_flags(user, commons))
    cries_wolf = false_alarms >= MISTAKES and false_alarms > len(upheld_against)
    recent = timezone.now() - FORGIVEN_AFTER
    vouches_for_harm = sum(moment > recent for moment in _refuted_confirmations(user, commons)) >= MISTAKES
    return not cries_wolf and not vouches_for_harm


@prepared
def _banned_at(user: User) -> QuerySet[User, datetime | None]:
    return User.objects.filter(pk=user.pk).values_list("banned_at", flat=True)


@prepared
def _unrevoked_membership(user: User, space: Space, organization_id: int) -> QuerySet[Membership, int]:
    revoked = Revocation.objects.filter(space=space.pk, person=user.pk)
    memberships = Membership.objects.filter(~Exists(revoked), user=user.pk, organization=organization_id)
    return memberships.values_list("pk", flat=True)


@prepared
def _approved_units(user: User, commons: Space) -> QuerySet[Unit, int]:
    approved = Unit.objects.filter(author=user.pk, space=commons.pk, state=Unit.State.LIVE, current__reviewed=True)
    return approved.values_list("pk", flat=True)[:MERITS]


@prepared
def _authors_of_upheld_flags(user: User, commons: Space) -> QuerySet[Vote, int | None]:
    return _ruled(user, commons, Vote.Ruling.UPHELD).values_list("unit__author", flat=True)


@prepared
def _refuted_confirmations(user: User, commons: Space) -> QuerySet[Vote, datetime]:
    return _ruled(user, commons, Vote.Ruling.REFUTED).values_list("cast_at", flat=True)


@prepared
def _dismissed_flags(user: User, commons: Space) -> QuerySet[Dismissal, int]:
    return Dismissal.objects.filter(voter=user.pk, unit__space=commons.pk).values_list("pk", flat=True)


def _ruled(user: User, commons: Space, ruling: Vote.Ruling) -> QuerySet[Vote]:
    return Vote.objects.filter(voter=user.pk, unit__space=commons.pk, ruling=ruling)
