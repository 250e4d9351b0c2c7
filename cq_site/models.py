from django.db import models


class RequestCount(models.Model):
    """The requests of one kind and speed that all web processes have answered, for the metrics."""

    method = models.CharField(max_length=8)
    route = models.CharField(max_length=200)
    status = models.PositiveSmallIntegerField()
    bucket = models.PositiveSmallIntegerField()  # a position in `metrics.BUCKETS`
    requests = models.BigIntegerField()
    seconds = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["method", "route", "status", "bucket"], name="one_request_count")
        ]

    def __str__(self) -> str:
        return f"{self.method} {self.route}"
