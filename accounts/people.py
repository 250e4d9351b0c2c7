"""Adding and deactivating users, adding organizations, and finding them by name."""

from django.core.exceptions import ValidationError
from django.db import models, transaction

from accounts.models import Membership, Organization, Role, SignInLink, User
from cq_client.core.errors import InvalidInputError

FIRST_ADMIN = "admin"
FIRST_ORGANIZATION = "team"


def find_user(name: str) -> User:
    if user := User.objects.filter(username__iexact=name, is_active=True).first():
        return user
    raise InvalidInputError("user", f"no active user is named {name!r}; `cq-server adduser` adds one")


def find_organization(slug: str) -> Organization:
    if organization := Organization.objects.filter(slug=slug.lower()).first():
        return organization
    raise InvalidInputError("organization", f"none has the slug {slug!r}; `cq-server adduser NAME --org SLUG` adds one")


@transaction.atomic
def add_user(name: str, organization_slug: str | None = None, role: str | None = None) -> User:
    """Create what is missing. The role is in the organization, or with none in the commons; no role changes none."""
    user = User.objects.filter(username__iexact=name).first() or new_user(name)
    if organization_slug is not None:
        organization = ensure_organization(organization_slug)
        Membership.objects.update_or_create(
            user=user, organization=organization, defaults={"role": role} if role else {}
        )
    elif role:
        user.commons_role = role
        user.save(update_fields=["commons_role"])
    return user


def new_user(name: str) -> User:
    user = User(username=name)
    user.set_unusable_password()
    _save_valid(user)
    return user


@transaction.atomic
def deactivate(user: User) -> None:
    """End the user's sessions, keys, logins and links for good. Their machines drop their caches at the next sync."""
    user.is_active = False
    user.set_unusable_password()  # a new one, which no session matches
    user.save(update_fields=["is_active", "password"])
    user.api_keys.all().revoke()
    SignInLink.objects.filter(user=user).delete()


def reactivate(user: User) -> None:
    """The user may sign in again, with the roles that they had."""
    user.is_active = True
    user.save(update_fields=["is_active"])


def ensure_organization(slug: str) -> Organization:
    return Organization.objects.filter(slug=slug.lower()).first() or new_organization(slug, slug)


def new_organization(slug: str, name: str) -> Organization:
    organization = Organization(slug=slug, name=name)
    _save_valid(organization)
    return organization


@transaction.atomic
def first_admin() -> User | None:
    """The admin of a new deployment, until they have signed in or others were added."""
    if not User.objects.exists():
        add_user(FIRST_ADMIN, role=Role.ADMIN)
        return add_user(FIRST_ADMIN, FIRST_ORGANIZATION, Role.ADMIN)
    if User.objects.exclude(username=FIRST_ADMIN).exists():
        return None
    return User.objects.filter(last_login=None, is_active=True).first()


def _save_valid(row: models.Model) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InvalidInputError(field, messages[0]) from None
    row.save()
