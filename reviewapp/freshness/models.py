from hashlib import blake2b

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Notice(models.Model):
    """Something for a curator to look at. It goes by itself once its cause has."""

    class Cause(models.TextChoices):
        EXPIRED = "expired", _("Expired")
        REPLACED = "replaced", _("Repealed or replaced")
        REPEALS = "repeals", _("Repeals a work that is still taken as in force")
        SOURCE_LAPSED = "source_lapsed", _("Its source is no longer in force")
        SOURCE_NEWER = "source_newer", _("Its source has a newer version")
        SOURCE_DIFFERS = "source_differs", _("A live source says otherwise")
        SOURCE_UNCHECKED = "source_unchecked", _("Its source could not be checked")

    key = models.CharField(max_length=32, unique=True)
    domain = models.CharField(max_length=64)
    cause = models.CharField(max_length=16, choices=Cause)
    reference = models.CharField(max_length=64)  # Such as "fact:17".
    title = models.TextField()
    detail = models.TextField(blank=True)
    found_at = models.DateTimeField(default=timezone.now)
    told = models.BooleanField(default=False)
    dismissed = models.BooleanField(default=False)

    @classmethod
    def of(cls, reference: str, domain: str, title: object, cause: Cause, detail: object) -> Notice:
        """With another detail it is another notice, so to dismiss one hides no later change."""
        key = blake2b(f"{reference}\x1f{cause}\x1f{detail}".encode(), digest_size=16).hexdigest()
        return cls(key=key, domain=domain, cause=cause, reference=reference, title=str(title), detail=str(detail))

    @property
    def url(self) -> str:
        noun, pk = self.reference.split(":")
        if noun in ("fact", "term"):
            return reverse("curation:edit", args=[f"{noun}s", pk])
        return (
            reverse("library:work", args=[pk]) if noun == "work" else reverse("feeds" if noun == "feed" else "lookups")
        )


class Night(models.Model):
    """A day whose check has been started."""

    day = models.DateField(primary_key=True)
    finished_at = models.DateTimeField(null=True)
