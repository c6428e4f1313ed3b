"""Tables as one line a row, each cell under its header."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from anchors.documents.blocks import has_headers, joined, row_text
from anchors.documents.pdf.lines import Line
from anchors.documents.pdf.order import reading_order, rows_of

Box = list[float]
_LONGEST_CELL = 1_000  # A grid with more in a cell only frames the page.


@dataclass
class TableReader:
    """Remembers the last table, whose headers still hold where it runs on at the top of the next page."""

    edges: tuple[int, ...] = ()
    headers: Sequence[str] = ()
    page: int = 0

    def with_rows(self, lines: list[Line], table: dict[str, Any]) -> list[Line]:
        """The page's lines, with the table's rows in place of its scattered words."""
        inside = [line for line in lines if line.lies_in(table["box"])]
        boxes = [_with_spans(row, table["rows"]) for row in table["rows"]]
        rows = [[_text_in(box, inside) for box in row] for row in boxes]
        if not inside or any(len(cell) > _LONGEST_CELL for row in rows for cell in row):
            return lines
        left, top, right, _ = table["box"]
        edges, page = tuple(round(box[0] / 5) for box in boxes[0] if box), inside[0].page
        if not ((edges, page) == (self.edges, self.page + 1) and all(line.middle > top for line in lines)):
            self.headers = rows[0] if has_headers(rows) else ()
        self.edges, self.page = edges, page
        found = [
            replace(inside[0], text=row_text(self.headers, row), left=left, right=right, aside=True, **_height(cells))
            for row, cells in zip(rows, table["rows"], strict=True)
            if any(row) and row != self.headers and any(cells)
        ]
        return [line for line in lines if not line.lies_in(table["box"])] + found


def _height(cells: Sequence[Box | None]) -> dict[str, Any]:
    return {"top": max(box[1] for box in cells if box), "bottom": min(box[3] for box in cells if box)}


def _with_spans(row: Sequence[Box | None], rows: Sequence[Sequence[Box | None]]) -> list[Box | None]:
    """A cell that spans rows stands in each of them."""
    top = max((box[1] for box in row if box), default=0)
    return [
        box or next((above for other in rows if (above := other[column]) and above[1] <= top < above[3] - 1), None)
        for column, box in enumerate(row)
    ]


def _text_in(box: Box | None, lines: Sequence[Line]) -> str:
    """A line that ends short of the cell's edge ends an item of a list."""
    if not box:
        return ""
    inside = reading_order([line for line in lines if line.lies_in(box)])
    ends = (
        "、" if not x.text.isascii() and x.text[-1].isalpha() and box[2] - x.right > 3 * x.size else "" for x in inside
    )
    return joined(line.text + end for line, end in zip(inside, ends, strict=True)).removesuffix("、")


def picture_lines(lines: Sequence[Line]) -> Iterator[Line]:
    """What OCR read in a picture. If its top rows are in columns, it is a table, and each word has a header above."""
    rows = list(rows_of(lines))
    header = next((row for row in rows[:2] if len(row) > 1), None)
    if not header or sum(len(row) == len(header) for row in rows) < max(2, len(rows) / 2):
        yield from (line for line in lines if len(lines) > 1 and len(line.text) > 7)  # Not a diagram's labels.
        return
    for row in rows:
        if row is not header:
            above = [min(header, key=lambda h: abs(h.left + h.right - c.left - c.right)).text for c in row]
            text = row_text(above if len(row) > 1 else (), [cell.text for cell in row])
            yield replace(row[0], text=text, right=row[-1].right, aside=True)
