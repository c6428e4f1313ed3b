"""The engine's Library, over the database and the mapped index files."""

import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import groupby
from operator import or_
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models import Q

from anchors.models import Document, KeywordIndex, Section
from verification.knowledge import library
from verification.references.skeleton import shares

_MOST_CANDIDATES = 500  # Other domains' documents, and replaced ones, are in the index too.


class StoredLibrary:
    def __init__(self, documents: Collection[str]) -> None:
        self._documents = documents

    def sections(self, document: str) -> Sequence[library.Section]:
        return _read(Q(document=document))

    def search(self, grams: np.ndarray, limit: int) -> Sequence[library.Section]:
        files = list(KeywordIndex.objects.values_list("file", "size"))
        total = sum(size for _, size in files)
        hits = sorted((hit for file, _ in files for hit in self._hits(file, grams, total)), reverse=True)
        best = list(dict.fromkeys((document, position) for _, document, position in hits))[:limit]
        found = _read(reduce(or_, (Q(document=document, position=place) for document, place in best))) if best else []
        return sorted(found, key=lambda section: best.index((section.document, section.position)))

    def _hits(self, file: str, grams: np.ndarray, total: int) -> Iterator[tuple[float, str, int]]:
        postings, digests, starts = _keywords(file)
        scores = shares(postings, int(starts[-1]), grams, total)
        best = np.flatnonzero(scores > scores.max(initial=0) / 3)
        best = best[np.argsort(-scores[best], kind="stable")[:_MOST_CANDIDATES]]
        for row, owner in zip(best.tolist(), (np.searchsorted(starts, best, "right") - 1).tolist(), strict=True):
            if digests[owner] in self._documents:
                yield float(scores[row]), digests[owner], row - int(starts[owner])

    def vectors(self, document: str) -> tuple[Sequence[int], np.ndarray] | None:
        if not (file := Document.objects.filter(pk=document).values_list("vectors", flat=True).first()):
            return None
        table = _mapped(file)
        return table["position"].tolist(), table["vector"]


def _read(where: Q) -> list[library.Section]:
    fields = ("document", "position", "text", "key", "label", "heading", "path")
    rows = Section.objects.filter(where).values_list(*fields, "places", "ocr")
    return [library.Section(*row[:-2], pages=_pages(row[-2] or ()), ocr=row[-1]) for row in rows]  # type: ignore[misc]


def _pages(places: Sequence[Sequence[int]]) -> tuple[tuple[int, int], ...]:
    return tuple((next(lines)[0], page) for page, lines in groupby(places, lambda place: place[1]))


@lru_cache(maxsize=32)
def _keywords(file: str) -> tuple[np.ndarray, Sequence[str], np.ndarray]:
    digests, sizes = zip(*KeywordIndex.objects.get(file=file).documents, strict=True)
    return _mapped(file), digests, np.cumsum((0, *sizes))


def _mapped(file: str) -> np.ndarray:
    return np.asarray(np.load(_on_this_machine(file), mmap_mode="r"))


def _on_this_machine(file: str) -> Path:
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(file))
    copy = Path(settings.DATA_DIR) / "cache" / file
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        draft = copy.with_suffix(f".{os.getpid()}")
        with default_storage.open(file) as source, draft.open("wb") as target:
            shutil.copyfileobj(source, target)
        draft.replace(copy)
    return copy
