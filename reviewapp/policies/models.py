from django.db import models
from django.utils import timezone

from reviewapp.accounts.scoping import ScopedQuerySet
from reviewapp.appendonly import AppendOnly
from reviewapp.submissions.models import Run, new_id


class PolicyVersionQuerySet(ScopedQuerySet["PolicyVersion"]):
    pass


class PolicyVersion(AppendOnly):
    """A domain's whole policy, as someone saved it. A domain with none runs on the defaults, as version 0."""

    domain = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    settings = models.JSONField()
    author = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = PolicyVersionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["domain", "number"], name="one_policy_a_number")]


class RuleHit(models.Model):
    """A rule or gate fired on an answer, live or in shadow."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rule_hits")
    reference = models.CharField(max_length=64, db_index=True)


class Refit(AppendOnly):
    """Trees that beat the scorer in use on a domain's held-out decisions. They hold numbers, and no text."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    domain = models.CharField(max_length=64)
    base = models.CharField(max_length=16)  # The fingerprint of the shipped scorer that they adjust.
    rival = models.CharField(max_length=36, blank=True)  # The refit that they beat. Blank for the shipped scorer.
    trees = models.TextField()
    contest = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
