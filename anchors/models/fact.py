from django.db import models
from django.utils.translation import gettext_lazy as _

from anchors.models.entry import DatedEntry, split_list
from verification.knowledge import records


class Fact(DatedEntry):
    KEY = ("subject", "attribute", "condition", "valid_from", "source")

    subject = models.CharField(_("subject"), max_length=300, db_index=True)
    attribute = models.CharField(_("attribute"), max_length=300)
    value = models.TextField(_("value"), help_text=_("A list, separated with |, is taken to be complete."))
    unit = models.CharField(_("unit"), max_length=100, blank=True)
    condition = models.CharField(_("condition"), max_length=500, blank=True)
    attribute_aliases = models.TextField(_("attribute aliases"), blank=True, help_text=_("Separate them with |"))
    source = models.CharField(
        _("source"), max_length=500, blank=True, help_text=_("A fact with no source never rewrites an answer.")
    )
    updated = models.DateField(_("updated"), null=True, blank=True)

    def __str__(self) -> str:
        condition = f" ({self.condition})" if self.condition else ""
        return f"{self.subject} · {self.attribute}{condition}: {self.value} {self.unit}".rstrip()

    def record(self) -> records.Fact:
        return records.Fact(
            subject=self.subject,
            attribute=self.attribute,
            value=self.value,
            unit=self.unit,
            condition=self.condition,
            attribute_aliases=split_list(self.attribute_aliases),
            source=self.source,
            updated=self.updated,
            reference=self.reference,
            valid_from=self.valid_from,
            valid_until=self.valid_until,
        )
