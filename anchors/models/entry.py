"""What terms, facts, rules and works have in common."""

import hashlib
from functools import cache
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from anchors.models.domain import Domain
from anchors.models.revision import Revision

LIST_SEPARATOR = "|"


def split_list(cell: str) -> tuple[str, ...]:
    return tuple(item for piece in cell.split(LIST_SEPARATOR) if (item := piece.strip()))


class LiveManager[E: Entry](models.Manager[E]):
    def get_queryset(self) -> models.QuerySet[E]:
        return super().get_queryset().filter(staged=False)


class Entry(models.Model):
    """A row of knowledge. Never save or delete one directly: only a ChangeSet tells running processes of it."""

    KEY: ClassVar[tuple[str, ...]]  # Rows that agree in these fields and in their domain are the same row.

    domain = models.ForeignKey(Domain, models.PROTECT, verbose_name=_("domain"), related_name="%(class)ss")
    key = models.CharField(max_length=32, editable=False)
    revision = models.ForeignKey(Revision, models.PROTECT, editable=False, related_name="+")  # The last to write it.
    staged = models.BooleanField(default=False, editable=False)  # Written by a large import that is not yet whole.

    objects: ClassVar[LiveManager[Any]] = LiveManager()
    history = HistoricalRecords(inherit=True, excluded_fields=["key", "staged"], use_base_model_db=True)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["key"], condition=models.Q(staged=False), name="%(class)s_key")]

    @classmethod
    @cache
    def content_fields(cls) -> tuple[str, ...]:
        return tuple(f.attname for f in cls._meta.concrete_fields if not f.primary_key and f.name not in _BOOKKEEPING)

    @classmethod
    def noun(cls) -> str:
        return cls.__name__.lower()

    @property
    def reference(self) -> str:
        """How evidence names this row. One that is not stored yet goes by its key."""
        return f"{self.noun()}:{self.pk or self.key}"

    def record(self) -> Any:
        """This row as the engine reads it."""
        raise NotImplementedError

    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.content_fields()}

    def compute_key(self) -> str:
        parts = (str(getattr(self, name) or "") for name in ("domain_id", *self.KEY))
        return hashlib.blake2b("\x1f".join(parts).encode(), digest_size=16).hexdigest()


_BOOKKEEPING = ("key", "revision", "staged")


class DatedEntry(Entry):
    valid_from = models.DateField(_("valid from"), null=True, blank=True)
    valid_until = models.DateField(_("valid until"), null=True, blank=True, help_text=_("The last day that it holds."))

    class Meta(Entry.Meta):
        abstract = True

    def clean(self) -> None:
        if self.valid_from and self.valid_until and self.valid_until < self.valid_from:
            raise ValidationError({"valid_until": _("This is earlier than the day it becomes valid.")})
