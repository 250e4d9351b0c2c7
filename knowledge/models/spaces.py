from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from accounts.models import REVIEWING_ROLES, Membership, Organization, User
from cq_client.core.types import Tier


class SpaceQuerySet(models.QuerySet["Space"]):
    def visible_to(self, user: User | None) -> Self:
        commons = Q(key=Space.COMMONS)
        if user is None:
            return self.filter(commons) if settings.OPEN_COMMONS else self.none()
        organizations = Membership.objects.filter(user=user.pk).values("organization")
        return self.filter(commons | Q(owner=user.pk) | Q(organization__in=organizations))

    def reviewed_by(self, user: User) -> Self:
        spaces = Q(organization__in=user.memberships.filter(role__in=REVIEWING_ROLES).values("organization"))
        return self.filter(spaces | Q(key=Space.COMMONS) if user.commons_role in REVIEWING_ROLES else spaces)


class Space(models.Model):
    """A person's own units, an organization's, or the commons."""

    COMMONS = "commons"

    class Policy(models.TextChoices):
        REVIEW = "review", "A person approves every unit"
        AUTO = "auto", "Units with no findings, from authors with standing, pass by themselves"

    key = models.CharField(max_length=160, unique=True)  # "commons", "org:SLUG" or "user:NAME"; clients know it
    organization = models.OneToOneField(Organization, models.CASCADE, null=True, blank=True, related_name="space")
    owner = models.OneToOneField(User, models.CASCADE, null=True, blank=True, related_name="space")

    policy = models.CharField(max_length=16, choices=Policy, default=Policy.REVIEW)
    members_may_nominate = models.BooleanField(default=False, help_text="Otherwise only reviewers may.")
    requires_signatures = models.BooleanField(default=False)
    mutes_commons = models.BooleanField(default=False, help_text="Members' agents get nothing from the commons.")
    muted = models.JSONField(default=list, blank=True, help_text="Ids of commons units that members' agents never get.")

    # The feed's head. Written only under this row's lock, so save other fields with `update_fields`.
    counter = models.BigIntegerField(default=0, editable=False)
    epoch = models.CharField(max_length=16, default="", editable=False)

    objects = SpaceQuerySet.as_manager()

    def __str__(self) -> str:
        return self.key.removeprefix("org:") if self.organization_id else "Personal" if self.owner_id else "Commons"

    @property
    def is_commons(self) -> bool:
        return self.key == self.COMMONS

    @property
    def is_personal(self) -> bool:
        return self.owner_id is not None

    @property
    def tier(self) -> Tier:
        return "public" if self.is_commons else "private"


class PendingShelf(models.Model):
    """Where the search index keeps one author's units while they wait for review in one space.

    There they take no place in anyone else's results, and that space's lock is the only one that a writer needs.
    """

    space = models.ForeignKey(Space, models.CASCADE, related_name="pending_shelves", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "author"], name="one_pending_shelf")]

    def __str__(self) -> str:
        return f"{self.author} in {self.space}"
