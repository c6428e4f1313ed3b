from datetime import timedelta
from urllib.parse import urlsplit

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reviewapp.accounts.models import Key
from reviewapp.intake import limits
from reviewapp.intake.orders import DEFAULT_DEADLINE_MS
from reviewapp.outbound.addresses import validate_address
from reviewapp.outbound.secrets import SecretField
from reviewapp.submissions.fields import JsonText
from reviewapp.submissions.models import SubmissionText


class Upstream(models.Model):
    """The server that answers behind the OpenAI-compatible proxy."""

    domain = models.CharField(max_length=64, blank=True, unique=True)  # Blank for each domain that has no other.
    url = models.CharField(
        _("base address"),
        max_length=2000,
        validators=[validate_address],
        help_text=_("The part before /chat/completions. It usually ends in /v1."),
    )
    secret = SecretField()
    seconds = models.PositiveSmallIntegerField(
        _("time limit in seconds"), default=120, validators=[MinValueValidator(1), MaxValueValidator(600)]
    )
    adds_facts = models.BooleanField(_("Add what is known about the question to the prompt"), default=False)
    asks_again = models.BooleanField(_("Before holding an answer, say what is wrong and ask once more"), default=True)

    def __str__(self) -> str:
        return urlsplit(self.url).netloc


class KeySettings(models.Model):
    """How the gateways treat one key. A key with no row has the defaults."""

    class Rewrites(models.TextChoices):
        DROPPED = "dropped", _("They may be dropped: block every answer that needs a correction or a notice")
        NOTICES_OPTIONAL = "notices_optional", _("They may be dropped: block, but let a flagged answer through bare")
        ARRIVE = "arrive", _("They arrive: LiteLLM is set up as in the recipe, or never streams")

    key = models.OneToOneField(Key, models.CASCADE, primary_key=True, related_name="+")
    rewrites = models.CharField(
        _("rewrites sent to LiteLLM"), max_length=16, choices=Rewrites, default=Rewrites.DROPPED
    )
    user_passages = models.BooleanField(
        _("Trust passages in user messages"),
        default=False,
        help_text=_(
            "Turn this on only if your application puts them there, and users cannot type their own. "
            "Until then they can raise a doubt, but prove and correct nothing."
        ),
    )
    deadline_ms = models.PositiveIntegerField(
        _("deadline of a check in milliseconds"),
        default=DEFAULT_DEADLINE_MS,
        validators=[MinValueValidator(1), MaxValueValidator(limits.DEADLINE_MS.most)],
    )

    @classmethod
    def of(cls, key: Key) -> KeySettings:
        return cls.objects.filter(key=key).first() or cls(key=key)


class OpenAnswer(models.Model):
    """An answer that may still be streaming, so that its next fragment finds it."""

    QUIET = timedelta(minutes=2)  # With no fragment for this long, it has ended.
    OPENING = 48

    text = models.OneToOneField(SubmissionText, models.CASCADE, primary_key=True, related_name="+")
    source = models.CharField(max_length=64)  # A digest of the key, and of all that the gateway says of its origin.
    opening = models.CharField(max_length=OPENING)
    end_unjudged = models.BooleanField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["source", "opening"], name="open_answer_by_opening")]


class Prompt(models.Model):
    """What LiteLLM showed of a request, until it shows the answer."""

    KEPT = timedelta(minutes=30)

    source = models.CharField(max_length=64, primary_key=True)
    user_id = models.CharField(max_length=255, blank=True)  # For erasure.
    request = JsonText()
    at = models.DateTimeField(default=timezone.now, db_index=True)
