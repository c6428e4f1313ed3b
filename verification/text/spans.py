from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol


class Span(NamedTuple):
    """A half-open range of code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, offset: int) -> Span:
        return Span(self.start + offset, self.end + offset)


def edited(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """The text with each span replaced. The spans must not overlap."""
    for span, new in sorted(edits, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


def touched(ordered: Sequence[Span], span: Span) -> range:
    """Which of these spans, in text order and apart from each other, overlap one."""
    first = bisect_right(ordered, span.start, key=lambda other: other.end)
    return range(first, bisect_left(ordered, span.end, key=lambda other: other.start))


def touching(ordered: Sequence[Span], spans: Iterable[Span]) -> set[Span]:
    return {ordered[index] for span in spans for index in touched(ordered, span)}


class Placed(Protocol):
    @property
    def span(self) -> Span: ...


def without_overlaps[P: Placed](best_first: Iterable[P]) -> list[P]:
    """Each that overlaps no better one, in text order."""
    taken: set[int] = set()
    kept = []
    for item in best_first:
        if taken.isdisjoint(places := range(*item.span)):
            taken.update(places)
            kept.append(item)
    return sorted(kept, key=lambda item: item.span)
