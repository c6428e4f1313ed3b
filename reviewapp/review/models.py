from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Actor, User
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import ScopedQuerySet
from reviewapp.appendonly import AppendOnly
from reviewapp.submissions.models import Run, Submission, SubmissionText

LEASE = timedelta(minutes=10)
_COUNTED = ("escalated", "first_reviewer", "assigned_to", "opened_at")  # Indexed, so that counts read no row.


class Reason(models.TextChoices):
    """Why an item is in the queue, the most pressing first."""

    HOLD = "hold", _("Held")
    FAILED = "failed", _("The check kept failing")
    WORSENED = "worsened", _("A later check found more")
    REPORT = "report", _("Reported by a user")
    REOPENED = "reopened", _("Reopened")
    GATE = "gate", _("Sent by a gate")
    ERROR = "error", _("Likely error")
    QUALITY = "quality", _("Low quality score")
    SHADOW = "shadow", _("Found in shadow")
    SAMPLE = "sample", _("Sample")


SAMPLES = (Reason.SHADOW, Reason.SAMPLE)


class ReviewQuerySet(ScopedQuerySet["Review"]):
    def open(self) -> Self:
        return self.filter(state=Review.State.OPEN)

    def most_urgent_first(self) -> Self:
        return self.order_by("urgency", "due_at")

    def mentioning(self, words: str) -> Self:
        """Those that hold each of the words, as substrings since Chinese has no spaces, or are that user's."""
        holding = Q(*(Q(words__contains=word) for word in words.casefold().split()))
        return self.filter(holding | Q(pk__in=SubmissionText.objects.filter(user_id=words).values("pk")))

    def unleased(self) -> Self:
        return self.filter(Q(leased_to=None) | Q(leased_until__lt=timezone.now()))

    def available_to(self, actor: Actor) -> Self:
        """Open items that this person may take now, or holds already."""
        person, senior_in = actor.person, actor.scope(Role.SENIOR)
        free = Q(leased_to=None) | Q(leased_until__lt=timezone.now()) | Q(leased_to=person)
        theirs = (Q(assigned_to=None) | Q(assigned_to=person)) & ~Q(first_reviewer=person)
        within_rank = Q() if senior_in is None else Q(escalated=False) | Q(domain__in=senior_in)
        return self.visible_to(actor, Role.REVIEWER).open().filter(free, theirs, within_rank)

    def with_results(self) -> Self:
        """With the answers and their results, in one query."""
        unread = ("submission__text__context", "submission__text__history", "submission__run__text__assessment")
        return self.select_related("leased_to", "submission__text", "submission__run__text").defer("words", *unread)


class Review(models.Model):
    """A submission's place in the queue. It holds a lease, so its history is in the audit chain alone."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")
        OVERFLOW = "overflow", _("Not reviewed")  # Past the day's budget.

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="review")
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    reason = models.CharField(max_length=16, choices=Reason)
    first_reason = models.CharField(max_length=16, choices=Reason)  # How it came to be looked at at all,
    probability = models.FloatField(default=1)  # and with what chance. Estimates weigh each item by its inverse.
    round = models.PositiveIntegerField(default=1)  # Counts its openings.
    opened_at = models.DateTimeField(default=timezone.now)

    # Copied from the submission, so that the queue is filtered and ordered in one table.
    domain = models.CharField(max_length=64)
    risk = models.CharField(max_length=8)
    kind = models.CharField(max_length=32, blank=True)  # Of the worst finding.
    mistake = models.CharField(max_length=32, blank=True)  # Shared by repeats, and blanked by erasure.
    words = models.TextField(blank=True)  # The query and the answer, case folded for search, and blanked by erasure.
    code = models.CharField(max_length=8, blank=True)  # The reference that a held answer's user is given.

    waiting = models.BooleanField(default=False)  # The answer is held, and its user waits.
    told = models.BooleanField(default=False)  # Those who can decide the hold have had an email about it.
    urgency = models.PositiveSmallIntegerField()  # The lowest goes first.
    due_at = models.DateTimeField()  # When the hold runs out, or else when the item is overdue.
    escalated = models.BooleanField(default=False)
    needs_two = models.BooleanField(default=False)
    # Where two are needed, the one person who has spoken so far.
    first_reviewer = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    assigned_to = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    leased_to = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    leased_until = models.DateTimeField(null=True, blank=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["state", "urgency", "due_at"], name="review_queue"),
            models.Index(fields=["state", "domain", "urgency", "due_at", *_COUNTED], name="review_queue_by_domain"),
            models.Index(fields=["domain", "first_reason", "state", "opened_at"], name="review_budget"),
            models.Index(fields=["mistake", "state", "urgency", "due_at"], name="review_repeats"),
            models.Index(fields=["state", "opened_at"], name="review_by_age"),
            models.Index(fields=["code"], name="review_by_code"),
            models.Index(fields=["assigned_to"], condition=Q(assigned_to__isnull=False), name="review_by_assignee"),
            models.Index(fields=["leased_to"], condition=Q(leased_to__isnull=False), name="review_by_holder"),
        ]

    @property
    def holder(self) -> User | None:
        return self.leased_to if self.leased_until and self.leased_until >= timezone.now() else None


class Decision(AppendOnly):
    class Kind(models.TextChoices):
        APPROVE = "approve", _("Approve")
        EDIT = "edit", _("Edit")
        REJECT = "reject", _("Reject")
        ESCALATE = "escalate", _("Escalate")

    class Arose(models.TextChoices):
        QUERY = "query", _("In the query")
        ANSWER = "answer", _("In the answer")
        CITATION = "citation", _("In a citation")

    review = models.ForeignKey(Review, models.CASCADE, related_name="decisions")
    round = models.PositiveIntegerField()
    run = models.ForeignKey(Run, models.PROTECT, related_name="+")  # What the reviewer had to go on.
    actor = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    kind = models.CharField(max_length=8, choices=Kind)
    final = models.BooleanField()  # It closed its round, and set what the user sees.
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    copied = models.BooleanField(default=False)  # From a repeat of the same mistake, which was the one read.

    label_domain = models.CharField(max_length=64, blank=True)
    error_kind = models.CharField(max_length=32, blank=True)
    arose = models.CharField(max_length=8, choices=Arose, blank=True)
    impact = models.PositiveSmallIntegerField(null=True, blank=True)  # From 1, minor, to 3, severe.


class Mark(AppendOnly):
    """A reviewer's word on one finding, or on words that no check marked."""

    class Stance(models.TextChoices):
        ACCEPTED = "accepted", _("Accept")
        DISMISSED = "dismissed", _("Dismiss")
        ADDED = "added", _("Missed error")

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="marks")
    stance = models.CharField(max_length=16, choices=Stance)
    position = models.PositiveIntegerField(null=True, blank=True)  # Among the findings of the decision's run.
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    kind = models.CharField(max_length=32, blank=True)


class DecisionText(models.Model):
    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="words")
    owner = models.ForeignKey(SubmissionText, models.CASCADE, related_name="decision_texts")
    text = models.TextField(blank=True)  # The edit.
    comment = models.TextField(blank=True)


class Note(models.Model):
    """Something said about an answer. It is erased with the answer."""

    class Kind(models.TextChoices):
        REPORT = "report", _("Report")
        COMMENT = "comment", _("Comment")

    owner = models.ForeignKey(SubmissionText, models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=8, choices=Kind)
    author = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
