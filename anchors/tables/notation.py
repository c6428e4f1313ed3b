"""Dates and numbers as spreadsheets write them. What one cell leaves open, the other cells of its table settle."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Self

from dateutil import parser
from django.utils.translation import gettext as _

from verification.text.normalise import fold

_TIME = r"(?:[ T]\d\d?:\d\d[\d:.]*(?: ?[AP]M)?(?:Z|[+-]\d\d:?\d\d)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}}) ?[-/.年]? ?(\d\d?) ?[-/.月]? ?(\d\d?) ?[日号]?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_TIME}")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MONTH_NAMED = re.compile(rf"(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d?),?[ -]\d{{4}}")
_SERIAL = re.compile(r"[1-7]\d{4}(?:\.\d+)?")
_SERIAL_EPOCH = date(1899, 12, 30)
_PARTED = re.compile(r"\d{4}\D+\d\d?\D+\d.*|\d{8}")
# As a value, 2024.3.1 may be a version and 20240301 a code, so both stay as they are.
_DATE_VALUE = re.compile(
    rf"\d{{4}} ?[-/年] ?\d\d? ?[-/月] ?\d\d? ?日?|\d\d?[-/]\d\d?[-/]\d{{4}}|\d\d\.\d\d\.\d{{4}}|{_MONTH_NAMED.pattern}"
)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
_NUMERIC_VALUE = re.compile(r"[<>≤≥+−-]? ?\d[\d.,]*(?: ?[-–~] ?-?\d[\d.,]*)?(?: ?[^\d,|]{1,12})?")
_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WITH_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+")
_WITH_POINT = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)\.\d+")
_SPACED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\s\d{3})+[.,]\d+|[1-9]\d?(?:\s\d{3})+")
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?E[+-]\d\d")
_FAILED_FORMULA = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)|NaN")
_NAMES_A_DATE = re.compile(r"日期$|(?i:\bdate)$")


def may_be_restated(value: str) -> bool:
    """Whether some table's notation would read this value as other text."""
    if any(pattern.fullmatch(value) for pattern in (_SPACED_THOUSANDS, _EXPONENT, _FAILED_FORMULA)):
        return True
    if _DATE_VALUE.fullmatch(value):
        return not re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    return bool(_NUMERIC_VALUE.fullmatch(value)) and any(map(_WITH_COMMA.fullmatch, _NUMBER.findall(value)))


def _agreed(votes: Iterable[bool]) -> bool | None:
    found = set(votes)
    return found.pop() if len(found) == 1 else None


@dataclass(frozen=True, slots=True)
class Notation:
    day_first: bool | None
    decimal_comma: bool | None

    @classmethod
    def of(cls, dates: Iterable[str], values: Iterable[str], separator: str) -> Self:
        values = list(values)
        written = filter(None, map(_YEAR_LAST.fullmatch, (*dates, *values)))
        day_first = _agreed(int(day[1]) > 12 for day in written if max(int(day[1]), int(day[3])) > 12)
        numbers = (n for value in values if _NUMERIC_VALUE.fullmatch(value) for n in _NUMBER.findall(value))
        marks = {bool(_WITH_COMMA.fullmatch(n)) for n in numbers if _is_decimal(n)}
        # Spreadsheets separate with semicolons where the comma is the decimal mark.
        return cls(day_first, _agreed(marks) if marks or separator == ";" else False)

    def day(self, cell: str) -> date:
        try:
            return self._day(fold(cell))
        except _Ambiguous:
            raise
        except ValueError, OverflowError:
            raise ValueError(_("“%(cell)s” is not a date; write it as 2024-03-01") % {"cell": cell}) from None

    def _day(self, cell: str) -> date:
        if _SERIAL.fullmatch(cell):
            return _SERIAL_EPOCH + timedelta(int(float(cell)))
        if _PARTED.fullmatch(cell) and (found := _YEAR_FIRST.fullmatch(cell)):
            return date(*map(int, found.groups()))
        if _MONTH_NAMED.fullmatch(cell):
            return parser.parse(cell).date()
        if not (found := _YEAR_LAST.fullmatch(cell)):
            raise ValueError
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        if self.day_first is None and found[2] != "." and first != second:
            raise _Ambiguous(
                _("“%(cell)s” may have its day or its month first; write it as 2024-03-01") % {"cell": cell}
            )
        return date(year, first, second) if self.day_first is False else date(year, second, first)

    def value(self, cell: str, attribute: str) -> str:
        if _FAILED_FORMULA.fullmatch(cell):
            raise ValueError(_("the value “%(cell)s” is what a failed formula leaves") % {"cell": cell})
        if _EXPONENT.fullmatch(cell):
            return f"{Decimal(cell).normalize():f}"
        if _SERIAL.fullmatch(cell) and _NAMES_A_DATE.search(attribute):
            return self._day(cell).isoformat()
        if _SPACED_THOUSANDS.fullmatch(cell):
            return "".join(cell.split()).replace(",", ".")
        if _DATE_VALUE.fullmatch(cell):
            try:
                return self._day(cell).isoformat()
            except _Ambiguous:
                raise
            except ValueError:
                return cell  # A code that only looks like a date.
        return _NUMBER.sub(self._number, cell) if _NUMERIC_VALUE.fullmatch(cell) else cell

    def _number(self, match: re.Match[str]) -> str:
        number = match[0]
        if _GROUPED_OR_DECIMAL.fullmatch(number):
            if self.decimal_comma is None and "," in number:
                cause = _("the comma in “%(number)s” may mark thousands or decimals; write it with no comma")
                raise _Ambiguous(cause % {"number": number})
            restate = self.decimal_comma
        else:
            grouped = self.decimal_comma and re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3}){2}", number)
            restate = bool(grouped or _WITH_COMMA.fullmatch(number))
        return number.replace(".", "").replace(",", ".") if restate else number


class _Ambiguous(ValueError):
    pass


def _is_decimal(number: str) -> bool:
    return not _GROUPED_OR_DECIMAL.fullmatch(number) and bool(
        _WITH_COMMA.fullmatch(number) or _WITH_POINT.fullmatch(number)
    )
