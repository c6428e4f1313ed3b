"""Running heads, page numbers and footnotes: what is printed on a page but is not part of the text's flow."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from anchors.documents.markers import Scheme, marker
from anchors.documents.pdf.lines import Line, Page

_MARGIN = 0.15  # Of the page's height, at its top and its bottom.
_PAGE_NUMBER = re.compile(
    r"(?i)[-—–·\s]*(?:page|第)?\s*(?:\d{1,4}|[ivx]{1,5})\s*页?\s*(?:(?:/|of|[,，]?\s*共)\s*\d+\s*页?)?[-—–·\s]*"
)
_FOOTNOTE = re.compile(r"\(? ?[\d⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3} ?\)? ?[^\d.]|[*†①-⑳]|\[\d+\]")


def drop_running_heads(pages: Sequence[Page]) -> None:
    """A height at which most lines recur, but for their digits, is a margin."""
    bands: dict[int, list[Line]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            if not _MARGIN < line.middle / page.height < 1 - _MARGIN and not line.aside:
                bands[round(line.middle / 4)].append(line)
    dropped = set()
    for band, lines in bands.items():
        near = [line for other in (band - 1, band, band + 1) for line in bands.get(other, ())]
        counts = Counter(shape for shape, _ in {(_shape(line), line.page) for line in near})
        if sum(counts[_shape(line)] > 1 for line in near) > 0.6 * len(near):
            dropped |= {id(line) for line in lines if counts[_shape(line)] > 1 and _may_be_head(line.text)}
    for page in pages:
        kept = [line for line in page.lines if id(line) not in dropped]
        ends = (min(kept, key=lambda line: line.top), max(kept, key=lambda line: line.bottom)) if kept else ()
        numbers = [end for end in ends if _PAGE_NUMBER.fullmatch(end.text) and _stands_alone(end, kept)]
        page.lines = [line for line in kept if line not in numbers]


def _shape(line: Line) -> str:
    return re.sub(r"\d+|\s", "", line.text)


def _may_be_head(text: str) -> bool:
    opening = marker(text)
    return not text.endswith(("。", "；")) and not (opening and opening.scheme in (Scheme.ARTICLE, Scheme.SECTION))


def _stands_alone(line: Line, lines: Sequence[Line]) -> bool:
    return not any(other is not line and other.top < line.middle < other.bottom for other in lines)


def take_footnotes(page: Page, body_size: float) -> list[Line]:
    """Small print at the foot of the page, from the first line that opens like a note."""
    body = [line.bottom for line in page.lines if line.ocr or line.aside or line.size > 0.93 * body_size]
    foot = [line for line in page.lines if body and line.middle > max(*body, page.height / 2)]
    top = min((line.top for line in foot if _FOOTNOTE.match(line.text)), default=page.height)
    page.lines = [line for line in page.lines if line.middle < top]
    return [line for line in foot if line.middle >= top]
