from django.db import models
from django.utils.translation import gettext_lazy as _

from anchors.models.entry import DatedEntry, split_list
from verification.knowledge import library


class Work(DatedEntry):
    """One version of a law, label or manual, and the documents that hold its text."""

    KEY = ("title", "version")

    title = models.CharField(_("title"), max_length=300, db_index=True)
    aliases = models.TextField(_("aliases"), blank=True, help_text=_("Separate them with |"))
    version = models.CharField(_("version"), max_length=40, blank=True)
    adopted = models.DateField(_("adopted"), null=True, blank=True)
    replaced_by = models.CharField(_("replaced by"), max_length=300, blank=True)
    whole = models.BooleanField(
        _("no article is missing"), default=False, help_text=_("Only then is a number that it lacks called invented.")
    )
    confirmed = models.BooleanField(_("dates and repeals have been checked"), default=False)
    documents = models.JSONField(default=list, editable=False)

    def __str__(self) -> str:
        return f"{self.title} ({self.version})" if self.version else self.title

    def record(self) -> library.Work:
        return library.Work(
            title=self.title,
            documents=tuple(self.documents),
            aliases=split_list(self.aliases),
            version=self.version,
            adopted=self.adopted,
            replaced_by=self.replaced_by,
            whole=self.whole,
            reference=self.reference,
            valid_from=self.valid_from,
            valid_until=self.valid_until,
        )
