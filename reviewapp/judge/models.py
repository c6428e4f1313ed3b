from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from reviewapp.outbound.addresses import validate_address
from reviewapp.outbound.guard import Guard, Limits
from reviewapp.outbound.secrets import SecretField


class Endpoint(models.Model):
    """There is at most one."""

    ONLY = 1

    class Format(models.TextChoices):
        SCHEMA = "json_schema", _("JSON schema (OpenAI, vLLM, Ollama)")
        OBJECT = "json_object", _("JSON object (DeepSeek)")
        PROMPT = "prompt", _("Asked for in the prompt only")

    id = models.PositiveSmallIntegerField(primary_key=True, default=ONLY, editable=False)
    url = models.CharField(
        _("base address"),
        max_length=2000,
        validators=[validate_address],
        help_text=_("The part before /chat/completions. It usually ends in /v1."),
    )
    model = models.CharField(_("model"), max_length=200)
    secret = SecretField()
    reply_format = models.CharField(_("form of the reply"), max_length=16, choices=Format, default=Format.SCHEMA)
    seconds = models.PositiveSmallIntegerField(
        _("time limit in seconds"),
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(240)],
        help_text=_("A request's own deadline comes first, and a job then asks again."),
    )
    rate = models.FloatField(_("calls a second"), default=10, validators=[MinValueValidator(0.01)])
    checks_claims = models.BooleanField(_("Ask it about claims in doubt"), default=False)
    scores_quality = models.BooleanField(_("Have it score coherence, fluency and the rubrics"), default=False)
    domains = models.JSONField(default=list, blank=True)  # Empty for every domain.

    def __str__(self) -> str:
        return self.model

    def serves(self, domain: str) -> bool:
        return not self.domains or domain in self.domains

    @property
    def guard(self) -> Guard:
        return Guard("judge", Limits(rate=self.rate, burst=max(1, round(2 * self.rate))))
