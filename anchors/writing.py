"""The bulk statements behind a ChangeSet. django-simple-history skips bulk writes, so each adds its own history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import QuerySet

from anchors.models import ENTRY_MODELS, Entry, Revision

_BATCH = 900
_LONGEST_REASON = 100  # Of a history row; the revision keeps it whole.


def batches[T](items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def _delete(rows: QuerySet[Entry]) -> None:
    """With no signals, which would write a second history row for each."""
    rows._raw_delete(rows.db)


@dataclass(frozen=True, slots=True)
class Writer:
    revision: Revision
    actor: AbstractBaseUser | None

    def stage(self, model: type[Entry], entries: Sequence[Entry]) -> None:
        for batch in batches(entries):
            self._stamp(batch, staged=True)
            with transaction.atomic():
                model.objects.bulk_create(batch)
                self._remember(model, batch, "+")
            self._stamp(batch, staged=False)

    def update(self, model: type[Entry], entries: Sequence[Entry]) -> None:
        fields = [*model.content_fields(), "key", "revision_id"]
        self._stamp(entries, staged=False)
        model.objects.bulk_create(entries, _BATCH, update_conflicts=True, update_fields=fields, unique_fields=["id"])
        self._remember(model, entries, "~")

    def remove(self, model: type[Entry], entries: Sequence[Entry]) -> None:
        self._remember(model, entries, "-")
        for batch in batches(entries):
            _delete(model.objects.filter(pk__in=[entry.pk for entry in batch]))

    def publish(self, number: int) -> None:
        for model in ENTRY_MODELS:
            model._base_manager.filter(revision=self.revision, staged=True).update(staged=False)
        self.revision.number = number
        self.revision.save(update_fields=["number"])

    @transaction.atomic
    def discard(self) -> None:
        for model in ENTRY_MODELS:
            model.history.filter(revision=self.revision).delete()
            _delete(model._base_manager.filter(revision=self.revision))
        self.revision.delete()

    def _stamp(self, entries: Sequence[Entry], *, staged: bool) -> None:
        for entry in entries:
            entry.revision_id, entry.staged = self.revision.pk, staged

    def _remember(self, model: type[Entry], entries: Sequence[Entry], mark: str) -> None:
        shared = {
            "revision_id": self.revision.pk,
            "history_type": mark,
            "history_date": self.revision.created,
            "history_user_id": self.actor.pk if self.actor else None,
            "history_change_reason": self.revision.reason[:_LONGEST_REASON],
        }
        version = model.history.model  # Each use of `history` builds a new manager class.
        version.objects.bulk_create([version(id=entry.pk, **entry.content(), **shared) for entry in entries], _BATCH)
