"""Blocks into sections, each whole, under its own number and the headings above it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from anchors.documents.blocks import BOLD_TYPE, CLOSED, LARGE_TYPE, Block, Place
from anchors.documents.markers import Marker, Scheme, division_rank
from anchors.documents.outline import Outline

_CAPTION = re.compile(r"【([^】]{1,80})】\s*")
_LONGEST_TITLE = 150  # In Latin letters; a Chinese character counts for several.
_LONGEST_UNNUMBERED = 3_000  # Past this, text with no structure is cut between paragraphs, for search.
_DIVISION_LEVELS = 10


@dataclass(slots=True)
class Draft:
    key: str = ""
    label: str = ""
    heading: str = ""
    path: str = ""
    text: str = ""
    places: list[Place] = field(default_factory=list)
    ocr: bool = False
    level: int = 0

    def add(self, block: Block, start: int = 0) -> None:
        if text := block.text[start:]:
            self.text += "\n" if self.text else ""
        shift = len(self.text)
        self.places += [place._replace(offset=shift + max(0, place.offset - start)) for place in block.places]
        self.text += text
        self.ocr |= block.ocr


def split(blocks: Sequence[Block], outline: Outline) -> list[Draft]:
    drafts = [Draft()]
    above: dict[int, str] = {}  # The headings in force, by depth.
    for index, block in enumerate(blocks):
        current = drafts[-1]
        if index in outline.contents:
            continue
        if opening := outline.openings.get(index):
            drafts.append(_numbered(block, opening, above))
        elif _titles(block, current):
            current.heading = block.text
        elif depth := _depth(block, current, outline.scheme):
            above = {level: text for level, text in above.items() if level < depth}
            drafts.append(Draft(heading=block.text.strip("-—* "), path=_path(above), places=block.places[:1]))
            above[depth] = block.text.strip("-—* ")
        else:
            if not current.label and len(current.text) > _LONGEST_UNNUMBERED:
                drafts.append(Draft(heading=current.heading, path=current.path))
            drafts[-1].add(block)
    return [draft for draft in drafts if draft.text or draft.key]


def _path(above: dict[int, str]) -> str:
    return " › ".join(filter(None, above.values()))


def _is_title(text: str) -> bool:
    return len(text.encode()) * (1 if text.isascii() else 2) <= _LONGEST_TITLE and not CLOSED.search(text)


def _numbered(block: Block, opening: Marker, above: dict[int, str]) -> Draft:
    draft = Draft(opening.key, opening.label, path=_path(above), level=block.level)
    start, rest = opening.rest, block.text[opening.rest :]
    if opening.scheme is Scheme.TITLED:
        draft.heading = opening.label.strip("【】")
    elif caption := _CAPTION.match(rest):
        draft.heading, start = caption[1], start + caption.end()
    elif (block.level and not rest.endswith("。")) or _is_title(rest):
        draft.heading, start = rest, len(block.text)
    draft.add(block, start)
    return draft


def _titles(block: Block, current: Draft) -> bool:
    """Whether this is the title on the line below a bare "Article 17"."""
    bare = current.key and not current.heading and not current.text and not block.aside
    return bool(bare and (block.level or _is_title(block.text)) and not division_rank(block.text))


def _depth(block: Block, current: Draft, scheme: Scheme | None) -> int:
    """How deep a heading lies, or 0 for text. Bold words inside a numbered section are part of it."""
    rank = 0 if block.aside else division_rank(block.text)
    if 0 < block.level < LARGE_TYPE:
        inside = current.label and not rank and 0 < current.level < block.level
        return 0 if inside else block.level
    if rank:
        return _DIVISION_LEVELS + rank
    if CLOSED.search(block.text):
        return 0
    if current.label and (block.level == BOLD_TYPE or current.level == LARGE_TYPE or scheme is Scheme.TITLED):
        return 0
    return 2 * _DIVISION_LEVELS + block.level if block.level else 0
