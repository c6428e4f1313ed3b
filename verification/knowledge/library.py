"""Documents as the engine reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

import numpy as np

from verification.knowledge.records import Dated


@dataclass(frozen=True, slots=True)
class Work(Dated):
    """One version of a law, label or manual. It may come in several documents."""

    title: str
    documents: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    version: str = ""
    adopted: date | None = None
    replaced_by: str = ""
    whole: bool = False  # No article is missing, so a number that it lacks does not exist.
    reference: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    document: str
    position: int
    text: str  # A paragraph a line.
    key: str = ""  # Its number: 17, 133-1, 164.502.
    label: str = ""  # As printed: 第十七条, § 164.502, 【禁忌】.
    heading: str = ""
    path: str = ""
    pages: tuple[tuple[int, int], ...] = ()  # Where in the text each page begins, and its number.
    ocr: bool = False

    def page_at(self, offset: int) -> int | None:
        return next((page for start, page in reversed(self.pages) if start <= offset), None)


class Library(Protocol):
    """A document is named by a digest of its content, so what is read of it never goes stale."""

    def sections(self, document: str) -> Sequence[Section]: ...

    def search(self, grams: np.ndarray, limit: int) -> Sequence[Section]:
        """The sections that hold most of the rarer of these `Skeleton` grams."""

    def vectors(self, document: str) -> tuple[Sequence[int], np.ndarray] | None:
        """Embeddings of the document's passages with their sections' positions, or None until they are made."""


class NoLibrary:
    def sections(self, document: str) -> Sequence[Section]:
        return ()

    def search(self, grams: np.ndarray, limit: int) -> Sequence[Section]:
        return ()

    def vectors(self, document: str) -> None:
        return None
