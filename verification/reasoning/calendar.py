"""Arithmetic on dates and times of day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from itertools import combinations

import numpy as np
from dateutil.relativedelta import relativedelta

from verification.values import Moment, Quantity, Value

_MOST_OPERANDS = 8
_ANY_YEAR = 2001  # For dates that name none.
_DAY_MINUTES = 24 * 60
_LONGEST_SECONDS = 200 * 365 * 86400
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_LIKELY_SLIPS = 30  # A wrong date or time is one of about this many near the right one.


@dataclass(frozen=True, slots=True)
class CalendarDerivation:
    operands: tuple[Value, ...]
    formula: str
    chance: float
    steps: int = 1


def day_of(moment: Moment, year: int | None = None) -> date | None:
    """The day that a date names, in `year` if it gives none."""
    try:
        found = date(moment.year or year or _ANY_YEAR, moment.month or 0, moment.day or 0)
    except ValueError:
        return None
    return found if 1000 < found.year < 3000 else None


def is_period(value: Value) -> bool:
    return isinstance(value, Quantity) and value.dimension == "time" and 0 < value.base < _LONGEST_SECONDS


def shifted(day: date, period: Quantity, sign: int, amount: Fraction | None = None) -> date:
    amount = period.amount if amount is None else amount
    if months := _MONTHS.get(period.unit.symbol):
        return day + relativedelta(months=sign * int(amount * months))
    if period.unit.symbol == "business_day":
        moved = np.busday_offset(day, sign * int(amount), roll="backward" if sign > 0 else "forward")
        return date.fromisoformat(str(moved))
    return day + timedelta(days=sign * int(period.unit.to_base(amount) / 86400))


def spans_between(first: Moment, second: Moment, period: Quantity) -> list[Fraction]:
    """The time between two moments in the period's unit: the plain difference, then other fair counts."""
    if first.minutes is not None and second.minutes is not None:
        gap = (second.minutes - first.minutes) % _DAY_MINUTES
        return [period.unit.from_base(Fraction(60 * minutes)) for minutes in sorted((gap, _DAY_MINUTES - gap))]
    year = first.year or second.year
    start, end = day_of(first, year), day_of(second, year)
    if not (start and end):
        whole_years = first.year and second.year and period.unit.symbol == "year"
        return [Fraction(abs((first.year or 0) - (second.year or 0)))] if whole_years else []
    days = abs((end - start).days)
    if period.unit.symbol == "business_day":
        days = abs(int(np.busday_count(start, end)))
    counts = [days, days + 1] if first.year and second.year else [days, days + 1, 365 - days]
    return [period.unit.from_base(Fraction(86400 * count)) for count in counts]


def _lands_on(stated: Moment, start: Moment, period: Quantity, sign: int) -> bool:
    amounts = [period.amount] if period.high is None else [period.amount, min(period.high, period.amount * 10)]
    if stated.minutes is not None and start.minutes is not None:
        cycle = _DAY_MINUTES // 2 if stated.ambiguous or start.ambiguous else _DAY_MINUTES
        moved = (start.minutes + sign * period.unit.to_base(amount) / 60 for amount in amounts)
        return period.base < 86400 and any((minutes - stated.minutes) % cycle == 0 for minutes in moved)
    if stated.weekday is not None and start.weekday is not None:
        start_day = date(_ANY_YEAR, 1, 1 + start.weekday)
        return any(shifted(start_day, period, sign, amount).weekday() == stated.weekday for amount in amounts)
    if stated.year and start.year and not stated.month and period.unit.symbol == "year":
        return start.year + sign * period.amount == stated.year
    if stated.kind != "date" or period.base < 86400 or not (day := day_of(start, stated.year)):
        return False
    # The day on which a period starts may count as its first.
    ends = [shifted(day, period, sign, amount) - timedelta(days=sign * early) for amount in amounts for early in (0, 1)]
    parts = [part for part in ("year", "month", "day") if getattr(stated, part) and (part != "year" or start.year)]
    return bool(parts) and any(all(getattr(end, part) == getattr(stated, part) for part in parts) for end in ends)


def _trials(
    stated: Value, moments: Sequence[Moment], known: Sequence[Value]
) -> Iterator[tuple[bool, Value, str, Value]]:
    if isinstance(stated, Moment):
        periods = [value for value in known if isinstance(value, Quantity) and is_period(value)][:_MOST_OPERANDS]
        for start in (moment for moment in moments if moment.kind == stated.kind):
            for period in periods:
                yield _lands_on(stated, start, period, 1), start, "+", period
                yield _lands_on(stated, start, period, -1), start, "−", period
    elif isinstance(stated, Quantity) and is_period(stated):
        for first, second in combinations(moments, 2):
            if spans := spans_between(first, second, stated):
                yield any(map(stated.is_rounding_of, spans)), first, "→", second


def derive_by_calendar(stated: Value, moments: Sequence[Moment], known: Sequence[Value]) -> CalendarDerivation | None:
    """A moment from another and a period, or a period from two moments."""
    trials = list(_trials(stated, moments[:_MOST_OPERANDS], known))
    outcomes = 7 if stated.kind == "weekday" else _LIKELY_SLIPS
    for fits, first, sign, second in trials:
        if fits:
            chance = 1 - (1 - 1 / outcomes) ** len(trials)
            return CalendarDerivation((first, second), f"{first.text} {sign} {second.text}", chance)
    return None
