"""What the engine reads: a domain's Knowledge, kept by each process and brought up to date by one small query."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from functools import lru_cache
from typing import Any

from django.db import connection

from anchors.changes import ChangeSet
from anchors.documents.library import StoredLibrary
from anchors.indexes import Index
from anchors.models import ENTRY_MODELS, GENERAL, Domain, Entry, Fact, Revision, Rule, Term, Work
from verification.knowledge import library
from verification.knowledge.base import Knowledge
from verification.knowledge.catalogue import Catalogue
from verification.knowledge.rules import RuleBook

_WAIT_FOR_REBUILD = 1.0  # Seconds. After that, a thread goes on with the last snapshot while another rebuilds it.


@dataclass(frozen=True, slots=True)
class Snapshot:
    knowledge: Knowledge
    versions: Mapping[str, int]  # For each kind of row, a revision at which it was as `knowledge` has it.
    parts: Mapping[type[Entry], Any]


@dataclass
class _Cache:
    last: Revision | None = None
    indexes: dict[tuple[type[Entry], str], Index] = field(default_factory=dict)
    snapshots: dict[str, Snapshot] = field(default_factory=dict)


_cache = _Cache()
_lock = threading.Lock()


def snapshot(domain: str) -> Snapshot:
    global _cache
    cache = _cache
    known = cache.snapshots.get(domain)
    if known and _is_last(cache.last):
        return known
    if not _lock.acquire(timeout=_WAIT_FOR_REBUILD if known else -1) and known:
        return known
    try:
        cache = _refreshed(_cache)
        if domain not in cache.snapshots:
            cache.snapshots[domain] = _assemble(cache, domain)
        _cache = cache
        return cache.snapshots[domain]
    finally:
        _lock.release()


def knowledge_for(domain: str, pending: ChangeSet | None = None) -> Knowledge:
    """With `pending`, the knowledge as it would be once that was applied; nothing is stored."""
    current = snapshot(domain)
    if not pending:
        return current.knowledge
    parts = dict(current.parts)
    for model in {type(change.entry) for change in pending.changes}:
        changes = [change for change in pending.changes if type(change.entry) is model]
        new = [c.after.record() for c in changes if c.after and c.after.domain_id in (domain, GENERAL)]
        parts[model] = parts[model].overlaid(new, {change.before.reference for change in changes if change.before})
    return _knowledge(parts, domain)


def _is_last(revision: Revision | None) -> bool:
    """Asked for every answer, and the ORM takes ten times as long to build this query as the database to run it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT id, created FROM anchors_revision WHERE number IS NOT NULL ORDER BY number DESC LIMIT 1")
        row = cursor.fetchone()
    return bool(row and revision and (row[0], row[1].replace(tzinfo=UTC)) == (revision.pk, revision.created))


def _revisions_after(last: Revision | None) -> Sequence[Revision] | None:
    """None if this is not the database that `last` came from, as after a restore."""
    if last is None:
        return None
    found = list(Revision.objects.filter(number__gte=last.number).order_by("number"))
    return found[1:] if found and found[0].created == last.created else None


def _refreshed(cache: _Cache) -> _Cache:
    revisions = _revisions_after(cache.last)
    if revisions is None:
        return _Cache(Revision.objects.filter(number__isnull=False).order_by("number").last())
    if not revisions:
        return cache
    touched = {(noun, domain) for revision in revisions for noun in revision.counts for domain in revision.domains}
    domains = {domain for revision in revisions for domain in revision.domains}
    indexes = {
        (model, domain): index.caught_up(_number(revisions[-1])) if (model.noun(), domain) in touched else index
        for (model, domain), index in cache.indexes.items()
    }
    untouched = {name: kept for name, kept in cache.snapshots.items() if not domains & {name, GENERAL}}
    return _Cache(revisions[-1], indexes, untouched)


def _number(revision: Revision | None) -> int:
    return (revision.number if revision else None) or 0


def _assemble(cache: _Cache, domain: str) -> Snapshot:
    parts, versions = {}, {}
    for model in ENTRY_MODELS:
        for name in {domain, GENERAL}:
            if (model, name) not in cache.indexes:
                cache.indexes[model, name] = Index.read(model, name, _number(cache.last))
        own, general = cache.indexes[model, domain], cache.indexes[model, GENERAL]
        parts[model] = own.current if own is general else own.current.joined(general.current)
        versions[model.noun()] = max(own.version, general.version)
    return Snapshot(_knowledge(parts, domain), versions, parts)


def _knowledge(parts: Mapping[type[Entry], Any], domain: str) -> Knowledge:
    catalogue = _catalogue(parts[Work], Domain.objects.filter(pk=domain, library_complete=True).exists())
    return Knowledge(
        dictionary=parts[Term],
        facts=parts[Fact],
        rules=RuleBook(parts[Rule]),
        catalogue=catalogue,
        library=StoredLibrary(catalogue.by_document),
    )


@lru_cache(maxsize=16)
def _catalogue(works: tuple[library.Work, ...], complete: bool) -> Catalogue:
    """Kept, so that a change to a fact does not cost a new index of titles."""
    return Catalogue(works, complete=complete)
