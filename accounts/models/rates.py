from django.db import models


class RateWindow(models.Model):
    """How much of one limit a user or an address has spent in one period."""

    name = models.CharField(max_length=100)
    ends_at = models.BigIntegerField(db_index=True)  # Unix time
    spent = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "ends_at"], name="one_rate_window")]

    def __str__(self) -> str:
        return self.name
