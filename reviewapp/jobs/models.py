from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import models, transaction
from django.utils import timezone

LEASE = timedelta(seconds=20)


class LeaseLost(Exception):
    """The job ran past its lease and belongs to another attempt now."""


class Queue(models.TextChoices):
    LIVE = "live"  # Somebody is waiting.
    BULK = "bulk"  # Has workers of its own, so that it never delays a check.
    WEBHOOKS = "webhooks"  # Likewise, and no import delays a delivery.


class Job(models.Model):
    """The record of one piece of background work. It runs at least once, so its handler must be safe to repeat."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=64)
    queue = models.CharField(max_length=8, choices=Queue)
    payload = models.JSONField(default=dict)  # Ids, never users' text.
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    attempts = models.PositiveIntegerField(default=0)  # Counted at the claim, so it also names the lease's holder.
    due_at = models.DateTimeField(default=timezone.now)  # When it may start, when its lease ends, or when it ended.
    created_at = models.DateTimeField(default=timezone.now)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True, blank=True)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "due_at"], name="job_by_due")]

    def report(self, done: int, total: int) -> None:
        """Show progress, and renew the lease."""
        self.progress = done / total if total else 1
        self.renew(progress=self.progress)

    def renew(self, **changes: Any) -> None:
        self.change(due_at=timezone.now() + LEASE, **changes)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """A transaction that also marks the job done. What is written in it is written exactly once."""
        with transaction.atomic():
            self.change(state=Job.State.DONE, due_at=timezone.now(), progress=1, result=self.result, error="")
            yield
        self.state = Job.State.DONE

    def change(self, **changes: Any) -> None:
        if not Job.objects.filter(pk=self.pk, state=Job.State.RUNNING, attempts=self.attempts).update(**changes):
            raise LeaseLost(self.pk)
