from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

GENERAL = "general"
BUILT_IN_DOMAINS = (GENERAL, "medical", "legal", "finance", "technical", "ecommerce")


class Domain(models.Model):
    """Scopes knowledge, policy, keys and people. What `general` knows serves every domain."""

    name = models.SlugField(_("name"), primary_key=True, max_length=40)
    library_complete = models.BooleanField(
        _("library is complete"),
        default=False,
        help_text=_("An answer that cites any other source is then unsupported, rather than unverified."),
    )
    history = HistoricalRecords()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
