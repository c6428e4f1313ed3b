"""Printed lines back into paragraphs, across columns and pages."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from anchors.documents.blocks import BOLD_TYPE, CLOSED, LARGE_TYPE, Block, Place, gap_between
from anchors.documents.markers import ITEM, Scheme, division_rank, marker
from anchors.documents.pdf.lines import Line

_NEIGHBOURS = 25
_LONGEST_HEADING = 200
_FIRST_WORD = re.compile(r"[!-~]*")
_SOFT_HYPHEN = "\xad"


def paragraphs(lines: Sequence[Line], body_size: float) -> Iterator[Block]:
    steps = [
        (b.middle - a.middle) / a.size for a, b in pairwise(lines) if a.size and 0 < b.middle - a.middle < 3 * a.size
    ]
    pitch = sorted(steps)[len(steps) // 3] if steps else 1.5
    vocabulary = {word.lower() for line in lines for word in re.findall(r"[A-Za-z]+", line.text)}
    bold_stands_out = sum(line.bold for line in lines) < len(lines) / 2
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or _breaks(lines, index, pitch):
            block = _block(lines[start:index], vocabulary)
            block.level = _level(lines[start], block.text, body_size, bold_stands_out)
            yield block
            start = index


def _breaks(lines: Sequence[Line], index: int, pitch: float) -> bool:
    before, line = lines[index - 1], lines[index]
    if before.aside or line.aside or (not line.ocr and abs(line.size - before.size) > 0.15 * line.size):
        return True
    closed, opening = bool(CLOSED.search(before.text)), marker(line.text)
    if _opens_section(line) and (closed or not line.text[0].isascii()) and not _refers(before, line):
        return True
    if (opening or ITEM.match(line.text)) and (closed or re.search(r"[;,] (?:and|or)$", before.text)):
        return True
    below = before.page == line.page and line.middle > before.middle
    if below and line.middle - before.middle > 1.4 * pitch * median((before.size, line.size)):
        return True
    if before.bold != line.bold and not line.text[0].islower():
        return True
    if closed and below and 1.5 < (line.left - before.left) / line.size < 4.5 and not before.text[-1].isascii():
        return True
    return _ends_short(lines, index, closed)


def _opens_section(line: Line) -> bool:
    opening = marker(line.text)
    return bool(division_rank(line.text) or (opening and opening.scheme is not Scheme.DECIMAL))


def _refers(before: Line, line: Line) -> bool:
    """As in 详见 / 【注意事项】)."""
    return before.text.endswith(("见", "】和", "】、")) and not before.text.endswith("少见") and line.text[0] == "【"


def _ends_short(lines: Sequence[Line], index: int, closed: bool) -> bool:
    """The next word would have fitted on the line, so its writer ended it."""
    before, line = lines[index - 1], lines[index]
    if line.text[0].islower() and not closed:
        return False
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
    edges = sorted(other.right for other in near if not other.aside and other.shares_column(before))
    edge = edges[len(edges) * 17 // 20] if edges else before.right
    word = _FIRST_WORD.match(line.text)
    needed = max(0.6 * len(word[0] if word else ""), 1) + (1 if closed else 2.5)
    return edge - before.right > needed * before.size


def _block(lines: Sequence[Line], vocabulary: set[str]) -> Block:
    block = Block("", ocr=any(line.ocr for line in lines), aside=lines[0].aside)
    for line in lines:
        block.text = _ready_for(block.text, line.text, vocabulary)
        box = (round(line.left), round(line.top), round(line.right), round(line.bottom))
        block.places.append(Place(len(block.text), line.page, *box))
        block.text += re.sub(f"{_SOFT_HYPHEN}(?!$)", "", line.text)
    block.text = block.text.removesuffix(_SOFT_HYPHEN)
    return block


def _ready_for(text: str, line: str, vocabulary: set[str]) -> str:
    """A hyphen at a line's end goes if the document has the word whole elsewhere."""
    if text.endswith(_SOFT_HYPHEN):
        return text[:-1]
    if head := re.search(r"([A-Za-z]*)(?<=\w)-$", text[-30:]):
        tail = re.match(r"[a-z]+", line)
        return text[:-1] if tail and head[1] and (head[1] + tail[0]).lower() in vocabulary else text
    return text + gap_between(text, line)


def _level(first: Line, text: str, body_size: float, bold_stands_out: bool) -> int:
    if first.aside or len(text) > _LONGEST_HEADING or text.endswith(("。", "；")):
        return 0
    if first.size > (1.5 if first.ocr else 1.15) * body_size:
        return LARGE_TYPE
    return BOLD_TYPE if first.bold and bold_stands_out else 0
