import re2
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from anchors.models.entry import DatedEntry, split_list
from verification.knowledge import records

_QUIET = re2.Options()
_QUIET.log_errors = False


def validate_pattern(pattern: str) -> None:
    try:
        compiled = re2.compile(pattern, _QUIET)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise ValidationError(_("This is not an RE2 pattern: %(cause)s."), params={"cause": cause}) from error
    if compiled.fullmatch(""):
        raise ValidationError(_("This pattern matches empty text, and so would match everywhere."))


class Term(DatedEntry):
    KEY = ("term", "tier", "valid_from")

    class Tier(models.TextChoices):
        STANDARD = "standard", _("standard")
        INDUSTRY = "industry", _("industry")
        PRIVATE = "private", _("private")

    term = models.CharField(_("term"), max_length=300, db_index=True)
    type = models.CharField(_("type"), max_length=100, blank=True)
    aliases = models.TextField(_("aliases"), blank=True, help_text=_("Separate them with |"))
    pattern = models.CharField(_("pattern"), max_length=1000, blank=True, validators=[validate_pattern])
    tier = models.CharField(_("tier"), max_length=10, choices=Tier, default=Tier.STANDARD)
    replaced_by = models.CharField(_("replaced by"), max_length=300, blank=True)

    def __str__(self) -> str:
        return self.term

    def record(self) -> records.Term:
        return records.Term(
            term=self.term,
            type=self.type.lower(),
            aliases=split_list(self.aliases),
            pattern=self.pattern,
            tier=records.Tier(self.tier),
            replaced_by=self.replaced_by,
            reference=self.reference,
            valid_from=self.valid_from,
            valid_until=self.valid_until,
        )
