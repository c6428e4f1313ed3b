"""The one reading of a sentence, table row or JSON field, whoever wrote it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from verification.anchoring.anchors import Anchor, value_anchors, within
from verification.parsing.clauses import Clause, clause_at, read_clauses
from verification.parsing.cues import CONCEPTS, Bag, Cue
from verification.parsing.grammar import Force, Mood
from verification.text.languages import Language, detect
from verification.text.segments import Cell, segments
from verification.text.spans import Span
from verification.values import Bound, Quantity, Value, read_values
from verification.values.fields import with_header
from verification.values.vocabulary import vocabulary

_REACH = 6  # Clauses on each side that can bear on a statement. It keeps an endless sentence linear.


@dataclass(eq=False)
class Statement:
    """That the `attribute` of a `subject` has a `value` under a `condition`. With no value, that its clause holds."""

    clause: Clause
    value: Value | None = None
    subject: Anchor | None = None  # A known name in the same sentence. Any other subject is among the cues.
    before: tuple[Clause, ...] = ()  # The nearest first, and last the heading or introduction.
    after: tuple[Clause, ...] = ()

    @property
    def span(self) -> Span:
        return self.value.span if self.value else self.clause.span

    @cached_property
    def attribute(self) -> tuple[Cue, ...]:
        names = [named.span for named in (self.subject, self.value) if named and not isinstance(named, Quantity)]
        if not names:
            return self.clause.cues
        own = [cue for cue in self.clause.words if not any(span.covers(cue.span) for span in names)]
        return (*self.clause.cues[: len(self.clause.cues) - len(self.clause.words)], *own)

    @cached_property
    def condition(self) -> tuple[Clause, ...]:
        """The clauses around it that do not give a value of the same kind, and so may qualify this one."""
        return tuple(clause for clause in (*self.before, *self.after) if not any(map(self.is_like, clause.values)))

    @property
    def bound(self) -> Bound:
        return self.value.bound if isinstance(self.value, Quantity) else Bound.EXACT

    @cached_property
    def polarity(self) -> bool:
        """False for "not 72 hours", and for a negative clause with no value."""
        if self.value is None:
            return self.clause.polarity
        start = min(self.value.span.start, (getattr(self.value, "bound_span", None) or self.value.span).start)
        denial = vocabulary(self.clause.language).before("grammar", "denial")
        return not denial(self.clause.source, start - self.clause.source.endswith("`", 0, start))

    @property
    def force(self) -> Force:
        return self.clause.force[0]

    @property
    def mood(self) -> Mood:
        return self.clause.mood

    @cached_property
    def bag(self) -> Bag:
        """Its attribute, with what its value's unit, rate and bound say by themselves."""
        return Bag(self.attribute, implied_concepts(self.value) if self.value else ())

    def is_like(self, other: Value) -> bool:
        mine = self.value
        if isinstance(mine, Quantity) and isinstance(other, Quantity):
            return mine.dimension == other.dimension or all(not q.dimension or q.unit.is_count for q in (mine, other))
        return mine is not None and mine.kind == other.kind


def implied_concepts(value: Value) -> set[str]:
    if not isinstance(value, Quantity):
        return set(CONCEPTS["implied"].get(value.kind, ()))
    concepts = set(CONCEPTS["implied"].get("money" if value.unit.is_money else value.dimension, ()))
    concepts |= {CONCEPTS["implied_by_rate"][u.symbol] for u in value.per if u.symbol in CONCEPTS["implied_by_rate"]}
    timed = any(unit.dimension == "time" for unit in value.per)
    if timed and (value.unit.is_count or not value.dimension):
        concepts |= {"rate", "throughput", "frequency"}
    if value.recurring:
        concepts.add("frequency")
    if value.high is not None:
        concepts.add("range")
    return concepts | {Bound.AT_MOST: {"max"}, Bound.AT_LEAST: {"min"}}.get(value.bound, set())


def parse_sentence(
    text: str, span: Span, anchors: Sequence[Anchor], language: Language, lead: str = "", cells: Sequence[Cell] = ()
) -> list[Statement]:
    """One statement for each value, and one for each clause with none. `anchors` are those inside `span`."""
    if cells:
        found = [_cell(text, cell, anchors, language) for cell in cells]
    else:
        found = read_clauses(text, span, anchors, language)
    above = (phrase_clause(lead, language),) if lead else ()
    statements = []
    for index, clause in enumerate(found):
        before = tuple(reversed(found[max(0, index - _REACH) : index]))
        if cells and index > _REACH:  # The first cell names the row.
            before += (found[0],)
        after = tuple(found[index + 1 : index + 1 + _REACH])
        for value in clause.values or (None,):
            statements.append(Statement(clause, value, _subject(clause, value, before, after), before + above, after))
    return statements


def parse_statements(text: str, anchors: Sequence[Anchor] | None = None) -> Iterator[Statement]:
    """Every statement of a normalised text: a passage, a section, a reviewer's edit."""
    language = detect(text)
    anchors = value_anchors(read_values(text, language)) if anchors is None else anchors
    for segment in segments(text):
        yield from parse_sentence(
            text, segment.span, within(anchors, segment.span), language, segment.lead, segment.cells
        )


def phrase_clause(phrase: str, language: Language) -> Clause:
    return Clause(phrase, Span(0, len(phrase)), language, tuple(read_values(phrase, language)))


def _cell(text: str, cell: Cell, anchors: Sequence[Anchor], language: Language) -> Clause:
    clause = clause_at(text, cell.span, anchors, language, cell.header)
    clause.values = tuple(with_header(value, cell.header) for value in clause.values)
    return clause


def _subject(clause: Clause, value: Value | None, before: Sequence[Clause], after: Sequence[Clause]) -> Anchor | None:
    if value and clause.is_parallel:
        names = [name for part in (*reversed(before), clause) for name in part.names]
        values = [other for other in clause.values if other.kind == value.kind]
        return names[values.index(value)] if len(names) == len(values) else None
    earlier = [name for name in clause.names if value and name.span.start < value.span.start]
    around = (*(part.names[::-1] for part in before), *(part.names for part in after if not part.values))
    return next((names[0] for names in (earlier[::-1], clause.names, *around) if names), None)
