from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Key
from reviewapp.outbound.addresses import validate_address
from reviewapp.outbound.replies import CallFailed, Cause
from reviewapp.outbound.secrets import SecretField
from reviewapp.submissions.models import SubmissionText, new_id


class Event(models.TextChoices):
    CHECK_FINISHED = "check.finished", _("A check finished")
    REVIEW_DECIDED = "review.decided", _("A reviewer decided")
    HOLD_EXPIRED = "hold.expired", _("A hold ran out")
    HOLD_LIFTED = "hold.lifted", _("A finished check lifted a hold")
    ANSWER_RETRACTED = "answer.retracted", _("An answer already shown was taken back")
    ALERT_FIRED = "alert.fired", _("An alert fired")
    ALERT_RECOVERED = "alert.recovered", _("An alert recovered")


class Endpoint(models.Model):
    name = models.CharField(_("name"), max_length=150)
    url = models.CharField(_("address"), max_length=2000, validators=[validate_address])
    events = models.JSONField(default=list)
    domains = models.JSONField(default=list, blank=True)  # Empty for every domain.
    key = models.ForeignKey(Key, models.PROTECT, null=True, blank=True, related_name="+")
    enabled = models.BooleanField(_("enabled"), default=True)

    secret = SecretField()
    old_secret = SecretField()  # Signs too, until the receiver has had time to change over.
    old_secret_until = models.DateTimeField(null=True, editable=False)

    failing_since = models.DateTimeField(null=True, editable=False)
    paused_until = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    def wants(self, event: str, domain: str, key_id: int | None) -> bool:
        return event in self.events and (not self.domains or domain in self.domains) and self.key_id in (None, key_id)

    def secrets_at(self, moment: datetime) -> list[str]:
        rotating = self.old_secret_until and moment < self.old_secret_until
        return [self.secret.reveal(), *([self.old_secret.reveal()] if rotating else [])]


class Delivery(models.Model):
    """One event for one endpoint. It is written in the event's own transaction."""

    class State(models.TextChoices):
        PENDING = "pending", _("Not yet delivered")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    endpoint = models.ForeignKey(Endpoint, models.CASCADE, related_name="deliveries", db_index=False)
    owner = models.ForeignKey(SubmissionText, models.CASCADE, null=True, related_name="+")  # The body quotes it.
    event = models.CharField(max_length=32)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    failures = models.PositiveSmallIntegerField(default=0)  # Since it was written, or last resent.
    due_at = models.DateTimeField(default=timezone.now)  # When it may be sent, or when its sender's claim ends.
    claim = models.UUIDField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["endpoint", "state", "due_at"], name="delivery_by_due"),
            models.Index(fields=["endpoint", "created_at"], name="delivery_log"),
        ]

    @property
    def message_id(self) -> str:
        return f"msg_{self.pk.hex}"


class Attempt(models.Model):
    """The reply's body is not kept: it is the receiver's, and may hold anything."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")
    at = models.DateTimeField()
    milliseconds = models.PositiveIntegerField()
    status = models.PositiveSmallIntegerField(null=True)
    cause = models.CharField(max_length=16, blank=True)  # Of a failure.

    class Meta:
        ordering = ["at"]

    @property
    def failure(self) -> str:
        return str(CallFailed(Cause(self.cause), self.status)) if self.cause else ""
