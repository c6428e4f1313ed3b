"""Starts the PDF process, and turns what it prints into blocks."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from anchors.documents.blocks import LARGE_TYPE, Block
from anchors.documents.pdf.lines import Line, Page
from anchors.documents.pdf.margins import drop_running_heads, take_footnotes
from anchors.documents.pdf.order import reading_order
from anchors.documents.pdf.paragraphs import paragraphs
from anchors.documents.pdf.tables import TableReader, picture_lines
from anchors.problems import Unreadable

_COMMAND = (sys.executable, "-P", "-m", "anchors.documents.pdf.process")
_SECONDS_TO_DRAW = 20


@contextmanager
def _on_disk(data: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "document.pdf"
        path.write_bytes(data)
        yield path


def read_pdf(data: bytes, ocr_cache: Path, progress: Callable[[float], None]) -> list[Block]:
    tables = TableReader()
    pages = [_page(page, number, tables) for number, page in enumerate(_extract(data, ocr_cache, progress), 1)]
    drop_running_heads(pages)
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size * 2) / 2] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    notes = [line for page in pages for line in reading_order(take_footnotes(page, body_size))]
    gutters: set[float] = set()
    flow = [line for page in pages for line in reading_order(page.lines, gutters) if line.text]
    footnotes = [Block(note.text, 0, note.places, aside=True) for note in paragraphs(notes, body_size)]
    return [*paragraphs(flow, body_size), *([Block("*", LARGE_TYPE - 1), *footnotes] if footnotes else [])]


def _extract(data: bytes, ocr_cache: Path, progress: Callable[[float], None]) -> Iterator[dict[str, Any]]:
    with _on_disk(data) as path:
        command = [*_COMMAND, "read", str(path), str(ocr_cache)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            opening, done = json.loads(process.stdout.readline() or '{"refused": "damaged"}'), 0
            if "refused" in opening:
                raise Unreadable(_refusal(opening["refused"]))
            for done, message in enumerate(process.stdout, 1):
                progress(done / opening["pages"])
                yield json.loads(message)
    if done < opening["pages"]:
        raise Unreadable(_("page %(page)d is damaged, or took too long to read") % {"page": done + 1})


def _refusal(cause: str) -> str:
    return {
        "damaged": _("this PDF is damaged"),
        "encrypted": _("this PDF is encrypted; save a copy with no password"),
        "long": _("it has more than the limit of 5,000 pages"),
    }[cause]


def _page(page: dict[str, Any], number: int, tables: TableReader) -> Page:
    lines = [line for found in page["lines"] if (line := Line.from_json(found, number)).text]
    for table in page["tables"]:
        lines = tables.with_rows(lines, table)
    for picture in page["pictures"]:
        lines += picture_lines([Line.from_json(line, number) for line in picture])
    # A rule across the page ends the columns above it, as a line of text would.
    rules = [Line("", number, left, top - 1, right, bottom + 1) for left, top, right, bottom in page["rules"]]
    return Page(page["height"], lines + rules)


def draw_page(data: bytes, number: int, boxes: Sequence[Sequence[int]]) -> bytes:
    """A PNG of the page, with the boxes marked."""
    with _on_disk(data) as path:
        command = [*_COMMAND, "draw", str(path), str(number), json.dumps(boxes)]
        return subprocess.run(command, capture_output=True, check=True, timeout=_SECONDS_TO_DRAW).stdout
