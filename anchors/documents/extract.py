"""From a file to its sections and what it says of itself. Nothing here touches the database."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from django.utils.translation import gettext as _

from anchors.decoding import decode
from anchors.documents.blocks import Block
from anchors.documents.dates import Dates, dates_of
from anchors.documents.markers import Scheme, marker
from anchors.documents.outline import Outline, outline
from anchors.documents.sections import Draft, split
from anchors.documents.titles import names_of, stem_of
from anchors.problems import Unreadable

SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".html", ".htm", ".txt")
_EXCERPT = re.compile(
    r"节选|节录|摘录|摘要|[编卷册章]$|总则$|(?i:excerpts?|extracts?|selected|\b(?:part|chapter|book) \w+$)"
)
_OWN_ARTICLE = re.compile(r"本(?:法|条例|办法|规定)(第[零一二三四五六七八九十百千\d]+条)")


@dataclass(frozen=True, slots=True)
class Extract:
    title: str
    aliases: list[str]
    dates: Dates
    sections: list[Draft]
    first: int  # Of the top-level numbers; 0 where there are none.
    last: int
    gapless: bool
    excerpt: bool  # It shows signs of being only a part of its work.


def extract(name: str, data: bytes, ocr_cache: Path, progress: Callable[[float], None]) -> Extract:
    blocks = _read(PurePosixPath(name).suffix.lower(), data, ocr_cache, progress)
    found = outline(blocks)
    drafts = split(blocks, found)
    if not drafts:
        raise Unreadable(_("it holds no text"))
    title, aliases = names_of(blocks, name)
    dates = dates_of(blocks[: min(found.openings, default=None)], drafts, name)
    numbers = {opening.number[0] for opening in found.openings.values() if opening.number}
    first, last = min(numbers, default=0), max(numbers, default=0)
    if found.scheme is Scheme.SIGN and len(found.listed) > len(found.openings) / 2:
        first = 1  # A code's parts may start anywhere; its table of contents shows what belongs to it.
    excerpt = not dates.closes and _is_excerpt([stem_of(name), title], drafts, last)
    return Extract(title, aliases, dates, drafts, first, last, _is_gapless(found, numbers), excerpt)


def _read(suffix: str, data: bytes, ocr_cache: Path, progress: Callable[[float], None]) -> list[Block]:
    from anchors.documents import html, markdown, plain, word
    from anchors.documents.pdf.reader import read_pdf

    if suffix == ".pdf":
        return read_pdf(data, ocr_cache, progress)
    if suffix == ".docx":
        return word.read_word(data)
    if "\0" in (text := decode(data)):
        raise Unreadable(_("this is not a text file"))
    readers = {".txt": plain.read_text, ".html": html.read_html, ".htm": html.read_html}
    return readers.get(suffix, markdown.read_markdown)(text)


def _is_gapless(found: Outline, numbers: set[int]) -> bool:
    """Numbers such as 164.502 skip by design, so only a table of contents can show that none is missing."""
    keys = {opening.key for opening in found.openings.values()}
    if not numbers or found.scheme is Scheme.POINT or not found.listed <= keys:
        return False
    if any("." in key for key in keys) and len(found.listed) > len(keys) / 2:
        return True
    return len(numbers) == max(numbers) - min(numbers) + 1 and (found.scheme is not Scheme.SIGN or len(numbers) > 1)


def _is_excerpt(names: Sequence[str], drafts: Sequence[Draft], last: int) -> bool:
    references = (marker(label) for draft in drafts for label in _OWN_ARTICLE.findall(draft.text))
    return any(map(_EXCERPT.search, names)) or any(found and found.number[0] > last for found in references)
