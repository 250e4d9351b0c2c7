"""Requests to enter a shared space, what was decided about them, and the trail of it all."""

from typing import Self

from django.db import models
from django.utils import timezone

from accounts.models import User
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


class AuditEntry(models.Model):
    """Ids and hashes only, never a unit's text, so that a purge leaves the trail whole."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=32)
    unit_uid = models.CharField("unit", max_length=35, blank=True, db_index=True)
    revision_hash = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "audit trail"

    def __str__(self) -> str:
        return f"{self.action} {self.unit_uid}"
