"""Extracted documents into the database, in short transactions."""

import hashlib
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from anchors.documents.extract import Extract
from anchors.models import Document, Section
from anchors.models.entry import LIST_SEPARATOR

_EXTRACTION = b"1"  # Raise it when extraction improves, and a file imported again is read again.
_SECTIONS_A_COMMIT = 1_000


def digest_of(name: str, data: bytes) -> str:
    """The name counts, because a title or version may come from it."""
    return hashlib.blake2b(
        b"\0".join((_EXTRACTION, PurePosixPath(name).name.encode(), data)), digest_size=16
    ).hexdigest()


@dataclass(frozen=True, slots=True)
class NewDocument:
    row: Document
    extract: Extract
    pdf: bytes | None

    @classmethod
    def of(cls, name: str, data: bytes, found: Extract) -> NewDocument:
        row = Document(
            digest=digest_of(name, data),
            name=name,
            title=found.title,
            aliases=LIST_SEPARATOR.join(found.aliases),
            version=found.dates.version,
            adopted=found.dates.adopted,
            effective=found.dates.effective,
            repeals=found.dates.repeals,
            size=len(found.sections),
            first=found.first,
            last=found.last,
            gapless=found.gapless,
            excerpt=found.excerpt,
        )
        return cls(row, found, data if name.lower().endswith(".pdf") else None)


def store(documents: list[NewDocument]) -> None:
    """A document and its sections commit together, so a stored one is always whole."""
    batch: list[NewDocument] = []
    for document in documents:
        if document.pdf:
            document.row.file = default_storage.save(f"documents/{document.row.digest}.pdf", ContentFile(document.pdf))
        batch.append(document)
        if sum(new.row.size for new in batch) >= _SECTIONS_A_COMMIT or document is documents[-1]:
            _commit(batch)
            batch = []


def _commit(batch: list[NewDocument]) -> None:
    sections = [
        Section(None, new.row.digest, position, s.key, s.label, s.heading, s.path, s.text, s.places or None, s.ocr)  # type: ignore[misc]
        for new in batch
        for position, s in enumerate(new.extract.sections)
    ]
    with transaction.atomic():  # Another import may be storing the same file.
        Document.objects.bulk_create([new.row for new in batch], ignore_conflicts=True)
        Section.objects.bulk_create(sections, ignore_conflicts=True)
