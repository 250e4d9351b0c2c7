"""People, and how they come to be in an organization."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import ASCIIUsernameValidator
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class Role(models.TextChoices):
    MEMBER = "member"
    REVIEWER = "reviewer"
    ADMIN = "admin"


REVIEWING_ROLES = (Role.REVIEWER, Role.ADMIN)


class User(AbstractBaseUser):
    """Roles decide everything, so Django's permissions are not used. Nobody has a password."""

    class Standing(models.TextChoices):
        BY_RECORD = "by_record", "Earned by record"
        GRANTED = "granted"
        REVOKED = "revoked"

    username = models.CharField(max_length=150, unique=True, validators=[ASCIIUsernameValidator()])
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    commons_role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    commons_standing = models.CharField(max_length=16, choices=Standing, default=Standing.BY_RECORD)
    banned_at = models.DateTimeField(null=True, blank=True, help_text="Banned from contributing to the commons.")
    # Set while a provider's word keeps the user in an organization. Past it, their keys wait for a sign-in there.
    vouched_until = models.DateTimeField(null=True, blank=True, editable=False)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"
    STAND_IN_PREFIX = "deleted:"  # no account's name has a colon

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case")]

    @property
    def is_operator(self) -> bool:
        """Runs the deployment. That grants no sight of any organization's units."""
        return self.commons_role == Role.ADMIN

    @property
    def is_stand_in(self) -> bool:
        """Holds together what a deleted account shared, under a random name that only reviewers see."""
        return self.username.startswith(self.STAND_IN_PREFIX)

    @property
    def is_staff(self) -> bool:
        """May enter the admin: reviews somewhere."""
        return self.commons_role in REVIEWING_ROLES or self.memberships.filter(role__in=REVIEWING_ROLES).exists()

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return False

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class Identity(models.Model):
    """A user's account at a provider. One at most, so that nobody avoids the provider that vouches for them."""

    user = models.OneToOneField(User, models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class Organization(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.slug = self.slug.lower()
        if self.slug in ("commons", "personal"):
            raise ValidationError({"slug": f"{self.slug} names another space"})


class Admission(models.Model):
    """Who becomes a member by signing in. It needs an operator's approval: members' agents read the organization."""

    class Kind(models.TextChoices):
        GROUP = "group", "Group at the company's provider"
        DOMAIN = "domain", "Verified email domain"

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="admissions")
    kind = models.CharField(max_length=16, choices=Kind)
    value = models.CharField(max_length=255)
    approved = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "value", "organization"], name="one_admission")]

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    admission = models.ForeignKey(Admission, models.CASCADE, null=True, blank=True, related_name="memberships")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "organization"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.organization}"


class Invitation(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="invitations")
    inviter = models.ForeignKey(Membership, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    secret_hash = models.CharField(max_length=64, unique=True)
    places = models.PositiveIntegerField()  # how many more people may use it
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.organization}"
