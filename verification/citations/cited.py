"""A citation of a work that the library has, opened at the right version and articles."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from verification.citations.books import Article, Book, open_book
from verification.knowledge.catalogue import version_at
from verification.knowledge.library import Library, Work
from verification.references.locators import Locator
from verification.references.quotations import Manner
from verification.references.reading import Citation
from verification.references.skeleton import symbols_of
from verification.references.sources import Source


def version_named(source: Source, day: date) -> Work | None:
    """None if the text names a version that the library lacks."""
    current = version_at(source.versions, day)
    if source.year:
        named = [work for work in source.versions if source.year in f"{work.version} {work.adopted} {work.title}"]
        named = named or [work for work in source.versions if _took_effect_in(work, int(source.year))]
        return current if current in named else named[-1] if named else None
    if source.former:
        return next(iter(reversed(source.versions[: source.versions.index(current)])), None)
    return current


def _took_effect_in(work: Work, year: int) -> bool:
    return work.valid_from.year == year if work.valid_from else bool(work.adopted and work.adopted.year == year - 1)


@dataclass
class Cited:
    citation: Citation
    work: Work
    library: Library

    @cached_property
    def book(self) -> Book:
        return open_book(self.work, self.library)

    @cached_property
    def articles(self) -> list[Article]:
        locators = self.citation.locators
        ends = [following.key if following.ends_range else None for following in locators[1:]]
        found = (self.book.numbered(locator.key, end) for locator, end in zip(locators, (*ends, None), strict=False))
        return list(dict.fromkeys(article for group in found for article in group))

    @property
    def missing(self) -> list[Locator]:
        return [locator for locator in self.citation.locators if not self.book.numbered(locator.key)]

    def recites(self, text: str, other: Citation) -> bool:
        """Whether a later citation is only this article's own cross-reference, repeated with no quotation marks."""
        said, end = self.citation.words, self.citation.span.end
        if (said and said.manner is Manner.QUOTED) or "\n\n" in text[end : other.span.start].strip():
            return False
        around = symbols_of(text[max(end, other.span.start - 2) : other.span.end + 2])
        return any(around in article.skeleton.symbols for article in self.articles)

    def in_other_versions(self) -> list[Cited]:
        others = (work for work in reversed(self.citation.source.versions) if work != self.work)
        return [Cited(self.citation, work, self.library) for work in others]
