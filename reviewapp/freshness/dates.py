"""What the calendar and the library have overtaken."""

from collections.abc import Iterator
from datetime import date

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from anchors.documents.repeals import repeals_of
from anchors.models import Document, Entry, Fact, Term, Work
from anchors.snapshot import knowledge_for
from reviewapp.freshness.models import Notice
from verification.knowledge import library
from verification.knowledge.catalogue import version_at
from verification.knowledge.records import Dated

_SAME_THING: dict[type[Fact | Term | Work], tuple[str, ...]] = {
    Fact: ("subject", "attribute", "condition"),
    Term: ("term",),
    Work: ("title",),
}


def notice(entry: Entry, cause: Notice.Cause, detail: object) -> Notice:
    return Notice.of(entry.reference, entry.domain_id, entry, cause, detail)


def in_force(day: date) -> Q:
    return (Q(valid_from=None) | Q(valid_from__lte=day)) & (Q(valid_until=None) | Q(valid_until__gte=day))


def lapsed(day: date) -> Iterator[Notice]:
    """An old value that a current one follows is history, and needs nobody."""
    for model, fields in _SAME_THING.items():
        successors = model.objects.filter(in_force(day), **{name: OuterRef(name) for name in ("domain", *fields)})
        for entry in model.objects.filter(~Exists(successors), valid_until__lt=day):
            if successor := getattr(entry, "replaced_by", ""):
                yield notice(entry, Notice.Cause.REPLACED, f"{entry.valid_until} → {successor}")
            else:
                yield notice(entry, Notice.Cause.EXPIRED, entry.valid_until)


def unrecorded_repeals(day: date) -> Iterator[Notice]:
    """Only of works that the library holds, and so still vouches for."""
    repealing = {digest for digest, repeals in Document.objects.values_list("pk", "repeals") if repeals}
    for work in Work.objects.filter(in_force(day)):
        for repeal in repeals_of(work) if repealing.intersection(work.documents) else ():
            if not repeal.recorded and knowledge_for(work.domain_id).catalogue.versions(repeal.title):
                yield notice(work, Notice.Cause.REPEALS, repeal.title)


def overtaken_facts(day: date) -> Iterator[Notice]:
    """Those whose source is a work or a term that has lapsed, or a work with a version later than the fact."""
    current = Fact.objects.filter(in_force(day)).exclude(source="")
    for domain, source in current.values_list("domain", "source").distinct():
        knowledge = knowledge_for(domain)
        versions, facts = knowledge.catalogue.versions(source), current.filter(domain=domain, source=source)
        named = version_at(versions, day) if versions else knowledge.dictionary.lookup(source, day)
        if named and _has_lapsed(named, day):
            yield from (notice(fact, Notice.Cause.SOURCE_LAPSED, f"{source} · {named.valid_until}") for fact in facts)
        elif isinstance(named, library.Work) and (began := named.valid_from or named.adopted) and began <= day:
            older = (fact for fact in facts.select_related("revision") if _as_of(fact) < began)
            yield from (notice(fact, Notice.Cause.SOURCE_NEWER, f"{source} · {began}") for fact in older)


def _has_lapsed(item: Dated, day: date) -> bool:
    return item.valid_until is not None and item.valid_until < day


def _as_of(fact: Fact) -> date:
    return fact.updated or timezone.localdate(fact.revision.created)
