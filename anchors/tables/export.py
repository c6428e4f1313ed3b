"""Rows to a file that opens properly in Excel and imports again unchanged."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from anchors.models import Entry
from anchors.tables.columns import COLUMNS
from anchors.tables.guarding import guarded
from anchors.tables.sheets import tidy

CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl; charset=utf-8",
}


def export(model: type[Entry], entries: Iterable[Any], form: str) -> bytes:
    """`form` is a key of CONTENT_TYPES. Rules have only one: JSON Lines."""
    if model not in COLUMNS:
        return _lines(entry.as_json() for entry in entries)
    columns = COLUMNS[model]
    rows = (_cells(entry, typed=form != "csv") for entry in entries)
    if form == "jsonl":
        return _lines(dict(zip(columns, row, strict=True)) for row in rows)
    return _workbook(columns, rows) if form == "xlsx" else _delimited(columns, rows)


def _cells(entry: Entry, *, typed: bool) -> list[str]:
    return [guarded(tidy(str(entry.serializable_value(name) or "")), typed=typed) for name in COLUMNS[type(entry)]]


def _lines(rows: Iterable[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def _delimited(columns: Iterable[str], rows: Iterator[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *rows])
    return text.getvalue().encode("utf-8-sig")  # With no BOM, Excel reads the local code page.


def _workbook(columns: Iterable[str], rows: Iterator[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    page = book.create_sheet()
    page.freeze_panes = "A2"
    page.sheet_format.defaultColWidth = 20
    for row in (columns, *rows):
        cells = [WriteOnlyCell(page, text) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        page.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
