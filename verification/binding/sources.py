"""The context's lines as statements. A line is parsed only when a claim needs it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from verification.anchoring.anchors import value_anchors
from verification.binding.profiles import Profile, keys_of, profile_of, sentence_profile
from verification.evidence.passages import Line, Passage
from verification.grounding.alignment import Placed
from verification.parsing.cues import cues_of
from verification.parsing.statements import Statement, parse_sentence
from verification.text.languages import Language, detect
from verification.text.segments import Cell
from verification.text.spans import Span
from verification.values import Code, Value, read_values
from verification.values.fields import with_header

_TITLE, _LINE_BEFORE = 0.4, 0.25
_CLAUSE_NUMBER = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2})+(?= [A-Z一-鿿])")
_STANDS_ALONE = 120  # A line this long names its own subject.
_LONGEST_PROVISION = 8  # Lines.


@dataclass(eq=False)
class SourceLine:
    passage: Passage
    line: Line
    language: Language
    previous: SourceLine | None
    following: SourceLine | None = None

    @cached_property
    def cells(self) -> list[Cell]:
        cells, place = [], 0
        for header, cell in self.line.fields:
            start = place + len(f"{header}: ")
            cells.append(Cell(header, Span(start, start + len(cell))))
            place = start + len(f"{cell}; ")
        return cells

    @cached_property
    def plain_values(self) -> list[Value]:
        found = read_values(self.line.text, self.language)
        if found and (number := _CLAUSE_NUMBER.match(self.line.text)) and found[0].text == number[0]:
            span, parts = found[0].span, tuple(number[0].split("."))
            found[0] = Code(span=span, text=number[0], language=self.language, label="section", parts=parts, body=span)
        return found

    @cached_property
    def values(self) -> list[Value]:
        """With the units that their headers give them."""
        headers = ((v, next((c.header for c in self.cells if c.span.covers(v.span)), "")) for v in self.plain_values)
        return [with_header(value, header) if header else value for value, header in headers]

    @cached_property
    def statements(self) -> list[Source]:
        text, anchors = self.line.text, value_anchors(self.plain_values)
        found = parse_sentence(text, Span(0, len(text)), anchors, self.language, self.line.lead, self.cells)
        return [Source(self, statement) for statement in found]

    @cached_property
    def inherited(self) -> Profile:
        previous = None if self.line.fields or len(self.line.text) > _STANDS_ALONE else self.previous
        before = cues_of(previous.line.text, self.language) if previous else ()
        return keys_of(before, _LINE_BEFORE) | keys_of(cues_of(self.passage.title, self.language), _TITLE)


@dataclass(eq=False)
class Source:
    """A statement of the context, and where it stands."""

    place: SourceLine
    statement: Statement

    @cached_property
    def profile(self) -> Profile:
        profile = self.place.inherited | profile_of(self.statement)
        if self.statement.value and self.statement.value.kind == "locator":
            for line in self._provision():
                profile |= sentence_profile(line.statements[0].statement) if line.statements else {}
        return profile

    def _provision(self) -> Iterator[SourceLine]:
        """A clause's number names all the lines down to the next number."""
        line = self.place.following
        for _ in range(_LONGEST_PROVISION):
            if line is None or any(value.kind == "locator" for value in line.values):
                return
            yield line
            line = line.following


def source_lines(lines: Sequence[Placed]) -> list[SourceLine]:
    """In the same order, so that an alignment's line numbers serve."""
    found: list[SourceLine] = []
    for placed in lines:
        previous = found[-1] if found and found[-1].passage is placed.passage else None
        language = previous.language if previous else detect(" ".join(line.text for line in placed.passage.lines[:12]))
        found.append(SourceLine(placed.passage, placed.line, language, previous))
        if previous:
            previous.following = found[-1]
    return found
