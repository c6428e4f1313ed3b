"""DOCX, with the numbers that Word adds by itself and keeps out of the text."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import docx
from django.utils.translation import gettext as _
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.table import Table

from anchors.archives import refuse_past_limits
from anchors.documents.blocks import RAISED, Block, joined, table_blocks, tidy
from anchors.problems import Unreadable
from verification.values.numerals import chinese_numeral

_HEADING = re.compile(r"heading (\d)|title")
_PIECES = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def read_word(data: bytes) -> list[Block]:
    try:
        refuse_past_limits(zipfile.ZipFile(io.BytesIO(data)))
        return [block for block in _blocks(docx.Document(io.BytesIO(data))) if block.text]
    except Unreadable:
        raise
    except Exception as error:  # A damaged file fails anywhere in the zip, XML and python-docx layers.
        raise Unreadable(_("this document is damaged, encrypted or not DOCX")) from error


def _blocks(document: Any) -> Iterator[Block]:
    styles = {style.style_id: style for style in document.styles}
    numbering = _Numbering(document)
    for element in document.element.body.xpath(".//*[self::w:p or self::w:tbl][not(ancestor::w:tbl or ancestor::w:p)]"):
        if element.tag == qn("w:tbl"):
            yield from _table(Table(element, document))
            continue
        style = styles.get(element.style)
        name = (style.name or "").lower() if style else ""
        heading = _HEADING.fullmatch(name)
        lines = (numbering.next_label(element, style) + _text(element)).splitlines()
        if heading:
            yield Block(joined(lines), min(int(heading[1] or 1), 6))
        elif not name.startswith("toc"):
            yield from (Block(tidy(line)) for line in lines)


def _text(paragraph: Any) -> str:
    """Tracked insertions count, and tracked deletions do not."""
    pieces = paragraph.xpath(".//w:r[not(ancestor::w:moveFrom or ancestor::w:txbxContent)]/*")
    return "".join(_as_shown(piece) if piece.tag == qn("w:t") else _PIECES.get(piece.tag, "") for piece in pieces)


def _as_shown(piece: Any) -> str:
    text: str = piece.text or ""
    return text.translate(RAISED) if _value(piece.getparent(), "w:rPr/w:vertAlign") == "superscript" else text


def _table(table: Table) -> Iterator[Block]:
    rows = [[[_text(paragraph._p) for paragraph in cell.paragraphs] for cell in row.cells] for row in table.rows]
    if all(len(row) == 1 for row in rows):
        return (Block(tidy(paragraph)) for row in rows for paragraph in row[0])
    return table_blocks([[tidy(" ".join(cell)) for cell in row] for row in rows])


def _value(element: Any, path: str, default: str = "") -> str:
    found = None if element is None else element.find("/".join(map(qn, path.split("/"))))
    return default if found is None else str(found.get(qn("w:val"), default))


class _Numbering:
    def __init__(self, document: Any) -> None:
        parts = [rel.target_part for rel in document.part.rels.values() if rel.reltype == RELATIONSHIP_TYPE.NUMBERING]
        root = parts[0].element if parts else None
        self._lists = {n.get(qn("w:numId")): n for n in ([] if root is None else root.findall(qn("w:num")))}
        self._levels = {
            abstract.get(qn("w:abstractNumId")): abstract.findall(qn("w:lvl"))
            for abstract in ([] if root is None else root.findall(qn("w:abstractNum")))
        }
        self._counts: dict[str, list[int]] = defaultdict(list)

    def next_label(self, paragraph: Any, style: Any) -> str:
        owner = paragraph if _value(paragraph, "w:pPr/w:numPr/w:numId") or style is None else style.element
        name, depth = _value(owner, "w:pPr/w:numPr/w:numId"), int(_value(owner, "w:pPr/w:numPr/w:ilvl", "0"))
        abstract = _value(self._lists.get(name), "w:abstractNumId")
        levels = self._levels.get(abstract, [])
        if depth >= len(levels) or _value(levels[depth], "w:numFmt") in ("bullet", "none"):
            return ""
        # Lists with one definition share their count, unless one says that it starts again.
        restart = _value(self._lists[name], "w:lvlOverride/w:startOverride")
        counts = self._counts[f"list {name}" if restart else abstract]
        if len(counts) > depth:
            counts[depth:] = [counts[depth] + 1]
        while len(counts) <= depth:
            counts.append(int((not counts and restart) or _value(levels[len(counts)], "w:start", "1")))
        label = _value(levels[depth], "w:lvlText")
        for index, count in enumerate(counts):
            label = label.replace(f"%{index + 1}", _numeral(count, _value(levels[index], "w:numFmt")))
        return f"{label} "


def _numeral(count: int, form: str) -> str:
    if form.startswith(("chinese", "japanese", "taiwanese", "ideograph")):
        return chinese_numeral(count)
    if form.endswith("Letter"):
        written = chr(ord("a") + (count - 1) % 26)
    else:
        written = "x" * (count // 10) + _ROMAN[count % 10] if form.endswith("Roman") and count < 40 else str(count)
    return written.upper() if form.startswith("upper") else written
