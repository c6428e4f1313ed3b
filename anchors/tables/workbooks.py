"""XLSX, read as Excel shows it: dates as dates, 0.6% as 0.6%, 000001 with its zeros, a merged cell in each row."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from anchors.archives import refuse_past_limits
from anchors.problems import Unreadable
from anchors.tables.sheets import HeaderTest, Row, Sheet, find_table

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def read_workbook(data: bytes, named: HeaderTest, notes: list[str]) -> list[Sheet]:
    import openpyxl

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        refuse_past_limits(archive)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        found = {page.title: find_table(_rows(page, archive), named, page.title) for page in book.worksheets}
    except Unreadable:
        raise
    except Exception as error:  # A damaged file fails anywhere in the zip, XML and openpyxl layers.
        raise Unreadable(_("this workbook is damaged, encrypted or not XLSX (%(error)s)") % {"error": error}) from error
    notes += [_("sheet “%(name)s” has no table, and was skipped") % {"name": n} for n in found if not found[n]]
    return [sheet for sheet in found.values() if sheet]


def _rows(page: Any, archive: zipfile.ZipFile) -> Iterator[Row]:
    from openpyxl.utils import range_boundaries

    page.reset_dimensions()
    rows = [[_shown(cell) for cell in row] for row in page.iter_rows()]
    for merged in _MERGED.findall(archive.read(page._worksheet_path)):
        column, top, _right, bottom = range_boundaries(merged.decode())
        if top <= len(rows) and column <= len(rows[top - 1]):
            for row in rows[top:bottom]:
                row += [""] * (column - len(row))
                row[column - 1] = rows[top - 1][column - 1]
    return enumerate(rows, 1)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "minutes")
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    number, style = Decimal(f"{value:.15g}"), cell.number_format or ""
    if "%" in re.sub(r'"[^"]*"|\\.', "", style):
        return f"{(number * 100).normalize():f}%"
    return f"{number.normalize():f}".zfill(len(style) if set(style) == {"0"} else 0)
