"""As in a spreadsheet, a leading apostrophe says that a cell is text, to be taken exactly as it stands."""

import re

from anchors.tables.notation import may_be_restated

_GUARD = "'"
# What Excel would run, strip of zeros, round, or turn into a date.
_CHANGED_BY_EXCEL = re.compile(r"[=@]|[+-](?![\d.]+$)|(?:0\d+|\d{12,}|\d+[eE]\d+|\d\d?[-/]\d\d?)$")


def _is_at_risk(cell: str) -> bool:
    cell = cell.lstrip(_GUARD)
    return bool(_CHANGED_BY_EXCEL.match(cell)) or may_be_restated(cell)


def guarded(cell: str, *, typed: bool = False) -> str:
    """In a `typed` format such as XLSX the cell is marked as text, so only our own reader needs telling."""
    if typed and not cell.startswith(_GUARD) and not may_be_restated(cell):
        return cell
    return _GUARD + cell if _is_at_risk(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith(_GUARD) and _is_at_risk(cell) else cell
