from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from verification.text.languages import Language
from verification.text.spans import Span


class Relation(StrEnum):
    """How a stated value stands to another, the closest first."""

    EQUAL = "equal"
    CONVERTED = "converted"
    ROUNDED = "rounded"
    WITHIN = "within"  # One is a range, or a whole, that holds the other.
    DIFFERENT = "different"
    INCOMPARABLE = "incomparable"

    @property
    def agrees(self) -> bool:
        return self in (Relation.EQUAL, Relation.CONVERTED, Relation.ROUNDED)


_CLOSENESS = {relation: rank for rank, relation in enumerate(Relation)}


def closest(relations: Iterable[Relation]) -> Relation:
    return min(relations, key=_CLOSENESS.__getitem__, default=Relation.INCOMPARABLE)


class Edit(NamedTuple):
    span: Span
    text: str


@dataclass(slots=True, kw_only=True, eq=False)
class Value(ABC):
    """Nothing changes a value once `read_values` has returned it. It is not frozen because that triples its cost."""

    span: Span
    text: str
    language: Language
    confidence: float = 1.0

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @property
    @abstractmethod
    def normal(self) -> str:
        """One spelling for all the ways to write it."""

    @abstractmethod
    def relation(self, other: Value) -> Relation:
        """`self` is what was stated and `other` what is known, so only `self` may be the rounded one."""

    @abstractmethod
    def restate(self, other: Value) -> Edit | None:
        """The smallest edit that makes this say what `other` says, in this one's style; None if there is none."""

    def written(self, span: Span) -> str:
        return span.shifted(-self.span.start).of(self.text)

    def merged(self, edits: Iterable[Edit]) -> Edit | None:
        """One edit for several inside this value, leaving out those that change nothing."""
        changes = sorted(edit for edit in edits if edit.text != self.written(edit.span))
        if not changes:
            return None
        text, place = "", changes[0].span.start
        for span, piece in changes:
            text += self.written(Span(place, span.start)) + piece
            place = span.end
        return Edit(Span(changes[0].span.start, place), text)
