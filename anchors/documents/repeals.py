"""What a work says that it repeals. Nothing lapses until a curator agrees."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.utils.translation import gettext as _

from anchors.changes import ChangeSet, Conflict
from anchors.models import Document, Term, Work
from anchors.snapshot import snapshot
from verification.knowledge.catalogue import plain_title, title_key


@dataclass(frozen=True, slots=True)
class Repeal:
    title: str
    clause: str
    recorded: bool


def repeals_of(work: Work) -> list[Repeal]:
    """Not those of its own title: a work's later version takes over by its dates alone."""
    clauses = {
        found["title"]: found["clause"]
        for repeals in Document.objects.filter(pk__in=work.documents).values_list("repeals", flat=True)
        for found in repeals
        if title_key(found["title"]) != title_key(work.title)
    }
    return [Repeal(title, clause, _has_lapsed(title, work.domain_id)) for title, clause in clauses.items()]


def _has_lapsed(title: str, domain: str) -> bool:
    knowledge = snapshot(domain).knowledge
    known = (*knowledge.catalogue.versions(title), *map(knowledge.dictionary.lookup, (title, plain_title(title))))
    return any(item and item.valid_until for item in known)


def repeal_changes(work: Work, titles: Collection[str]) -> ChangeSet:
    """Raise Conflict if the work has no day of effect."""
    if not work.valid_from:
        raise Conflict(_("First save the day from which this work is valid."))
    chosen = [repeal.title for repeal in repeals_of(work) if repeal.title in titles]
    entries = [entry for title in chosen for entry in _entries_for(title, work)]
    for entry in entries:
        entry.valid_until, entry.replaced_by = work.valid_from - timedelta(days=1), work.title
    return ChangeSet.diff(entries)


def _entries_for(title: str, successor: Work) -> Iterator[Term | Work]:
    """Its stored versions from before the successor. Where it has none at all, a term stands for it."""
    assert successor.valid_from
    versions = snapshot(successor.domain_id).knowledge.catalogue.versions(title)
    for work in Work.objects.filter(pk__in=[version.reference.partition(":")[2] for version in versions]):
        began = work.valid_from or work.adopted
        if work != successor and not work.valid_until and (not began or began < successor.valid_from):
            yield work
    if not versions:
        short = plain_title(title)
        yield Term(domain_id=successor.domain_id, term=title[:300], aliases=short if short != title else "")
