from functools import cached_property
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from anchors.models import Revision
from reviewapp.accounts.models import User
from reviewapp.accounts.scoping import ScopedQuerySet
from reviewapp.jobs.models import Job
from reviewapp.review.models import Decision
from reviewapp.submissions.models import Submission, new_id
from verification.knowledge.plain import from_plain
from verification.learning.lessons import Lesson


class ProposalQuerySet(ScopedQuerySet["Proposal"]):
    def most_wanted_first(self) -> Self:
        return self.prefetch_related("votes").annotate(wanted=models.Count("votes")).order_by("-wanted", "-pk")


class Proposal(models.Model):
    """Knowledge that reviewers' decisions suggest. It changes nothing until a curator approves it."""

    class State(models.TextChoices):
        PENDING = "pending", _("Pending")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")

    class Kind(models.TextChoices):
        FACT = "fact", _("Fact")
        TERM = "term", _("Term or alias")
        FORBIDDEN = "forbidden", _("Forbidden statement")
        EXCEPTION = "exception", _("Exception")
        DEMOTION = "demotion", _("Demotion")
        ANSWER = "answer", _("Approved answer")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    domain = models.CharField(max_length=64)
    kind = models.CharField(max_length=16, choices=Kind)
    key = models.CharField(max_length=32, unique=True)
    content = models.JSONField()  # A Lesson.
    origin = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")  # Whose words it is in.
    state = models.CharField(max_length=8, choices=State, default=State.PENDING, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    revision = models.ForeignKey(Revision, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)

    objects = ProposalQuerySet.as_manager()

    @cached_property
    def lesson(self) -> Lesson:
        return from_plain(Lesson, self.content)


class Vote(models.Model):
    """One answer's review asked for this proposal."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="votes", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["proposal", "submission"], name="one_vote_an_answer")]


class Backtest(models.Model):
    """A change, replayed over past answers. It names answers by id, and holds none of their text."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    domain = models.CharField(max_length=64)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    proposal = models.ForeignKey(Proposal, models.CASCADE, null=True, blank=True, related_name="backtests")
    change = models.JSONField(default=dict)  # Else {"rule": …} or {"policy": …}.
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    result = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
