from django.db import models

from knowledge.models.spaces import Space
from knowledge.models.units import Unit


class Facet(models.Model):
    """A live unit's place under a heading such as `domain:django`, for browsing."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="+", db_index=False)
    name = models.TextField()
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="facets")

    class Meta:
        indexes = [models.Index(fields=["space", "name", "unit"], name="facet_listing")]

    def __str__(self) -> str:
        return self.name


class FacetCount(models.Model):
    """How many live units stand under a heading, so that no page or status has to count them."""

    space = models.ForeignKey(Space, models.CASCADE, related_name="facet_counts", db_index=False)
    kind = models.CharField(max_length=16)
    value = models.TextField()
    count = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["space", "kind", "value"], name="one_count")]
        indexes = [models.Index(fields=["space", "kind", "-count"], name="facet_by_count")]

    def __str__(self) -> str:
        return f"{self.kind}:{self.value}"
