"""The rigid elements of a text: what an answer must get exactly right."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from verification.knowledge.base import Knowledge
from verification.knowledge.dictionary import Match
from verification.knowledge.records import Term
from verification.text.spans import Span, without_overlaps
from verification.values import Quantity, Value


@dataclass(frozen=True, slots=True)
class Anchor:
    span: Span  # In the normalised text.
    type: str  # A term's type, or a value's kind.
    normal: str  # A term's own name whichever alias was used, or a value in its plain form.
    confidence: float
    value: Value | None = None
    term: Term | None = None


def find_anchors(text: str, values: Iterable[Value], knowledge: Knowledge, day: date) -> list[Anchor]:
    """Terms and values in text order. The longer wins, so the 3 in a product's name is no quantity."""
    terms, measures = find_terms(text, knowledge, day), value_anchors(values)
    if not terms:
        return measures
    # A name may stand inside a rate, as in "6 Velmorin tablets a day", so there only the figure competes.
    cores = [_Core(_figure(anchor), anchor) for anchor in (*terms, *measures)]
    return [core.anchor for core in without_overlaps(sorted(cores, key=lambda core: core.span.start - core.span.end))]


class _Core(NamedTuple):
    span: Span
    anchor: Anchor


def _figure(anchor: Anchor) -> Span:
    value = anchor.value
    return Span(value.span.start, value.number_span.end) if isinstance(value, Quantity) and value.per else anchor.span


def value_anchors(values: Iterable[Value]) -> list[Anchor]:
    return [Anchor(value.span, value.kind, value.normal, value.confidence, value) for value in values]


def within(anchors: Sequence[Anchor], span: Span) -> Sequence[Anchor]:
    """Of anchors in text order, those that start inside a span."""
    first, last = (bisect_left(anchors, place, key=lambda anchor: anchor.span.start) for place in span)
    return anchors[first:last]


def find_terms(text: str, knowledge: Knowledge, day: date) -> list[Anchor]:
    """Dictionary terms, and the subjects of facts."""
    matches = [*knowledge.dictionary.find(text, day), *knowledge.facts.subjects.find(text)]
    matches.sort(key=lambda match: match.span.start - match.span.end)
    return [_term_anchor(match, text) for match in without_overlaps(matches)]


def _term_anchor(match: Match, text: str) -> Anchor:
    normal = match.span.of(text) if match.by_pattern else match.term.term
    return Anchor(match.span, match.term.type or "term", normal, match.confidence, term=match.term)
