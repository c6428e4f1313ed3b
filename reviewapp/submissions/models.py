import hmac
import secrets
import time
from typing import Self
from uuid import UUID

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Actor, Key
from reviewapp.accounts.roles import Role
from reviewapp.accounts.scoping import ScopedQuerySet
from reviewapp.appendonly import AppendOnly
from reviewapp.submissions.fields import JsonText
from verification.answer import Answer, Turn


def new_id() -> UUID:
    """A version 7 UUID: time comes first, so inserts stay at the end of every index."""
    bits = time.time_ns() // 1_000_000 << 80 | 7 << 76 | secrets.randbits(12) << 64 | 2 << 62 | secrets.randbits(62)
    return UUID(int=bits)


def new_salt() -> str:
    return secrets.token_hex(16)


class SubmissionQuerySet(ScopedQuerySet["Submission"]):
    def visible_to(self, actor: Actor, *roles: Role) -> Self:
        if isinstance(actor, Key) and actor.user_id is None and not roles:
            return self.filter(key=actor)
        return super().visible_to(actor, *roles)

    def locked(self, pk: UUID) -> Submission:
        """Every transaction that changes a submission or its review begins here, so they take turns."""
        return self.select_for_update(no_key=True).get(pk=pk)

    def with_results(self) -> Self:
        """All that `result_of` reads, in one query."""
        return self.select_related("text", "run__text").defer("text__context", "text__history", "run__text__assessment")


class Submission(models.Model):
    """One answer and where it stands. The row is narrow and holds no text, so it is quick to filter and is kept."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        IN_REVIEW = "in_review", _("In review")
        DONE = "done", _("Done")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    domain = models.CharField(max_length=64)
    key = models.ForeignKey(Key, models.PROTECT, null=True, blank=True, db_index=False)
    created_at = models.DateTimeField(default=timezone.now)
    as_of = models.DateField(default=timezone.localdate)
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    # It is set before the run is inserted, so SQLite searches every column that refers to runs: index them all.
    run = models.ForeignKey("Run", models.PROTECT, null=True, blank=True, related_name="+")
    verdict = models.CharField(max_length=16, blank=True)  # This and the next two are copied from the current run.
    risk = models.CharField(max_length=8, blank=True)
    score = models.FloatField(null=True, blank=True)
    action = models.CharField(max_length=8, blank=True)  # The run's, until a person or an expired hold sets another.
    decision = models.CharField(max_length=16, blank=True)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["created_at"], name="submission_by_time"),
            models.Index(fields=["domain", "created_at"], name="submission_by_domain"),
        ]

    @property
    def current_run(self) -> Run:
        if self.run is None:
            raise Run.DoesNotExist("This submission has not been checked yet")
        return self.run

    def show(self, action: str, text: str) -> None:
        """Settle what the user sees, whatever any later run says. Verdict and findings stay as they are."""
        self.action, self.text.shown = action, text
        self.save(update_fields=["action"])
        self.text.save(update_fields=["shown"])

    def move_to(self, state: Submission.State) -> None:
        if self.state != state:
            self.state = state
            self.save(update_fields=["state"])


class SubmissionText(models.Model):
    """What erasure deletes. Rows that hold users' text refer to it with CASCADE, and go with it."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True, related_name="text")
    salt = models.CharField(max_length=32, default=new_salt)
    user_id = models.CharField(max_length=255, blank=True)
    query = models.TextField(blank=True)
    response = models.TextField()
    context = JsonText(default=list, blank=True)
    history = JsonText(default=list, blank=True)
    metadata = models.JSONField(default=dict, blank=True)
    ground_truth = models.TextField(blank=True)
    shown = models.TextField(blank=True)  # Once decided, this stands in for the run's `verified_response`.

    class Meta:
        indexes = [models.Index(fields=["user_id"], name="text_by_user")]

    def digest(self, text: str) -> str:
        """For the audit chain. Once the salt is erased, no guess at the text can be tested against it."""
        return hmac.new(self.salt.encode(), text.encode(), "sha256").hexdigest()

    def digests(self, **texts: str) -> dict[str, str]:
        return {name: self.digest(text) for name, text in texts.items() if text}

    def as_answer(self) -> Answer:
        history = [Turn(turn["role"], turn["content"]) for turn in self.history]
        domain = self.submission.domain
        return Answer(self.response, self.query, self.context, history, self.metadata, domain, self.ground_truth)


class Run(AppendOnly):
    """One check of a submission. One that was left incomplete is followed by another."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="runs")
    created_at = models.DateTimeField(default=timezone.now)
    verdict = models.CharField(max_length=16)
    action = models.CharField(max_length=8)
    shadow_action = models.CharField(max_length=8, blank=True)
    risk = models.CharField(max_length=8)
    score = models.FloatField()
    rate = models.FloatField(default=0)
    confidence = models.FloatField(default=0)
    incomplete = models.JSONField(default=list, blank=True)
    versions = models.JSONField(default=dict, blank=True)  # Of the knowledge and policy that made it.
    arm = models.CharField(max_length=16, blank=True)  # Its side of a gradual rollout.
    review_chance = models.FloatField(default=0)
    drawn = models.BooleanField(default=False)  # For review, with that chance.
    milliseconds = models.FloatField(default=0)


class RunText(models.Model):
    """The words of a run, with a copy of the evidence that it cites."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="text")
    owner = models.ForeignKey(SubmissionText, models.CASCADE, related_name="run_texts")
    result = JsonText()  # As the API gave it.
    assessment = JsonText()  # Enough to replay any policy.


class FindingRow(models.Model):
    """For counting and filtering. Its words are `run.text.result["findings"][position]`."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="findings")
    position = models.PositiveIntegerField()
    check_id = models.CharField(max_length=64)
    kind = models.CharField(max_length=32)
    verdict = models.CharField(max_length=16)
    proven = models.BooleanField()
    probability = models.FloatField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    reference = models.CharField(max_length=64, blank=True)  # The stored fact, section or rule behind it.


class IdempotencyRecord(models.Model):
    """What a request with an `Idempotency-Key` made."""

    key = models.ForeignKey(Key, models.CASCADE, db_index=False)
    token_digest = models.CharField(max_length=64)
    request_digest = models.CharField(max_length=64)
    submission_ids = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "token_digest"], name="one_use_of_a_token")]
