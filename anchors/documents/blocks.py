"""What every format is read into."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

LARGE_TYPE, BOLD_TYPE = 7, 8  # Heading levels guessed from print, below the six that markup can name.
CLOSED = re.compile(r"[。；：！？.;:!?][”’\"'）)\]]*$")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")  # Or 10⁹ would read as 109.
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef“”]")
_SPACE = re.compile(r"(?:\x1b\[[\d;]*m|[\s\x00-\x1f\u200b\ufeff])+")


class Place(NamedTuple):
    """A printed line: where its text starts, and its box in points."""

    offset: int
    page: int
    left: int
    top: int
    right: int
    bottom: int


@dataclass(slots=True)
class Block:
    """A paragraph, heading or table row."""

    text: str
    level: int = 0  # Of a heading.
    places: list[Place] = field(default_factory=list)
    ocr: bool = False
    aside: bool = False  # A table row or footnote, whose first words are never a section's number.


def tidy(text: str) -> str:
    return _SPACE.sub(" ", text).strip()


def gap_between(before: str, after: str) -> str:
    """What a line break stood for."""
    return "" if not before or _WIDE.match(before[-1]) or _WIDE.match(after[:1]) else " "


def joined(lines: Iterable[str]) -> str:
    text = ""
    for line in filter(None, map(tidy, lines)):
        text += gap_between(text, line) + line
    return text


def row_text(headers: Sequence[str], cells: Sequence[str]) -> str:
    named = zip([*headers, *[""] * len(cells)], cells, strict=False)
    pieces = (f"{header}: {cell}" if header and header != cell else cell for header, cell in named if cell)
    return "; ".join(dict.fromkeys(pieces))


def table_blocks(rows: Sequence[Sequence[str]]) -> Iterator[Block]:
    """Each row under the first row's headers, so that it can be read alone."""
    headers = rows[0] if has_headers(rows) else ()
    for cells in rows[bool(headers) :]:
        if text := row_text(headers, cells):
            yield Block(text, aside=True)


def has_headers(rows: Sequence[Sequence[str]]) -> bool:
    """Two columns may be names beside their values: then the first row holds a value, as the others do."""
    return len(rows) > 1 and len(rows[0]) > 1 and not (len(rows[0]) == 2 and re.search(r"\d", rows[0][1]))
