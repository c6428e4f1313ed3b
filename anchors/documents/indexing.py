"""The files that searches map: keywords, made during an import, and embeddings, made after it."""

import io
import uuid
from collections.abc import Collection
from itertools import groupby

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from anchors.documents.library import StoredLibrary
from anchors.models import Document, KeywordIndex, Section
from anchors.writing import batches
from verification.citations.books import searchable
from verification.citations.retrieval import passages_of
from verification.models.embedder import DIMENSIONS, Embedder
from verification.references.skeleton import postings_of

_SMALL = 5_000  # Sections. Indexes under this are merged, so that many uploads do not make many files.


def index_keywords(documents: Collection[str]) -> None:
    indexes = list(KeywordIndex.objects.all())
    missing = set(documents) - {digest for index in indexes for digest, _ in index.documents}
    if not missing:
        return
    small = [index for index in indexes if index.size < _SMALL]
    sizes, texts = [], []
    for batch in batches(sorted(missing | {digest for index in small for digest, _ in index.documents})):
        rows = Section.objects.filter(document__in=batch).order_by("document_id", "position")
        for digest, group in groupby(rows.values_list("document", "heading", "text").iterator(), lambda row: row[0]):
            symbols = [searchable(heading, text) for _, heading, text in group]
            sizes.append((digest, len(symbols)))
            texts += symbols
    file = _save(f"indexes/{uuid.uuid4().hex}.npy", postings_of(texts))
    with transaction.atomic():
        KeywordIndex.objects.filter(pk__in=[index.pk for index in small]).delete()
        KeywordIndex.objects.create(file=file, documents=sizes, size=len(texts))
    for index in small:
        default_storage.delete(index.file)


def embed(document: str, embedder: Embedder) -> None:
    sections = StoredLibrary(()).sections(document)
    passages = [(section.position, text) for section in sections for text in passages_of(section)]
    table = np.zeros(len(passages), [("position", np.uint32), ("vector", np.float16, DIMENSIONS)])
    table["position"], table["vector"] = [place for place, _ in passages], embedder.embed([t for _, t in passages])
    Document.objects.filter(pk=document).update(vectors=_save(f"indexes/{document}.npy", table))


def _save(name: str, array: np.ndarray) -> str:
    content = io.BytesIO()
    np.save(content, array)
    return default_storage.save(name, ContentFile(content.getvalue()))
