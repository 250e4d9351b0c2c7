"""Adding users and organizations, and finding them by name."""

from django.core.exceptions import ValidationError
from django.db import models, transaction

from accounts.models import Membership, Organization, Role, User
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
    user = User.objects.filter(username__iexact=name).first()
    if user is None:
        user = User(username=name)
        user.set_unusable_password()
        _save_valid(user)
    if organization_slug is not None:
        organization = ensure_organization(organization_slug)
        Membership.objects.update_or_create(
            user=user, organization=organization, defaults={"role": role} if role else {}
        )
    elif role:
        user.commons_role = role
        user.save(update_fields=["commons_role"])
    return user


def ensure_organization(slug: str) -> Organization:
    organization = Organization.objects.filter(slug=slug.lower()).first()
    if organization is None:
        organization = Organization(slug=slug.lower(), name=slug)
        if organization.slug == "commons":
            raise InvalidInputError("slug", "commons names the public space")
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
