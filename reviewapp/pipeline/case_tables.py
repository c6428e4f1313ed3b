"""Cases kept in a spreadsheet, as the lines of JSON that they stand for."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from anchors.problems import Unreadable
from anchors.tables.columns import header_key, keyword, names_by_key
from anchors.tables.notation import Notation
from anchors.tables.sheets import Sheet, read_delimited, tidy
from anchors.tables.workbooks import read_workbook

_COLUMNS = names_by_key(
    {
        "response": "answer reply 回答 答案 回复",
        "query": "question 问题 提问",
        "context": "passages 上下文 资料 参考资料",
        "history": "历史 对话历史",
        "metadata": "元数据",
        "domain": "领域",
        "as_of": "date 日期 基准日期",
        "ground_truth": "reference 标准答案 参考答案",
        "id": "编号 序号",
        "label": "标签",
    }
)
_STRUCTURED = ("context", "history", "metadata")


def _columns_named(cells: Sequence[str]) -> int:
    named = [_COLUMNS[key] for cell in cells if (key := header_key(cell)) in _COLUMNS]
    return len(named) if "response" in named else 0


def table_lines(data: bytes, suffix: str) -> Iterator[tuple[int, str]]:
    """Each with its row's number."""
    sheets = read_workbook(data, _columns_named, []) if suffix == ".xlsx" else read_delimited(data, _columns_named)
    if not sheets:
        raise Unreadable("no header row was found: cases need a column `response`")
    for sheet in sheets:
        yield from _lines(sheet)


def _lines(sheet: Sheet) -> Iterator[tuple[int, str]]:
    columns = [_COLUMNS.get(header_key(header), header) for header in sheet.headers]
    if repeated := {name for name in columns if name and columns.count(name) > 1}:
        raise Unreadable(f"it has several columns for {min(repeated)}")
    rows = []
    for number, cells in sheet.rows:
        if sheet.separator and any(map(tidy, cells[len(columns) :])):
            raise Unreadable(f"row {number} has more cells than the header; put quotation marks around the text")
        if row := {name: text for name, cell in zip(columns, cells, strict=False) if name and (text := tidy(cell))}:
            rows.append((number, row))
    notation = Notation.of((row["as_of"] for _, row in rows if "as_of" in row), (), sheet.separator)
    for number, row in rows:
        try:
            yield number, json.dumps(_case(row, notation), ensure_ascii=False)
        except ValueError as error:
            raise Unreadable(f"row {number}: {error}") from error


def _case(row: dict[str, str], notation: Notation) -> dict[str, Any]:
    case: dict[str, Any] = {name: _parsed(cell) if name in _STRUCTURED else cell for name, cell in row.items()}
    if not isinstance(case.setdefault("context", []), list):
        case["context"] = [case["context"]]
    if "as_of" in row:
        case["as_of"] = notation.day(row["as_of"]).isoformat()
    if "domain" in row and isinstance(case.setdefault("metadata", {}), dict):
        case["metadata"]["domain"] = keyword(row["domain"])
    return case


def _parsed(cell: str) -> Any:
    """A passage may open with a bracket too: "[1] The fee is…"."""
    with suppress(ValueError, RecursionError):
        if cell.startswith(("[", "{")):
            return json.loads(cell)
    return cell
