"""Running an organization: its members, their roles, and the ways in."""

import re
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.hashing import hash_secret
from accounts.models import Admission, Invitation, Membership, Organization, Role, User
from accounts.people import new_organization
from cq_client.core.errors import ConflictError, InvalidInputError, NotAllowedError


def may_create(user: User) -> bool:
    return user.is_operator or settings.CREATE_ORGANIZATIONS == "anyone"


@transaction.atomic
def create_organization(user: User, slug: str, name: str) -> Organization:
    if not may_create(user):
        raise NotAllowedError("On this server, only operators create organizations.")
    organization = new_organization(slug, name)
    Membership.objects.create(user=user, organization=organization, role=Role.ADMIN)
    return organization


@transaction.atomic
def set_role(membership: Membership, role: str) -> None:
    if role != Role.ADMIN:
        require_another_admin(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """Their keys stay valid, so that their machines learn of it and drop the organization's units."""
    require_another_admin(membership)
    membership.delete()


def require_another_admin(membership: Membership) -> None:
    """Refuses if the member is the last admin. The lock keeps two from stepping down at once."""
    organization = Organization.objects.select_for_update(no_key=True).get(pk=membership.organization_id)
    admins = organization.memberships.filter(role=Role.ADMIN, user__is_active=True)
    if list(admins.values_list("pk", flat=True)[:2]) == [membership.pk]:
        raise ConflictError(f"{membership.user} is the only admin of {organization}: make another member admin first.")


def invite(inviter: Membership, role: str, days: int, places: int) -> str:
    """Return the link, which is never available again."""
    secret, now = secrets.token_urlsafe(32), timezone.now()
    Invitation.objects.filter(expires_at__lte=now).delete()
    Invitation.objects.create(
        organization=inviter.organization,
        inviter=inviter,
        role=role,
        places=places,
        secret_hash=hash_secret(secret),
        expires_at=now + timedelta(days=days),
    )
    return f"{settings.BASE_URL}{reverse('invitation', args=[secret])}"


def open_invitations() -> QuerySet[Invitation]:
    """An invitation holds only while its maker is an admin."""
    by_admins = Invitation.objects.filter(inviter__role=Role.ADMIN, inviter__user__is_active=True)
    return by_admins.filter(expires_at__gt=timezone.now(), places__gt=0)


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(secret_hash=hash_secret(secret)).first()


@transaction.atomic
def accept_invitation(user: User, invitation: Invitation) -> None:
    """A member stays as they are, and takes no place."""
    _, is_new = user.memberships.get_or_create(organization=invitation.organization, defaults={"role": invitation.role})
    if is_new and not Invitation.objects.filter(pk=invitation.pk, places__gt=0).update(places=F("places") - 1):
        raise ConflictError("This invitation was used up a moment ago.")


def add_admission(admin: Membership, kind: str, value: str) -> Admission:
    """An operator's rule holds at once. Anyone else's waits, or one could enrol a whole mail provider's users."""
    if kind == Admission.Kind.DOMAIN:
        value = value.lower().removeprefix("@")
        if not re.fullmatch(r"([a-z0-9-]+\.)+[a-z0-9-]+", value):
            raise InvalidInputError("value", "must be a domain such as example.com")
    approved = {"approved": True} if admin.user.is_operator else {}
    return admin.organization.admissions.update_or_create(kind=kind, value=value, defaults=approved)[0]
