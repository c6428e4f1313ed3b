"""What importing some files would change. Making a plan writes nothing."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from anchors.changes import ChangeSet
from anchors.documents import extract
from anchors.documents.extract import Extract
from anchors.documents.indexing import index_keywords
from anchors.documents.shelving import shelve
from anchors.documents.storing import NewDocument, digest_of, store
from anchors.files import File, find_files
from anchors.models import Document, Domain, Entry
from anchors.problems import Problem, Refused, Unreadable
from anchors.tables import reading

Progress = Callable[[float], None]  # From 0 to 1.


@dataclass(frozen=True, slots=True)
class Plan:
    changes: ChangeSet
    notes: Sequence[Problem]  # What was skipped or ignored.
    documents: Sequence[Document]
    new_documents: list[NewDocument]

    @property
    def extracts(self) -> dict[str, Extract]:
        return {new.row.digest: new.extract for new in self.new_documents}

    def store_documents(self) -> None:
        """Do this before applying the changes, which make the documents visible."""
        store(self.new_documents)
        index_keywords([document.digest for document in self.documents])


def plan_import(
    paths: Sequence[Path],
    domain: str | None,
    scope: Collection[str] | None,
    progress: Progress,
    extracts: Mapping[str, Extract],
) -> Plan:
    """Raise Refused, with every problem that was found.

    `scope` limits the domains that rows may name. `extracts` are those of an earlier plan, which are not made again.
    """
    domains = Domain.objects.values_list("name", flat=True)
    planner = _Planner(domain, {name for name in domains if scope is None or name in scope}, extracts)
    if domain and domain not in planner.domains:
        raise Refused([Problem("--domain", reading.unknown_domain(domain, planner.domains))])
    with ExitStack() as opened:
        planner.read_all(list(find_files(paths, opened, planner.problems)), progress)
    if planner.problems:
        raise Refused(planner.problems)
    documents = list(planner.documents.values())
    works = shelve(documents, domain, planner.notes) if domain and documents else []
    return Plan(ChangeSet.diff([*planner.entries, *works]), planner.notes, documents, planner.new_documents)


@dataclass
class _Planner:
    domain: str | None
    domains: set[str]
    extracts: Mapping[str, Extract]
    entries: list[Entry] = field(default_factory=list)
    documents: dict[str, Document] = field(default_factory=dict)
    new_documents: list[NewDocument] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    def read_all(self, files: Sequence[File], progress: Progress) -> None:
        if not self.domain and (first := next((file for file in files if file.suffix in extract.SUFFIXES), None)):
            raise Refused([Problem(first.name, _("a document needs a domain, so name one for the import (--domain)"))])
        done, total = 0, sum(file.size for file in files) or 1
        for file in files:
            try:
                self._read(file, _within(progress, done / total, file.size / total))
            except Unreadable as error:
                self.problems.append(Problem(file.name, str(error)))
            done += file.size
            progress(done / total)

    def _read(self, file: File, progress: Progress) -> None:
        if file.suffix in reading.SUFFIXES:
            self._read_table(file)
        elif file.suffix in extract.SUFFIXES:
            self._read_document(file, progress)
        elif file.named:
            kinds = ", ".join((*reading.SUFFIXES, *extract.SUFFIXES, ".zip"))
            raise Unreadable(_("its type cannot be imported; save it as one of %(kinds)s") % {"kinds": kinds})
        else:
            self.notes.append(Problem(file.name, _("it was skipped, as its type cannot be imported")))

    def _read_table(self, file: File) -> None:
        table = reading.TableFile(file.name, self.domain, self.domains)
        table.read(file.read(), file.suffix)
        self.entries += table.entries
        self.problems += table.problems
        self.notes += [Problem(file.name, note) for note in table.notes]

    def _read_document(self, file: File, progress: Progress) -> None:
        data = file.read()
        digest = digest_of(file.name, data)
        document = self.documents.get(digest) or Document.objects.filter(pk=digest).first()
        if document is None:
            ocr_cache = Path(settings.DATA_DIR) / "cache" / "ocr"
            found = self.extracts.get(digest) or extract.extract(file.name, data, ocr_cache, progress)
            self.new_documents.append(new := NewDocument.of(file.name, data, found))
            document = new.row
        self.documents[digest] = document


def _within(progress: Progress, start: float, share: float) -> Progress:
    return lambda part: progress(start + share * part)
