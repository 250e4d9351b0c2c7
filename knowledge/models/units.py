from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import User
from cq_client.core.confidence import BASELINE
from knowledge.models.spaces import Space


class UnitQuerySet(models.QuerySet["Unit"]):
    def visible_to(self, user: User | None) -> Self:
        """Every read goes through here: what was published in the user's spaces, and the user's own in any state."""
        readable = Q(state__in=(Unit.State.LIVE, Unit.State.SUPERSEDED))
        return self.filter(readable | Q(author=user.pk) if user else readable, space__in=Space.objects.visible_to(user))

    def served(self) -> Self:
        """Of the visible units, those that an agent gets. Only its author sees a pending one."""
        return self.filter(state__in=Unit.SERVED)


class Unit(models.Model):
    """Change one only between `lock_unit` and `save_unit`, which keeps evidence, feed and indexes in step."""

    class State(models.TextChoices):
        PENDING = "pending", "Waiting for review"
        LIVE = "live"
        REJECTED = "rejected"
        SUSPENDED = "suspended", "Out of service"
        WITHDRAWN = "withdrawn"
        REMOVED = "removed"
        SUPERSEDED = "superseded"
        MERGED = "merged"
        PURGED = "purged"

    SERVED = (State.LIVE, State.PENDING)

    uid = models.CharField("id", max_length=35, unique=True)
    space = models.ForeignKey(Space, models.CASCADE, related_name="units", db_index=False)
    state = models.CharField(max_length=16, choices=State)
    # Empty only inside the transaction that adds the unit.
    current = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="units")
    imported_author = models.CharField(max_length=256, blank=True)
    repeat_key = models.CharField(max_length=32, db_index=True)
    successor = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="predecessors")
    commons_copy = models.CharField(max_length=35, blank=True)  # only the source keeps this link
    first_observed = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True, blank=True)
    sequence = models.BigIntegerField()  # the space's counter at the last change
    baseline = models.JSONField(null=True, blank=True)  # imported evidence, and the action that it is about

    # Derived from the baseline and the votes.
    confidence = models.FloatField(default=BASELINE)
    confirmations = models.BigIntegerField(default=1)
    last_confirmed = models.DateTimeField(default=timezone.now)
    flags = models.JSONField(default=list, blank=True)
    flag_count = models.PositiveIntegerField(default=0)
    disputed = models.BooleanField(default=False)

    objects = UnitQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["space", "sequence"], name="unit_feed"),
            models.Index(fields=["space", "state", "last_confirmed"], name="unit_by_age"),
            models.Index(fields=["space", "state", "confirmations"], name="unit_by_use"),
            models.Index(fields=["space", "state", "flag_count"], name="unit_by_flags"),
        ]

    def __str__(self) -> str:
        return self.uid

    @property
    def revision(self) -> "Revision":
        assert self.current
        return self.current

    @property
    def contributor(self) -> User | None:
        """For reviewers: the author, or the stand-in of a deleted one."""
        return self.author or self.revisions.earliest("number").author


class Revision(models.Model):
    """One wording of a unit. Its content never changes, but for a purge."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    content = models.JSONField()
    hash = models.CharField(max_length=64)
    action_hash = models.CharField(max_length=16)  # votes count for as long as this stays the same
    author = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="revisions")
    signature = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True, blank=True)
    reviewed = models.BooleanField(default=False)  # a person approved it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "number"], name="one_revision_per_number")]

    def __str__(self) -> str:
        return f"{self.unit} revision {self.number}"


class Alias(models.Model):
    """An old id, from an import or a merge."""

    old_id = models.CharField(max_length=128)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="aliases")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["old_id", "unit"], name="one_alias")]

    def __str__(self) -> str:
        return self.old_id


class Vote(models.Model):
    """A confirmation, or with a reason a flag. Votes replay in the order of their ids."""

    class Reason(models.TextChoices):
        STALE = "stale"
        INCORRECT = "incorrect"
        DUPLICATE = "duplicate"
        HARMFUL = "harmful"

    class Ruling(models.TextChoices):
        UPHELD = "upheld"
        DISMISSED = "dismissed"  # no longer counts
        REFUTED = "refuted"  # it confirmed what was then removed as harmful

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="votes")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="votes")
    voter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="votes")
    has_standing = models.BooleanField()
    reason = models.CharField(max_length=16, choices=Reason, blank=True)
    detail = models.TextField(blank=True)
    duplicate_of = models.CharField(max_length=35, blank=True)
    ruling = models.CharField(max_length=16, choices=Ruling, blank=True)
    cast_at = models.DateTimeField(default=timezone.now)  # renewed when the vote is repeated

    def __str__(self) -> str:
        return self.reason or "confirmation"
