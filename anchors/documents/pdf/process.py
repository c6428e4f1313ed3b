"""The only module that uses PyMuPDF, which is AGPL and not thread-safe. It runs as a process of its own.

read FILE OCR_CACHE      prints a JSON line for the document, then one for each page
draw FILE PAGE BOXES     prints a PNG of the page with the boxes marked
"""

import json
import signal
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf

from anchors.documents.blocks import RAISED
from anchors.documents.pdf.ocr import recognise

MOST_PAGES = 5_000
_SECONDS_A_PAGE = 180
_OCR_PIXELS, _PICTURE_PIXELS = 2_600, 1_400  # Along the page's longer side.
_SMALLEST_PICTURE = 0.06  # Of the page. Smaller ones are logos and seals.
_FEWEST_CHARACTERS = 30
_SUPERSCRIPT, _BOLD = 1, 16


def _allow_a_page() -> None:
    """The signal ends the process. It counts CPU time, so that a busy machine refuses no sound file."""
    signal.setitimer(signal.ITIMER_PROF, _SECONDS_A_PAGE)


def read(path: str, cache: Path) -> Iterator[dict[str, Any]]:
    document = pymupdf.open(path, filetype="pdf")
    if document.needs_pass:
        yield {"refused": "encrypted"}
    elif not document.is_pdf or not len(document) or (document.is_repaired and not _is_complete(path)):
        yield {"refused": "damaged"}
    elif len(document) > MOST_PAGES:
        yield {"refused": "long"}
    else:
        yield {"pages": len(document)}
        for page in document:
            _allow_a_page()
            yield _page(page, cache)


def _is_complete(path: str) -> bool:
    """MuPDF mends a file that was cut short without a word, and its last pages are lost."""
    return b"%%EOF" in Path(path).read_bytes()[-2048:]


def _page(page: Any, cache: Path) -> dict[str, Any]:
    page.remove_rotation()
    lines, area = _unbroken(_lines(page)), abs(page.rect)
    pictures = [
        box for info in page.get_image_info() if abs(box := page.rect & info["bbox"]) > _SMALLEST_PICTURE * area
    ]
    drawings = page.get_cdrawings()
    rules = [drawing["rect"] for drawing in drawings]
    result = {"height": page.rect.height, "width": page.rect.width, "tables": [], "rules": [], "pictures": []}
    if _is_garbled(lines) or (_length(lines) < _FEWEST_CHARACTERS and (pictures or len(drawings) > 100)):
        return {**result, "lines": _recognised(page, page.rect, cache)}
    bare = [box for box in pictures if _length([x for x in lines if box.intersects(x["box"])]) < _FEWEST_CHARACTERS]
    return {
        **result,
        "lines": lines,
        "rules": [box for box in rules if box[2] - box[0] > 0.7 * page.rect.width and box[3] - box[1] < 3],
        "tables": list(_tables(page)) if _has_grid(drawings) else [],
        "pictures": [_recognised(page, box, cache) for box in bare],
    }


def _lines(page: Any) -> Iterator[dict[str, Any]]:
    for block in page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block.get("lines", ()):
            spans = [span for span in line["spans"] if span["text"].strip()]
            if spans and line["dir"][0] > 0.99:  # Slanted and upright words are watermarks and stamps.
                size = max(spans, key=lambda span: len(span["text"]))["size"]
                yield {
                    "text": "".join(_span_text(span, size) for span in line["spans"]),
                    "box": [spans[0]["bbox"][0], line["bbox"][1], spans[-1]["bbox"][2], line["bbox"][3]],
                    "size": size,
                    "bold": all(span["flags"] & _BOLD for span in spans),
                    "ocr": not any(span["alpha"] for span in spans),  # A scanner's unseen text under its picture.
                }


def _unbroken(pieces: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    """Some programs print a page in strips, which cut its lines in the middle of words."""
    lines: list[dict[str, Any]] = []
    for piece in sorted(pieces, key=lambda piece: (round(piece["box"][3]), piece["box"][0])):
        box = lines[-1]["box"] if lines else None
        if box and round(box[3]) == round(piece["box"][3]) and abs(piece["box"][0] - box[2]) < 0.1 * piece["size"]:
            lines[-1]["text"] += piece["text"]
            lines[-1]["bold"] &= piece["bold"]
            box[2] = piece["box"][2]
        else:
            lines.append(piece)
    return lines


def _span_text(span: dict[str, Any], size: float) -> str:
    raised = span["flags"] & _SUPERSCRIPT and span["size"] < 0.8 * size
    return str(span["text"].translate(RAISED) if raised else span["text"])


def _length(lines: list[dict[str, Any]]) -> int:
    return sum(len(line["text"].strip()) for line in lines)


def _is_garbled(lines: list[dict[str, Any]]) -> bool:
    text = "".join(line["text"] for line in lines)
    unmapped = sum(c == "\ufffd" or unicodedata.category(c) in ("Co", "Cc", "Cn") for c in text)
    return unmapped > 0.2 * len(text)


def _has_grid(drawings: list[dict[str, Any]]) -> bool:
    """Looking for tables is slow, so only pages with several upright edges are searched."""
    edges = set()
    for kind, *shape in (item for drawing in drawings for item in drawing["items"]):
        left, top, right, bottom = shape[0] if kind == "re" else (*shape[0], *shape[1]) if kind == "l" else (0,) * 4
        if abs(bottom - top) > 6 and (kind == "re" or abs(right - left) < 2):
            edges |= {round(left / 5), round(right / 5)}
    return len(edges) >= 3


def _tables(page: Any) -> Iterator[dict[str, Any]]:
    for table in page.find_tables(strategy="lines_strict").tables:
        if table.col_count > 1:
            yield {"box": list(table.bbox), "rows": [row.cells for row in table.rows]}


def _recognised(page: Any, box: Any, cache: Path) -> list[dict[str, Any]]:
    zoom = _OCR_PIXELS / max(page.rect.width, page.rect.height)
    picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=box, alpha=False)
    lines = []
    for text, (left, top, right, bottom) in recognise(picture.samples, picture.width, picture.height, cache):
        place = [box.x0 + left / zoom, box.y0 + top / zoom, box.x0 + right / zoom, box.y0 + bottom / zoom]
        lines.append({"text": text, "box": place, "size": place[3] - place[1], "bold": False, "ocr": True})
    return lines


def draw(path: str, number: int, boxes: list[list[float]]) -> bytes:
    page = pymupdf.open(path, filetype="pdf")[number - 1]
    page.remove_rotation()
    for box in boxes:
        page.draw_rect(box, color=None, fill=(1, 0.8, 0), fill_opacity=0.35)
    zoom = _PICTURE_PIXELS / max(page.rect.width, page.rect.height)
    return bytes(page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png"))


def main() -> None:
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # The libraries print advice.
    pymupdf.set_messages(stream=sys.stderr)
    _allow_a_page()
    match sys.argv[1:]:
        case ["read", path, cache]:
            for message in read(path, Path(cache)):
                output.write(json.dumps(message).encode() + b"\n")
                output.flush()
        case ["draw", path, number, boxes]:
            output.write(draw(path, int(number), json.loads(boxes)))
            output.flush()


if __name__ == "__main__":
    main()
