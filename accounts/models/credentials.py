"""The secrets and keys that stand for a user."""

from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models.people import Organization, User


class ApiKeyQuerySet(models.QuerySet["ApiKey"]):
    def revoke(self) -> None:
        self.filter(revoked_at=None).update(revoked_at=timezone.now())


class ApiKey(models.Model):
    """An API key, or the login of one machine's agents."""

    # Empty once the account is deleted. The row stays, to tell that user's machines to drop their caches.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="api_keys")
    # Where this key's proposals go: the user's personal space when empty.
    organization = models.ForeignKey(Organization, models.CASCADE, null=True, blank=True)
    name = models.CharField(max_length=64)
    public_id = models.CharField(max_length=32, unique=True)
    secret_hash = models.CharField(max_length=64)
    is_login = models.BooleanField(default=False)
    refreshes = models.PositiveIntegerField(default=0)
    read_only = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()  # a login's moves on with each refresh
    last_used_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = ApiKeyQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name


class DeviceRequestQuerySet(models.QuerySet["DeviceRequest"]):
    def undecided(self) -> Self:
        return self.filter(login=None, denied=False, expires_at__gt=timezone.now())


class DeviceRequest(models.Model):
    """A `cq login` that waits for its user to approve it in a browser."""

    secret_hash = models.CharField(max_length=64, unique=True)
    user_code = models.CharField(max_length=9, unique=True)
    machine = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    expires_at = models.DateTimeField()
    login = models.ForeignKey(ApiKey, models.CASCADE, null=True, related_name="+")
    denied = models.BooleanField(default=False)

    objects = DeviceRequestQuerySet.as_manager()

    def __str__(self) -> str:
        return self.machine


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class SigningKey(models.Model):
    """An OpenPGP public key whose secret half the user has shown to hold."""

    user = models.ForeignKey(User, models.CASCADE, related_name="signing_keys")
    fingerprint = models.CharField(max_length=64, unique=True)  # of the primary key, in capitals as gpg prints it
    armored = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.fingerprint
