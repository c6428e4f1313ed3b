"""A work's sections, read once by each process and indexed for comparing."""

import re
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from verification.knowledge.library import Library, Section, Work
from verification.references.skeleton import Skeleton, grams_of, postings_of, shares, symbols_of
from verification.text.normalise import Text, fold, normalise
from verification.text.sentences import sentences
from verification.text.spans import Span
from verification.values import Value, read_values

_MOST_SECTIONS = 30_000  # That a process keeps.
_ITEM = re.compile(r"\((?:[一二三四五六七八九十]+|\d+)\)|\d+[.、]|[一二三四五六七八九十]+、")
_NUMBERED = re.compile(r"(?m)^(?:(\d\d?)\.|\((\d\d?)\)) ")


def searchable(heading: str, text: str) -> str:
    return symbols_of(fold(f"{heading}\n{text}"))


class Article:
    """A section under its heading. Spans count in `text.normal`."""

    def __init__(self, section: Section) -> None:
        self.section = section

    @cached_property
    def text(self) -> Text:
        return normalise(f"{self.section.heading}\n{self.section.text}")

    @cached_property
    def skeleton(self) -> Skeleton:
        return Skeleton(self.text.normal)

    @cached_property
    def values(self) -> list[Value]:
        return read_values(self.text.normal)

    @cached_property
    def lines(self) -> list[Span]:
        """Without the heading."""
        return [Span(*line.span(1)) for line in re.finditer(r"\n([^\n]+)", self.text.normal)]

    @cached_property
    def sentences(self) -> list[Span]:
        return [sentence for line in self.lines for sentence in sentences(self.text.normal, line)]

    @cached_property
    def paragraphs(self) -> list[int]:
        """Where each 款 or numbered paragraph starts. Empty if they cannot be told."""
        normal = self.text.normal
        if self.section.label.startswith("第"):
            return [line.start for line in self.lines if not _ITEM.match(normal, line.start)]
        numbered = list(_NUMBERED.finditer(normal))
        in_order = [int(found[1] or found[2]) for found in numbered] == list(range(1, len(numbered) + 1))
        return [found.start() for found in numbered] if in_order else []

    def in_section(self, span: Span) -> Span:
        """The same words in `section.text`."""
        start, end = self.text.to_original(span).shifted(-len(self.section.heading) - 1)
        return Span(max(0, start), max(0, end))


class Book:
    def __init__(self, sections: Sequence[Section]) -> None:
        self.articles = [Article(section) for section in sections]
        self._places = {section.key: place for place, section in enumerate(sections) if section.key}
        self._starts = {section.document: place for place, section in enumerate(sections) if not section.position}

    def at(self, document: str, position: int) -> Article:
        return self.articles[self._starts[document] + position]

    @property
    def last(self) -> Article | None:
        return self.articles[max(self._places.values())] if self._places else None

    def numbered(self, key: str, until: str | None = None) -> list[Article]:
        """An article with its subsections (4.2 takes in 4.2.1), or a range of them."""
        if until in self._places and key in self._places:
            return self.articles[self._places[key] : self._places[until] + 1]
        inner = [place for other, place in self._places.items() if other.startswith(f"{key}.")] if self._dotted else []
        return [self.articles[place] for place in (*([self._places[key]] if key in self._places else ()), *inner)]

    def has_series(self, key: str) -> bool:
        """Whether this number belongs to the work's scheme at all: § 46.101 is no part of §§ 160–164."""
        if "." not in key:
            return bool(self._places) and not all("." in other for other in self._places)
        return self._dotted and (
            not self.articles[-1].section.label.startswith("§") or bool(self.numbered(key.split(".")[0]))
        )

    @cached_property
    def _dotted(self) -> bool:
        return any("." in key for key in self._places)

    @cached_property
    def _postings(self) -> np.ndarray:
        return postings_of([searchable(a.section.heading, a.section.text) for a in self.articles])

    def shares(self, symbols: str) -> dict[Article, float]:
        """For the articles that hold any of these words, how much of them; the most first."""
        scores = shares(self._postings, len(self.articles), grams_of(symbols))
        ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return dict(zip(map(self.articles.__getitem__, ranked.tolist()), scores[ranked].tolist(), strict=True))


_books: OrderedDict[tuple[str, ...], Book] = OrderedDict()
_lock = threading.Lock()


def open_book(work: Work, library: Library) -> Book:
    with _lock:
        if book := _books.get(work.documents):
            _books.move_to_end(work.documents)
            return book
    book = Book([section for document in work.documents for section in library.sections(document)])
    with _lock:
        _books[work.documents] = book
        while len(_books) > 1 and sum(len(kept.articles) for kept in _books.values()) > _MOST_SECTIONS:
            _books.popitem(last=False)
    return book
