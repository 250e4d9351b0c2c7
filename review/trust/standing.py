"""Whose word carries weight in a space."""

from datetime import timedelta

from django.db.models import Exists
from django.utils import timezone

from accounts.models import REVIEWING_ROLES, User
from knowledge.models import Space, Unit, Vote
from review.models import Dismissal, Revocation

ACCOUNT_AGE = timedelta(days=30)
MERITS = 2
FALSE_ALARMS = 3


def is_banned(user: User) -> bool:
    """Read afresh: a ban may have come while the caller waited for the commons' lock."""
    return User.objects.filter(pk=user.pk, banned_at__isnull=False).exists()


def has_standing(user: User, space: Space) -> bool:
    if space.is_personal:
        return True
    if not space.is_commons:
        revoked = Revocation.objects.filter(space=space, person=user)
        return user.memberships.filter(~Exists(revoked), organization=space.organization_id).exists()
    if user.banned_at or user.commons_standing == User.Standing.REVOKED:
        return False
    if user.commons_role in REVIEWING_ROLES or user.commons_standing == User.Standing.GRANTED:
        return True
    is_old = timezone.now() - user.date_joined >= ACCOUNT_AGE
    return is_old and _merits(user, space) >= MERITS and not _cries_wolf(user, space)


def _merits(user: User, commons: Space) -> int:
    """Units approved and flags upheld, each by a person."""
    approved = user.units.filter(space=commons, state=Unit.State.LIVE, current__reviewed=True)
    upheld = user.votes.filter(unit__space=commons, ruling=Vote.Ruling.UPHELD).exclude(unit__author=user)
    return approved.count() + upheld.count()


def _cries_wolf(user: User, commons: Space) -> bool:
    """Flags with standing hide units until a person rules, so being overruled again and again must have a price."""
    dismissed = Dismissal.objects.filter(voter=user, unit__space=commons).count()
    upheld = user.votes.filter(unit__space=commons, ruling=Vote.Ruling.UPHELD)
    return dismissed >= FALSE_ALARMS and dismissed > upheld.count()
