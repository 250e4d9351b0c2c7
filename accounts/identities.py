"""From what a provider or an invitation says of someone to their account and memberships."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import count
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts import providers
from accounts.models import Admission, Identity, Invitation, User
from accounts.organizations import accept_invitation
from accounts.people import FIRST_ADMIN, new_user
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError


class Claims(NamedTuple):
    issuer: str
    subject: str
    name: str  # only suggests a new account's name
    verified_emails: Sequence[str]
    groups: Sequence[str] = ()


@transaction.atomic
def user_for(claims: Claims, invitation: Invitation | None = None) -> User:
    """The account of this issuer and subject, made if sign-up allows. An email address never finds an account."""
    rules = _rules_met(claims)
    user = User.objects.filter(identity__issuer=claims.issuer, identity__subject=claims.subject).first()
    if user is None:
        if not (settings.SIGNUP == "open" or (settings.SIGNUP == "invited" and (rules or invitation))):
            way_in = "an invitation" if settings.SIGNUP == "invited" else "an account from its operator"
            raise NotAllowedError(f"You have no account here, and this server needs {way_in}.")
        user = new_user(_free_name(claims.name))
        Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
        if invitation:
            accept_invitation(user, invitation)
    if not user.is_active:
        raise NotAllowedError("This account was deactivated.")
    _reread(user, claims, rules)
    return user


def may_join_by_name() -> bool:
    """Where there is a provider, it alone says who a newcomer is."""
    return settings.SIGNUP != "closed" and not providers.labels()


@transaction.atomic
def join_by_name(name: str, invitation: Invitation) -> User:
    """A new account for the holder of an invitation."""
    if not may_join_by_name():
        raise NotAllowedError("Sign in first.")
    if _is_taken(name):
        raise InvalidInputError("username", "This name is taken.")
    user = new_user(name)
    accept_invitation(user, invitation)
    return user


@transaction.atomic
def connect(user: User, claims: Claims) -> User:
    """Let a signed-in user sign in through this provider from now on."""
    if Identity.objects.filter(Q(user=user) | Q(issuer=claims.issuer, subject=claims.subject)).exists():
        raise ConflictError("One of the two accounts is connected to another already.")
    Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
    return user_for(claims)


def _rules_met(claims: Claims) -> dict[int, Admission]:
    """One for each organization."""
    domains = [email.rpartition("@")[2].lower() for email in claims.verified_emails if email.isascii()]
    met = Q(kind=Admission.Kind.DOMAIN, value__in=domains) | Q(kind=Admission.Kind.GROUP, value__in=claims.groups)
    return {rule.organization_id: rule for rule in Admission.objects.filter(met, approved=True)}


def _reread(user: User, claims: Claims, rules: dict[int, Admission]) -> None:
    """Memberships that came by a rule go with it. Those given by a person stay."""
    admitted = user.memberships.exclude(admission=None)
    admitted.exclude(organization__in=rules).delete()
    for organization_id, rule in rules.items():
        if not admitted.filter(organization=organization_id).update(admission=rule):
            user.memberships.get_or_create(organization_id=organization_id, defaults={"admission": rule})
    user.email = next(iter(claims.verified_emails), "")[:254]
    user.vouched_until = timezone.now() + timedelta(days=settings.SIGNIN_DAYS) if admitted.exists() else None
    user.save(update_fields=["email", "vouched_until"])


def _free_name(suggested: str) -> str:
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", suggested.partition("@")[0]).strip("._-")[:40] or "user"
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in names if not _is_taken(candidate))


def _is_taken(name: str) -> bool:
    return name.lower() == FIRST_ADMIN or User.objects.filter(username__iexact=name).exists()
