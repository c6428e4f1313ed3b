"""Which work each document belongs to: a new one, or a stored one that it adds to or replaces the text of."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from anchors.documents.titles import stem_of
from anchors.models import Document, Work
from anchors.models.entry import LIST_SEPARATOR, split_list
from anchors.problems import Problem
from verification.knowledge.catalogue import is_title, title_key


def shelve(documents: Sequence[Document], domain: str, notes: list[Problem]) -> list[Work]:
    """The works as they should be, unsaved. What a curator has corrected in a stored one stands."""
    stored = list(Work.objects.filter(domain=domain))
    known = Document.objects.in_bulk([digest for work in stored for digest in work.documents])
    known |= {document.digest: document for document in documents}
    # A work is known by what its documents call it as well as by its own title.
    works = {_identity(known[digest]): work for work in stored for digest in work.documents}
    works |= {_identity(work): work for work in stored}
    arriving = {document.digest for document in documents}
    before = {id(work): work.documents for work in stored}
    for document in documents:
        work = works.setdefault(_identity(document), _new_work(document, domain))
        parts = [known[digest] for digest in work.documents if digest != document.digest]
        if fuller := next((part for part in parts if _holds_more(part, document)), None):
            cause = _("%(name)s has the same articles and more, and is used") % {"name": fuller.name}
            notes.append(Problem(document.name, cause))
            continue
        replaced = [part for part in parts if _replaces(document, part, part.digest in arriving)]
        for part in (part for part in replaced if part.digest in arriving):
            notes.append(Problem(part.name, _("%(name)s has the same articles, and is used") % {"name": document.name}))
        kept = sorted([document, *(part for part in parts if part not in replaced)], key=lambda d: (d.first, d.digest))
        work.documents = [part.digest for part in kept]
    touched = list({id(work): work for work in (works[_identity(document)] for document in documents)}.values())
    for work in touched:
        if work.documents != before.get(id(work)):
            _describe(work, [known[digest] for digest in work.documents])
    return touched


def _identity(item: Document | Work) -> tuple[str, str]:
    return title_key(item.title), item.version


def _new_work(document: Document, domain: str) -> Work:
    return Work(domain_id=domain, title=document.title, version=document.version, adopted=document.adopted)


def _replaces(new: Document, old: Document, together: bool) -> bool:
    if new.first and old.first and new.first <= old.last and old.first <= new.last:
        return True
    return not together and _same_name(new, old)


def _holds_more(old: Document, new: Document) -> bool:
    """One chapter must not take the place of the whole law, unless it comes as the same file, corrected."""
    within = 0 < old.first <= new.first and new.last <= old.last
    return within and (old.first, old.last) != (new.first, new.last) and not _same_name(new, old)


def _same_name(one: Document, other: Document) -> bool:
    return PurePosixPath(one.name).name == PurePosixPath(other.name).name


def _describe(work: Work, parts: Sequence[Document]) -> None:
    names = [*split_list(work.aliases), *(alias for part in parts for alias in split_list(part.aliases))]
    stem = stem_of(parts[0].name)
    if len(parts) == 1 and not parts[0].excerpt and is_title(stem) and title_key(stem) != title_key(work.title):
        names.append(stem)
    work.aliases = LIST_SEPARATOR.join(dict.fromkeys(names))
    work.valid_from = work.valid_from or max((part.effective for part in parts if part.effective), default=None)
    work.whole = _is_whole([part for part in parts if part.first])


def _is_whole(parts: Sequence[Document]) -> bool:
    if not parts or not all(part.gapless for part in parts) or parts[-1].excerpt:
        return False
    return all(part.first == last + 1 for part, last in zip(parts, (0, *(part.last for part in parts)), strict=False))
