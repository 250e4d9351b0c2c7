from django.db import models
from django.utils import timezone

from accounts.models import User
from knowledge.models.spaces import Space
from knowledge.models.units import Unit


class Epoch(models.Model):
    """A random name for each head that a space's feed has had.

    A database restored from a backup, by whatever tool, lacks the later names. So a cursor from the lost history is
    known as such even after the counter has passed it again.
    """

    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_index=False)
    counter = models.BigIntegerField()
    name = models.CharField(max_length=16)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "counter"], name="one_epoch")]

    def __str__(self) -> str:
        return self.name


class Receipt(models.Model):
    """An applied operation's result, given again when the client repeats it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    unit_id = models.CharField(max_length=35, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt")]

    def __str__(self) -> str:
        return self.key


class Outcome(models.Model):
    """What a contributor is told about their latest proposal, edit or nomination of a unit."""

    class Fate(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REJECTED = "rejected"
        REMOVED = "removed"

    user = models.ForeignKey(User, models.CASCADE, related_name="outcomes", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="outcomes")
    fate = models.CharField(max_length=16, choices=Fate)
    reason = models.TextField(blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "unit"], name="one_outcome")]
        indexes = [models.Index(fields=["user", "-updated_at"], name="outcome_latest")]

    def __str__(self) -> str:
        return self.fate


class Usage(models.Model):
    """One client's counts for one day."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="usage", db_index=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    client = models.CharField(max_length=64)
    day = models.DateField()
    shown = models.PositiveIntegerField()
    confirmed = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "day", "user", "client"], name="one_usage")]

    def __str__(self) -> str:
        return f"{self.client} on {self.day}"
