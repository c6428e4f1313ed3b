from pathlib import PurePosixPath
from urllib.parse import urljoin, urlsplit

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from anchors.models import GENERAL, Domain, Revision
from anchors.tables.reading import SUFFIXES
from reviewapp.outbound.addresses import is_under, validate_address
from reviewapp.outbound.secrets import SecretField
from reviewapp.submissions.models import Submission


def file_name(url: str) -> PurePosixPath:
    return PurePosixPath(urlsplit(url).path.rpartition("/")[2])


def validate_table_address(url: str) -> None:
    validate_address(url)
    if file_name(url).name and file_name(url).suffix.lower() not in SUFFIXES:
        raise ValidationError(_("A file's name must end in one of %(kinds)s."), params={"kinds": ", ".join(SUFFIXES)})


class Feed(models.Model):
    name = models.SlugField(_("name"), max_length=40, unique=True)
    domain = models.ForeignKey(Domain, models.PROTECT, verbose_name=_("domain"), default=GENERAL)
    enabled = models.BooleanField(_("Turned on"), default=True)
    url = models.CharField(
        _("address of the whole table"),
        max_length=2000,
        blank=True,
        validators=[validate_table_address],
        help_text=_("Compared every night. Events may name files in its folder. End it with / to give a folder only."),
    )
    secret = SecretField()  # Sent as a bearer token for files.
    signing_secret = SecretField()

    version = models.PositiveBigIntegerField(default=0, editable=False)  # Deliveries take turns by raising it.
    whole_at = models.JSONField(
        default=dict, editable=False
    )  # For each kind of row, when its last whole table was made.

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_table(self) -> bool:
        return bool(file_name(self.url).name)

    def may_fetch(self, url: str) -> bool:
        return bool(self.url) and is_under(url, urljoin(self.url, "."))


class Owned(models.Model):
    """A row that a feed has sent. It outlives its deletion, so that a late event cannot bring it back."""

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="owned", db_index=False)
    noun = models.CharField(max_length=8)
    key = models.CharField(max_length=32)
    at = models.DateTimeField()  # By the sender's clock.
    deleted = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "noun", "key"], name="one_owned_row")]


class Arrival(models.Model):
    """One event, or one full comparison, and what came of it."""

    class State(models.TextChoices):
        PENDING = "pending", _("Pending")
        APPLIED = "applied", _("Applied")
        HELD = "held", _("Waits for a curator")
        DECLINED = "declined", _("Declined")
        FAILED = "failed", _("Failed")

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="arrivals", db_index=False)
    message_id = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, blank=True)  # Of the event's body.
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    at = models.DateTimeField(default=timezone.now)  # When it was true at the source.
    state = models.CharField(max_length=8, choices=State, default=State.PENDING)

    rows = models.JSONField(default=list)
    deleted = models.JSONField(default=list)
    url = models.CharField(max_length=2000, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)  # Empty for a comparison, which no event announced.
    file = models.CharField(max_length=100, blank=True)  # In storage, while it waits for a curator.

    revision = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+", db_index=False)
    report = models.JSONField(default=dict)
    unapproved_deletions = models.PositiveIntegerField(default=0)  # Until a curator next approves one of the feed's.
    untraced = models.BooleanField(default=False)  # The answers that it affects have still to be found.
    traced_in_part = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "message_id"], name="one_arrival_of_a_message")]
        indexes = [models.Index(fields=["id"], condition=models.Q(untraced=True), name="arrival_untraced")]

    @property
    def is_comparison(self) -> bool:
        return bool(self.url) and not self.sha256


class Affected(models.Model):
    """An earlier answer that is judged otherwise since an arrival."""

    arrival = models.ForeignKey(Arrival, models.CASCADE, related_name="affected")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    verdict = models.CharField(max_length=16)  # That it would get now.
