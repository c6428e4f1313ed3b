"""A date or part of one, a weekday, or a time of day."""

import datetime
import re
from dataclasses import dataclass, field

from verification.text.spans import Span
from verification.values.base import Edit, Relation, Value
from verification.values.numerals import chinese_numeral
from verification.values.quantity import Quantity
from verification.values.units import BARE
from verification.values.vocabulary import vocabulary

_DATE_PARTS = ("year", "month", "day")
NOON = 12 * 60


@dataclass(slots=True, kw_only=True, eq=False)
class Moment(Value):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None  # Monday is 0.
    minutes: int | None = None  # Since midnight.
    ambiguous: bool = False  # 03/04/2025 may be either month, and "five o'clock" either half of the day.
    parts: dict[str, Span] = field(default_factory=dict)  # Where each part is written.

    @property
    def kind(self) -> str:
        return "time" if self.minutes is not None else "weekday" if self.weekday is not None else "date"

    @property
    def date(self) -> datetime.date | None:
        try:
            return datetime.date(self.year or 0, self.month or 0, self.day or 0)
        except ValueError:
            return None

    @property
    def normal(self) -> str:
        if self.minutes is not None:
            return f"{self.minutes // 60:02}:{self.minutes % 60:02}"
        if self.weekday is not None:
            return ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")[self.weekday]
        return "-".join("" if part is None else f"{part:02}" for part in (self.year, self.month, self.day)).rstrip("-")

    def relation(self, other: Value) -> Relation:
        if isinstance(other, Quantity) and other.unit is BARE and other.high is None:
            alone = [part for part in (self.year, self.month, self.day) if part is not None]
            same = alone == [other.amount] or self.year == other.amount
            return Relation.EQUAL if same else Relation.INCOMPARABLE
        if not isinstance(other, Moment):
            return Relation.INCOMPARABLE
        if self.weekday is not None and other.date and other.date.weekday() == self.weekday:
            return Relation.CONVERTED
        if self.kind != other.kind:
            return Relation.INCOMPARABLE
        if self.kind == "date":
            return self._date_relation(other)
        period = NOON if self.ambiguous or other.ambiguous else 2 * NOON
        same = self.weekday == other.weekday and ((self.minutes or 0) - (other.minutes or 0)) % period == 0
        return Relation.EQUAL if same else Relation.DIFFERENT

    def _date_relation(self, other: Moment) -> Relation:
        pairs = [(getattr(self, part), getattr(other, part)) for part in _DATE_PARTS]
        shared = [mine == theirs for mine, theirs in pairs if mine is not None and theirs is not None]
        swapped = (self.year, self.month, self.day) == (other.year, other.day, other.month)
        if not shared:
            return Relation.INCOMPARABLE
        if not all(shared):
            return Relation.EQUAL if swapped and (self.ambiguous or other.ambiguous) else Relation.DIFFERENT
        return Relation.WITHIN if self.day is not None and other.day is None else Relation.EQUAL

    def restate(self, other: Value) -> Edit | None:
        if not isinstance(other, Moment) or other.kind != self.kind:
            return None
        if other.minutes is not None:
            return self._with_time(other.minutes)
        if other.weekday is not None:
            return self.with_weekday(other.weekday)
        return self._with_parts({part: getattr(other, part) for part in _DATE_PARTS})

    def with_weekday(self, weekday: int) -> Edit:
        return Edit(self.span, self._named("weekdays", weekday, self.text))

    def with_date(self, day: datetime.date) -> Edit:
        return self._with_parts({part: getattr(day, part) for part in _DATE_PARTS}) or Edit(self.span, self.text)

    def _with_parts(self, wanted: dict[str, int | None]) -> Edit | None:
        spans = [(part, self.parts[part], number) for part, number in wanted.items() if part in self.parts]
        return self.merged(
            Edit(span, self._like(part, n, self.written(span))) for part, span, n in spans if n is not None
        )

    def _with_time(self, minutes: int) -> Edit | None:
        hour, minute = divmod(minutes, 60)
        twelve_hour = "half" in self.parts or (self.ambiguous and "minute" not in self.parts)
        same_half = "half" not in self.parts or (self.minutes or 0) // NOON == minutes // NOON
        same_minute = minute == (self.minutes or 0) % 60
        if "hour" in self.parts and same_half and (same_minute or "minute" in self.parts):
            shown = (hour % 12 or 12) if twelve_hour else hour
            return self._with_parts({"hour": shown, "minute": None if same_minute else minute})
        return Edit(self.span, f"{hour}:{minute:02}")

    def _like(self, part: str, number: int, model: str) -> str:
        if digits := re.match("[0-9]+", model):
            padded = model[0] == "0" or part == "minute" or (part in _DATE_PARTS and self.text[4:5] == "-")
            suffix = _ordinal_suffix(number) if model[digits.end() :].isalpha() else model[digits.end() :]
            return f"{number:02}{suffix}" if padded else f"{number}{suffix}"
        if "一" <= model[0] <= "鿿":
            if part == "year":
                return "".join("〇一二三四五六七八九"[int(digit)] for digit in str(number))
            return "两" if part == "hour" and number == 2 else chinese_numeral(number)
        return self._named("months", number - 1, model) if part == "month" else str(number)

    def _named(self, key: str, index: int, model: str) -> str:
        """The name in the same column of the pack's table: 周五 for 周三, "Fridays" for "Mondays"."""
        for pack in vocabulary(self.language).packs:
            rows = pack.get("dates", key) or []
            for names in rows:
                if model.lower() in (lowered := [name.lower() for name in names]):
                    column = lowered.index(model.lower())
                    return str(rows[index][column if column < len(rows[index]) else 0])
        return model


def _ordinal_suffix(number: int) -> str:
    return "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
