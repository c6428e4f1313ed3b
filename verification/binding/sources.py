"""The context's lines as statements. A line is parsed only when a claim needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from verification.anchoring.anchors import value_anchors
from verification.binding.profiles import Profile, keys_of, profile_of
from verification.evidence.passages import Line, Passage
from verification.grounding.alignment import Placed
from verification.parsing.cues import cues_of
from verification.parsing.statements import Statement, parse_sentence
from verification.text.languages import Language, detect
from verification.text.segments import Cell
from verification.text.spans import Span
from verification.values import Value, read_values
from verification.values.fields import with_header

_TITLE, _LINE_BEFORE = 0.4, 0.25


@dataclass(eq=False)
class SourceLine:
    passage: Passage
    line: Line
    language: Language
    previous: "SourceLine | None"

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
        return read_values(self.line.text, self.language)

    @cached_property
    def values(self) -> list[Value]:
        """With the units that their headers give them."""
        headers = ((v, next((c.header for c in self.cells if c.span.covers(v.span)), "")) for v in self.plain_values)
        return [with_header(value, header) if header else value for value, header in headers]

    @cached_property
    def statements(self) -> list["Source"]:
        text, anchors = self.line.text, value_anchors(self.plain_values)
        found = parse_sentence(text, Span(0, len(text)), anchors, self.language, self.line.lead, self.cells)
        return [Source(self, statement) for statement in found]

    @cached_property
    def inherited(self) -> Profile:
        before = () if self.line.fields or not self.previous else cues_of(self.previous.line.text, self.language)
        return keys_of(before, _LINE_BEFORE) | keys_of(cues_of(self.passage.title, self.language), _TITLE)


@dataclass(eq=False)
class Source:
    """A statement of the context, and where it stands."""

    place: SourceLine
    statement: Statement

    @cached_property
    def profile(self) -> Profile:
        return self.place.inherited | profile_of(self.statement)


def source_lines(lines: Sequence[Placed]) -> list[SourceLine]:
    """In the same order, so that an alignment's line numbers serve."""
    found: list[SourceLine] = []
    for placed in lines:
        previous = found[-1] if found and found[-1].passage is placed.passage else None
        language = previous.language if previous else detect(" ".join(line.text for line in placed.passage.lines[:12]))
        found.append(SourceLine(placed.passage, placed.line, language, previous))
    return found
