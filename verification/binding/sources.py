"""The context's lines as statements. A line is parsed only when a claim needs it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verification.anchoring.anchors import value_anchors
from verification.binding.profiles import Profile, keys_of, profile_of, sentence_profile
from verification.binding.stance import Stance, stance_of
from verification.binding.traits import Role
from verification.evidence.passages import Line, Passage
from verification.grounding.alignment import Placed
from verification.parsing.cues import cues_of, telling_stems
from verification.parsing.grammar import marks
from verification.parsing.statements import Statement, parse_sentence
from verification.text.languages import Language, detect
from verification.text.segments import Cell
from verification.text.spans import Span
from verification.values import Code, Quantity, Value, read_values
from verification.values.fields import with_header
from verification.values.numerals import parse_number
from verification.values.units import BARE

_TITLE, _LINE_BEFORE = 0.4, 0.25
_CLAUSE_NUMBER = re.compile(
    r"(?:^|(?<=[一-鿿:] )|(?<=[:；]))[0-9]{1,2}(?:(?:\.[0-9]{1,2})+(?= [A-Z一-鿿])|(?=[.)、](?: ?[A-Z一-鿿]|$)))"
)
_CHINESE_ITEM = re.compile("[一二三四五六七八九](?=、[^一二三四五六七八九十])")
_JOINED = re.compile(" (?:to|and|or) |[至到或和、]")
_ENDS_THERE = re.compile(r"$|[,.;，。；)]| (?:for|on|in|if|with|at|and|or)\b")
_STANDS_ALONE = 120  # A line this long names its own subject.
_LONGEST_PROVISION = 8  # Lines.


@dataclass(eq=False)
class SourceLine:
    index: int
    passage: Passage
    line: Line
    language: Language
    previous: SourceLine | None
    following: SourceLine | None = None

    @cached_property
    def switch(self) -> frozenset[str]:
        """For a JSON field that is true or false, the words of its own key, unless one of them is a denial."""
        if len(self.line.fields) != 1 or self.line.fields[0][1] not in ("yes", "no"):
            return frozenset()
        key = self.line.fields[0][0].removeprefix(self.line.parent)
        denies = marks(self.language, "negation").search(key)
        return frozenset() if denies else telling_stems(cues_of(key, self.language))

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
        for index, value in enumerate(found):
            if isinstance(value, Quantity) and value.unit is BARE and not self.line.fields:
                found[index] = self._as_clause_number(value) or self._with_shared_unit(value, found, index)
        if item := _CHINESE_ITEM.match(self.line.text):
            span, parts = Span(*item.span()), (str(parse_number(item[0])),)
            found.insert(
                0, Code(span=span, text=item[0], language=self.language, label="article", parts=parts, body=span)
            )
        return found

    def _as_clause_number(self, value: Quantity) -> Code | None:
        number = _CLAUSE_NUMBER.match(self.line.text, value.span.start)
        if not number or number[0] != value.text or (value.span.start and "." not in value.text):
            return None
        parts = tuple(value.text.split("."))
        return Code(
            span=value.span, text=value.text, language=self.language, label="section", parts=parts, body=value.span
        )

    def _with_shared_unit(self, value: Quantity, found: Sequence[Value], index: int) -> Quantity:
        """The 120 in "from 120 to 60 minutes", and the 15 in "within 5 years, and home loans within 15"."""
        text, following = self.line.text, found[index + 1 : index + 2]
        if following and _JOINED.fullmatch(text, value.span.end, following[0].span.start):
            lenders = following
        else:
            lenders = found[:index][-1:] if _ENDS_THERE.match(text, value.span.end) else []
        for lender in lenders:
            if isinstance(lender, Quantity) and not lender.unit.is_money and lender.dimension != "ratio":
                return replace(value, unit=lender.unit, other_units=(BARE,) if lender.dimension else ())
        return value

    @cached_property
    def stance(self) -> Stance:
        return stance_of(self.line.text, self.language)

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

    @cached_property
    def role(self) -> Role:
        return Role(self.statement, self.profile)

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
        found.append(SourceLine(len(found), placed.passage, placed.line, language, previous))
        if previous:
            previous.following = found[-1]
    return found
