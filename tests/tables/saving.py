"""One table, saved in each of the ways that people save tables."""

import csv
import io
import re
from datetime import date

from openpyxl import Workbook

CHINESE = {
    **{"term": "术语", "type": "类型", "aliases": "别名", "valid_from": "生效日期", "domain": "领域"},
    **{"subject": "主体", "attribute": "属性", "value": "值", "unit": "单位", "updated": "更新日期"},
    **{"id": "编号", "query": "问题", "response": "回答", "context": "上下文", "as_of": "日期"},
}


def delimited(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return ".csv", text.getvalue().encode(encoding)


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(content := io.BytesIO())
    return ".xlsx", content.getvalue()


def with_cells(rows, pattern, written):
    return [[written(cell) if re.fullmatch(pattern, cell) else cell for cell in row] for row in rows]


def with_dates(rows, written):
    return with_cells(rows, r"\d{4}-\d\d-\d\d", lambda cell: written(date.fromisoformat(cell)))


def typed(rows):
    dated = with_dates(rows, lambda day: day)
    return [[float(c) if re.fullmatch(r"[1-9]\d*(\.\d+)?", str(c)) else c for c in row] for row in dated]


FORMS = {
    "GB18030": lambda rows: delimited(rows, encoding="gb18030"),
    "UTF-16": lambda rows: delimited(rows, "\t", "utf-16"),
    "byte order mark": lambda rows: delimited(rows, encoding="utf-8-sig"),
    "semicolons": lambda rows: delimited(rows, ";"),
    "tabs": lambda rows: (".tsv", delimited(rows, "\t")[1]),
    "decimal commas": lambda rows: delimited(with_cells(rows, r"\d+\.\d+", lambda cell: cell.replace(".", ",")), ";"),
    "a title above the header": lambda rows: delimited([["术语"], ["Exported on Monday", ""], [], *rows]),
    "empty rows": lambda rows: delimited([line for row in rows for line in (row, [], [""] * len(row))]),
    "stray spaces": lambda rows: delimited([[f" {cell}\xa0 " for cell in row] for row in rows]),
    "another letter case": lambda rows: delimited([[name.upper().replace("_", " ") for name in rows[0]], *rows[1:]]),
    "Chinese headers": lambda rows: delimited([[CHINESE[name] for name in rows[0]], *rows[1:]], encoding="gb18030"),
    "2024/3/1": lambda rows: delimited(with_dates(rows, lambda d: f"{d.year}/{d.month}/{d.day}")),
    "2024年3月1日": lambda rows: delimited(with_dates(rows, lambda d: f"{d.year}年{d.month}月{d.day}日")),
    "Excel's day numbers": lambda rows: delimited(with_dates(rows, lambda d: (d - date(1899, 12, 30)).days)),
    "XLSX with typed cells": lambda rows: workbook(typed(rows)),
    "XLSX with several sheets": lambda rows: workbook([["Read me first"]], rows[:2], [["Title"], rows[0], *rows[2:]]),
}
