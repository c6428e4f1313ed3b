from collections.abc import Iterator
from typing import Any

from lxml import html

from anchors.documents.blocks import RAISED, Block, joined, table_blocks, tidy

_UNSEEN = ("head", "script", "style", "template", "noscript", "nav", "footer", "button", "select", "svg", "del")
_INLINE = frozenset(("a", "abbr", "b", "cite", "code", "em", "font", "i", "ins", "kbd", "label", "mark")) | frozenset(
    ("q", "s", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr", "img")
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_WIDEST_SPAN = 100
_LONGEST_CELL = 1_000  # A table with more in a cell lays out the page.
_BREAK = None


def read_html(text: str) -> list[Block]:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = html.fromstring(f"<html>{text}".encode(), parser=parser)
    for element in list(root.iter(*_UNSEEN)):
        element.drop_tree()
    for element in root.xpath(".//sup/descendant-or-self::*[text()]"):
        element.text = element.text and element.text.translate(RAISED)
    return list(_blocks(root))


def _blocks(root: Any) -> Iterator[Block]:
    words: list[str] = []
    for piece in (*_pieces(root), _BREAK):
        if isinstance(piece, str):
            words.append(piece)
            continue
        if text := joined("".join(words).splitlines()):
            yield Block(text)
        words = []
        if piece:
            yield piece


def _pieces(element: Any) -> Iterator[str | Block | None]:
    """Running text, finished blocks, and the breaks between paragraphs."""
    if element.tag in _LEVELS:
        if text := _text(element):
            yield Block(text, _LEVELS[element.tag])
    elif element.tag == "table" and (rows := _rows(element)):
        yield from table_blocks(rows)
    else:
        breaks = [] if element.tag in _INLINE or _opens_item(element) else [_BREAK]
        yield from breaks
        yield _number(element) + (element.text or "")
        for child in element:
            yield from _pieces(child)
            yield child.tail or ""
        yield from [] if element.tag in _INLINE else [_BREAK]


def _opens_item(element: Any) -> bool:
    return bool(element.tag == "p" and element.getparent().tag == "li" and element.getprevious() is None)


def _number(element: Any) -> str:
    parent = element.getparent()
    if element.tag != "li" or parent.tag != "ol":
        return ""
    return f"{_count(parent, 'start', 10**6) + parent.index(element)}. "


def _count(element: Any, attribute: str, most: int) -> int:
    written = element.get(attribute, "")[:6]
    return min(int(written), most) if written.isdecimal() else 1


def _text(element: Any) -> str:
    return tidy(" ".join(element.itertext()) if element.find(".//br") is not None else element.text_content())


def _rows(table: Any) -> list[list[str]]:
    """A cell that spans rows or columns stands in each."""
    lines = table.xpath("./tr | ./*/tr")
    grid: list[dict[int, str]] = [{} for _ in lines]
    for index, line in enumerate(lines):
        column = 0
        for cell in line.xpath("./td | ./th"):
            while column in grid[index]:
                column += 1
            columns = range(column, column + _count(cell, "colspan", _WIDEST_SPAN))
            for row in grid[index : index + _count(cell, "rowspan", _WIDEST_SPAN)]:
                row.update(dict.fromkeys(columns, _text(cell)))
    rows = [[row.get(column, "") for column in range(max(row) + 1)] for row in grid if row]
    is_layout = table.find(".//table") is not None or any(len(cell) > _LONGEST_CELL for row in rows for cell in row)
    return [] if is_layout or all(len(row) == 1 for row in rows) else rows
