"""Requests to enter a shared space, what was decided about them, and the trail of it all."""

from typing import Any, NoReturn, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from accounts.models import SigningKey, User
from knowledge.models import Revision, Space, Unit


class NominationQuerySet(models.QuerySet["Nomination"]):
    def open(self) -> Self:
        return self.filter(state__in=(Nomination.State.SCREENING, Nomination.State.WAITING))

    def waiting(self) -> Self:
        return self.filter(state=Nomination.State.WAITING)

    def due_for_screening(self) -> Self:
        return self.filter(state=Nomination.State.SCREENING, leased_until__lte=timezone.now())


class Nomination(models.Model):
    """One revision's way into an organization or the commons. The row is also the screening job."""

    class State(models.TextChoices):
        SCREENING = "screening"
        WAITING = "waiting"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    space = models.ForeignKey(Space, models.CASCADE, related_name="nominations", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="nominations")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="nominations")
    nominator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="nominations")
    added_error = models.BooleanField(default=False)  # the revision only adds its last error to the served one
    internal_names = models.JSONField(default=list)  # for the guardrails; cleared once they have run
    state = models.CharField(max_length=16, choices=State, default=State.SCREENING)
    screened = models.BooleanField(default=False)
    findings = models.JSONField(default=list)
    leased_until = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)

    objects = NominationQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["space", "state", "id"], name="nomination_queue"),
            models.Index(fields=["space", "decided_at"], name="nomination_decided"),
            models.Index(fields=["state", "leased_until"], name="nomination_due"),
        ]

    def __str__(self) -> str:
        return str(self.revision)

    @property
    def distinct_findings(self) -> list[dict[str, Any]]:
        """Each message once for a field, however many of its spans have it."""
        return list({(each["field"], each["message"], each["blocks"]): each for each in self.findings}.values())

    @property
    def is_blocked(self) -> bool:
        return any(finding["blocks"] for finding in self.findings)


class Decision(models.Model):
    nomination = models.ForeignKey(Nomination, models.CASCADE, related_name="decisions")
    approved = models.BooleanField()
    by_person = models.BooleanField()
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="decisions")
    imported_reviewer = models.CharField(max_length=256, blank=True)
    reason = models.TextField(blank=True)  # the contributor reads it
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "approved" if self.approved else "rejected"


class Case(models.Model):
    """A published unit that a reviewer should look at again."""

    class Kind(models.TextChoices):
        FLAGS = "flags", "Flagged"
        AUDIT = "audit", "Audit sample"
        STALE = "stale", "Stale"

    space = models.ForeignKey(Space, models.CASCADE, related_name="cases", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="cases")
    kind = models.CharField(max_length=8, choices=Kind)
    nomination = models.ForeignKey(Nomination, models.CASCADE, null=True, related_name="cases")  # the audited one
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["space", "kind", "id"], condition=models.Q(is_open=True), name="case_queue")]

    def __str__(self) -> str:
        return self.get_kind_display()


class Dismissal(models.Model):
    """Outlives the dismissed vote, which its voter could otherwise replace with a fresh one."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="dismissals")
    voter = models.ForeignKey(User, models.CASCADE, related_name="+")
    action_hash = models.CharField(max_length=16)
    reason = models.CharField(max_length=16)

    def __str__(self) -> str:
        return self.reason


class Revocation(models.Model):
    """A person has lost their standing in an organization. It outlives their membership, which they could renew."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="revocations", db_index=False)
    person = models.ForeignKey(User, models.CASCADE, related_name="revocations")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "person"], name="one_revocation")]

    def __str__(self) -> str:
        return f"{self.person} in {self.space}"


class Copy(models.Model):
    """A commons unit that was made from a private one, so that a purge can follow it. Never shown."""

    source = models.ForeignKey(Unit, models.CASCADE, related_name="copies")
    copy = models.OneToOneField(Unit, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.copy)


class Merge(models.Model):
    """What a merge moved, so that it can be moved back."""

    source = models.OneToOneField(Unit, models.CASCADE, related_name="merge")
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="merges")  # with the moved errors
    votes = models.JSONField(default=dict)  # each vote's former revision, by id
    old_ids = models.JSONField(default=list)
    nomination = models.ForeignKey(Nomination, models.SET_NULL, null=True, related_name="+")  # if it was waiting

    def __str__(self) -> str:
        return str(self.source)


class Recall(models.Model):
    """All that was taken back from one contributor in a space, or from one stolen key everywhere."""

    contributor = models.ForeignKey(User, models.CASCADE, related_name="recalls")
    space = models.ForeignKey(Space, models.CASCADE, null=True, related_name="recalls")
    key = models.ForeignKey(SigningKey, models.CASCADE, null=True, related_name="recalls")
    units = models.JSONField(default=list)
    nominations = models.JSONField(default=list)
    votes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Recall of {len(self.units)} units"


class Desk(models.Model):
    """How a shared space's reviewers work."""

    space = models.OneToOneField(Space, models.CASCADE, related_name="+")
    flags_to_suspend = models.PositiveSmallIntegerField(
        default=3, validators=[MinValueValidator(1)], help_text="People with standing whose flags suspend a unit."
    )
    audit_percent = models.PositiveSmallIntegerField(
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="Of the units that pass by themselves, the share that a person checks afterwards.",
    )
    notified_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.space)

    @classmethod
    def of(cls, space: Space) -> Self:
        return cls.objects.get_or_create(space=space)[0]


def _refuse_change(*arguments: Any, **options: Any) -> NoReturn:
    raise TypeError("The audit trail is append-only.")


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    update = delete = _refuse_change


class AuditEntry(models.Model):
    """Ids and hashes only, never a unit's text, so that a purge leaves the trail whole. It outlives what it names."""

    space = models.ForeignKey(Space, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+")
    actor = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")
    person = models.ForeignKey(User, models.DO_NOTHING, db_constraint=False, null=True, related_name="+")  # acted on
    action = models.CharField(max_length=32)
    unit_uid = models.CharField("unit", max_length=35, blank=True, db_index=True)
    revision_hash = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = AuditQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["space", "id"], name="audit_latest")]

    def __str__(self) -> str:
        return f"{self.action} {self.unit_uid}"

    delete = _refuse_change
