from django.db import models
from django.utils import timezone

from reviewapp.submissions.models import SubmissionText


class Bucket(models.Model):
    """A domain's figures for one hour, or their sum for one day. They hold no text, so erasure leaves them."""

    domain = models.CharField(max_length=64)
    daily = models.BooleanField()
    start = models.DateTimeField()
    figures = models.JSONField()  # Numbers by name, as `figures.py` gives them.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["daily", "start", "domain"], name="one_bucket")]


class Reckoning(models.Model):
    """The one row that says how far the buckets reach."""

    until = models.DateTimeField()
    time_zone = models.CharField(max_length=64)  # Whose days they are.


class Alert(models.Model):
    domain = models.CharField(max_length=64)
    indicator = models.CharField(max_length=32)
    value = models.FloatField()  # When it fired.
    fired_at = models.DateTimeField(default=timezone.now)
    recovered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["domain", "indicator"], condition=models.Q(recovered_at=None), name="an_alert_fires_once"
            )
        ]


class UnknownName(models.Model):
    """A name in a recent answer that no term or fact knows. It is erased with the answer."""

    owner = models.ForeignKey(SubmissionText, models.CASCADE, related_name="unknown_names")
    domain = models.CharField(max_length=64)
    name = models.CharField(max_length=100)
