"""A Markdown or plain text as the units that can each be true or false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from verification.text.sentences import sentences, trimmed
from verification.text.spans import Span

_FENCE = re.compile(r"\s*(```|~~~)")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_MARKER = re.compile(r"\s*(?:>\s*)*(?P<item>[-*+•·]\s+|\d{1,2}[.)]\s+|\d{1,2}[.、](?=[^\d\s])|\(\d{1,2}\)\s*)?")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_CELL = re.compile(r"(?:\\\||[^|])+")


class Form(StrEnum):
    PROSE = "prose"
    ITEM = "item"
    HEADING = "heading"
    ROW = "row"
    CODE = "code"


@dataclass(frozen=True, slots=True)
class Cell:
    header: str
    span: Span


@dataclass(frozen=True, slots=True)
class Segment:
    span: Span
    form: Form
    lead: str = ""  # The heading, or the line ending in a colon, that this stands under.
    cells: tuple[Cell, ...] = ()


def _cells(text: str, line: Span) -> list[Span]:
    return [trimmed(text, Span(*cell.span())) for cell in _CELL.finditer(text, *trimmed(text, line))]


def segments(text: str) -> Iterator[Segment]:
    lines = [Span(*line.span()) for line in re.finditer(r"[^\n]+", text) if not line[0].isspace()]
    heading = introduction = ""
    headers: list[str] = []
    in_code = False
    for index, line in enumerate(lines):
        content = line.of(text)
        if _FENCE.match(content):
            in_code = not in_code
        elif in_code:
            yield Segment(trimmed(text, line), Form.CODE, introduction or heading)
        elif _TABLE_RULE.match(content):
            continue
        elif "|" in content and index + 1 < len(lines) and _TABLE_RULE.match(lines[index + 1].of(text)):
            headers = [cell.of(text) for cell in _cells(text, line)]
        elif headers and "|" in content:
            cells = tuple(map(Cell, headers, _cells(text, line), strict=False))
            yield Segment(trimmed(text, line), Form.ROW, introduction or heading, cells)
        elif mark := _HEADING.match(text, *line):
            span = trimmed(text, Span(mark.end(), line.end))
            heading, introduction, headers = span.of(text), "", []
            yield Segment(span, Form.HEADING)
        else:
            headers = []
            found = _prose(text, line, introduction, heading)
            yield from found
            if found and content.rstrip().endswith(":"):
                introduction = found[-1].span.of(text)
            elif found and found[0].form is Form.PROSE:
                introduction = ""


def _prose(text: str, line: Span, introduction: str, heading: str) -> list[Segment]:
    marker = _MARKER.match(text, *line)
    assert marker  # Every part of the pattern is optional.
    form, lead = (Form.ITEM, introduction or heading) if marker["item"] else (Form.PROSE, heading)
    return [Segment(span, form, lead) for span in sentences(text, Span(marker.end(), line.end))]
