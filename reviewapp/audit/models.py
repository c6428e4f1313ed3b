import json
from datetime import UTC
from hashlib import sha256
from typing import Any

from django.db import models
from django.utils import timezone

from reviewapp.appendonly import AppendOnly


class Entry(AppendOnly):
    """Who did what, when and why. It is written with the event, and sealed into the chain a moment later."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=64)
    target = models.CharField(max_length=128, blank=True)  # Such as "submission:<id>".
    domain = models.CharField(max_length=64, blank=True)
    body = models.TextField()  # The details, as JSON text: a JSON column may respell numbers, and so change the digest.
    digest = models.CharField(max_length=64)
    sequence = models.BigIntegerField(null=True, unique=True)  # Its place in the chain, once sealed.
    link = models.CharField(max_length=64, blank=True)  # The hash of the link before it and its digest.

    class Meta:
        verbose_name = "audit entry"
        verbose_name_plural = "audit entries"
        indexes = [
            models.Index(fields=["target"], name="audit_by_target"),
            models.Index(fields=["id"], condition=models.Q(sequence=None), name="audit_unsealed"),
        ]

    @property
    def details(self) -> dict[str, Any]:
        return dict(json.loads(self.body))

    def content_digest(self) -> str:
        at = self.at.astimezone(UTC).isoformat(timespec="microseconds")
        return sha256(
            json.dumps([at, self.actor, self.action, self.target, self.domain, self.body]).encode()
        ).hexdigest()


class Head(models.Model):
    """One row: where the chain ends."""

    sequence = models.BigIntegerField(default=0)
    link = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.sequence}:{self.link}"
