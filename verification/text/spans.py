from collections.abc import Iterable
from typing import NamedTuple, Protocol, TypeVar


class Span(NamedTuple):
    """A half-open range of code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)


class Placed(Protocol):
    @property
    def span(self) -> Span: ...


P = TypeVar("P", bound=Placed)


def without_overlaps(best_first: Iterable[P]) -> list[P]:
    """Each that overlaps no better one, in text order."""
    taken: set[int] = set()
    kept = []
    for item in best_first:
        if taken.isdisjoint(places := range(*item.span)):
            taken.update(places)
            kept.append(item)
    return sorted(kept, key=lambda item: item.span)
