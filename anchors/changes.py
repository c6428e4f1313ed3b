"""The only writer of knowledge. Callers write the audit entry, in `apply`'s `then`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from anchors import writing
from anchors.models import ENTRY_MODELS, Domain, Entry, Head, Revision
from anchors.writing import batches


class Conflict(Exception):
    """The knowledge is no longer as the change expects. Nothing was applied."""


@dataclass(frozen=True, slots=True)
class Change:
    before: Entry | None
    after: Entry | None

    @property
    def entry(self) -> Entry:
        entry = self.after or self.before
        assert entry
        return entry

    @property
    def action(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "changed"

    def fields(self) -> dict[str, tuple[Any, Any]]:
        """Each field that differs, with its old and its new value."""
        old, new = (side.content() if side else {} for side in (self.before, self.after))
        return {name: (old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)}


@dataclass(frozen=True, slots=True)
class ChangeSet:
    changes: Sequence[Change]
    unchanged: int = 0

    def __bool__(self) -> bool:
        return bool(self.changes)

    @classmethod
    def diff(cls, save: Iterable[Entry] = (), remove: Iterable[Entry] = ()) -> Self:
        """Writes nothing. An entry with a primary key edits that row; any other replaces the row with its key."""
        pairs = [pair for model, entries in _by_model(save).items() for pair in _with_stored(model, entries)]
        changes = [Change(old, new) for old, new in pairs if old is None or old.content() != new.content()]
        return cls([*changes, *(Change(entry, None) for entry in remove)], len(pairs) - len(changes))

    @classmethod
    def revert(cls, revision: Revision) -> Self:
        """The ChangeSet that undoes a revision. Raise Conflict if one of its rows has been changed since."""
        changes: list[Change] = []
        for model in ENTRY_MODELS:
            for batch in batches(list(model.history.filter(revision=revision))):
                changes += _undo(model, batch)
        return cls(changes)

    @classmethod
    def restore(cls, version: Any) -> Self:
        """The ChangeSet that puts an entry back as one of its history rows has it."""
        return cls.diff([_entry_at(version.instance_type, version)])

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for change in self.changes:
            counts[change.entry.noun()][change.action] += 1
        return {kind: dict(actions) for kind, actions in counts.items()}

    @property
    def domains(self) -> list[str]:
        return sorted({side.domain_id for change in self.changes for side in (change.before, change.after) if side})

    def apply(
        self, actor: AbstractBaseUser | None, reason: str = "", then: Callable[[Revision], object] | None = None
    ) -> Revision | None:
        """All or nothing; None if there is nothing to change. `then` runs in the transaction that makes it visible."""
        if not self:
            return None
        author = actor.get_username() if actor else ""
        revision = Revision.objects.create(author=author, reason=reason, counts=self.counts, domains=self.domains)
        writer = writing.Writer(revision, actor)
        try:
            # New rows go in first, hidden and in short transactions, so that a large import never blocks live checks.
            for model, entries in _by_model(self._entries("added")).items():
                writer.stage(model, entries)
            self._switch(writer, then)
        except BaseException:
            writer.discard()
            raise
        return revision

    @transaction.atomic
    def _switch(self, writer: writing.Writer, then: Callable[[Revision], object] | None) -> None:
        Head.objects.update(number=F("number") + 1)
        self._refuse_if_stale()
        try:
            for model, entries in _by_model(self._entries("removed")).items():
                writer.remove(model, entries)
            for model, entries in _by_model(self._entries("changed")).items():
                writer.update(model, entries)
            writer.publish(Head.objects.get().number)
        except IntegrityError as error:
            raise Conflict(_("Another row with the same key exists. Edit that one instead.")) from error
        if then:
            then(writer.revision)

    def _entries(self, action: str) -> Iterator[Entry]:
        return (change.entry for change in self.changes if change.action == action)

    def _refuse_if_stale(self) -> None:
        for model, entries in _by_model(change.before for change in self.changes if change.before).items():
            for batch in batches(entries):
                now = dict(model.objects.filter(pk__in=[entry.pk for entry in batch]).values_list("pk", "revision"))
                for entry in batch:
                    if now.get(entry.pk) != entry.revision_id:
                        raise _changed_meanwhile(entry)


@transaction.atomic
def mark_library(
    domain: Domain, actor: AbstractBaseUser, reason: str, then: Callable[[Revision], object], *, complete: bool
) -> None:
    """No row changes, but a revision is what tells running processes."""
    Head.objects.update(number=F("number") + 1)
    domain.library_complete = complete
    domain.save(update_fields=["library_complete"])
    number, author = Head.objects.get().number, actor.get_username()
    then(Revision.objects.create(number=number, author=author, reason=reason, domains=[domain.pk]))


def _changed_meanwhile(entry: Entry) -> Conflict:
    return Conflict(_("“%(entry)s” has been changed since. Nothing was applied.") % {"entry": entry})


def _by_model(entries: Iterable[Entry]) -> dict[type[Entry], list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[type(entry)].append(entry)
    return groups


def _with_stored(model: type[Entry], entries: Sequence[Entry]) -> Iterator[tuple[Entry | None, Entry]]:
    for entry in entries:
        entry.key = entry.compute_key()
    for batch in batches(list({entry.key: entry for entry in entries}.values())):
        by_pk = model.objects.in_bulk([entry.pk for entry in batch if entry.pk])
        by_key = {row.key: row for row in model.objects.filter(key__in=[entry.key for entry in batch])}
        for entry in batch:
            stored = by_pk.get(entry.pk) or by_key.get(entry.key)
            if stored:
                entry.pk = stored.pk
            yield stored, entry


def _entry_at(model: type[Entry], version: Any) -> Entry:
    entry = model(**{name: getattr(version, name) for name in ("id", *model.content_fields())})
    entry.key = entry.compute_key()
    return entry


def _undo(model: type[Entry], written: Sequence[Any]) -> Iterator[Change]:
    current = model.objects.in_bulk([version.id for version in written])
    limits = {version.id: version.history_id for version in written}
    history = model.history.filter(id__in=limits).order_by("history_id")
    earlier = {version.id: version for version in history if version.history_id < limits[version.id]}
    for version in written:
        now, then = current.get(version.id), _entry_at(model, version)
        if (now and now.content()) != (None if version.history_type == "-" else then.content()):
            raise _changed_meanwhile(then)
        yield Change(now, None if version.history_type == "+" else _entry_at(model, earlier[version.id]))
