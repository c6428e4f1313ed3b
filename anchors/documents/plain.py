"""Text files, which may be wrapped at a fixed width or hold a paragraph a line."""

import unicodedata
from collections.abc import Iterator, Sequence

from anchors.documents.blocks import CLOSED, Block, joined, tidy
from anchors.documents.markers import ITEM, Scheme, division_rank, marker

_NARROWEST_WRAP = 40
_FULL_LINE = 0.75


def read_text(text: str) -> list[Block]:
    return [Block(paragraph) for paragraph in unwrapped(text.splitlines())]


def unwrapped(written: Sequence[str]) -> Iterator[str]:
    lines = [tidy(line) for line in written]
    widths = sorted(_width(line) for line in lines if line)
    full = max(_NARROWEST_WRAP, _FULL_LINE * widths[len(widths) * 9 // 10]) if widths else 0
    paragraph: list[str] = []
    for line in lines:
        if paragraph and not (line and _runs_on(paragraph[-1], line, full)):
            yield joined(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)
    if paragraph:
        yield joined(paragraph)


def _runs_on(before: str, line: str, full: float) -> bool:
    opening = marker(line)
    if (opening and opening.scheme is not Scheme.DECIMAL) or division_rank(line):
        return False
    if CLOSED.search(before):
        return before.isascii() and _width(before) >= full and not opening and not ITEM.match(line)
    return line[0].islower() or before.endswith((",", "，", "、")) or _width(before) >= full


def _width(line: str) -> int:
    return len(line) + sum(unicodedata.east_asian_width(character) in "WF" for character in line[:200])
