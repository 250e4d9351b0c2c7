"""People, their organizations, and the secrets that stand for them."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import ASCIIUsernameValidator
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

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_unique_in_any_case")]

    @property
    def is_operator(self) -> bool:
        """Runs the deployment. That grants no sight of any organization's units."""
        return self.commons_role == Role.ADMIN

    @property
    def is_staff(self) -> bool:
        """May enter the admin: reviews somewhere."""
        return self.commons_role in REVIEWING_ROLES or self.memberships.filter(role__in=REVIEWING_ROLES).exists()

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return False

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class Organization(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    organization = models.ForeignKey(Organization, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    has_standing = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "organization"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.organization}"


class ApiKey(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_keys")
    # Where this key's proposals go: the user's personal space when empty.
    organization = models.ForeignKey(Organization, models.CASCADE, null=True, blank=True)
    name = models.CharField(max_length=64)
    public_id = models.CharField(max_length=32, unique=True)
    secret_hash = models.CharField(max_length=64)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"
