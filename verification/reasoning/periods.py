"""A date counted from another, and the days between two."""

from collections.abc import Sequence

from verification.reasoning.at_hand import AtHand, gives
from verification.reasoning.calendar import day_of, derive_by_calendar, is_period, shifted, spans_between
from verification.reasoning.discourse import LinkedClause
from verification.reasoning.steps import Calculation, Certainty
from verification.values import Moment, Quantity, Value

_FURTHEST_DAYS = 35
_GRACE_DAYS = 3  # A deadline that falls on a weekend moves.


def _distinct(values: Sequence[Value]) -> list[Value]:
    return [value for place, value in enumerate(values) if not gives(values[:place], value)]


def read_period(stated: Value, clause: LinkedClause, earlier: Sequence[Value], at_hand: AtHand) -> Calculation | None:
    is_day = isinstance(stated, Moment) and stated.day and stated.month
    if not (is_day or is_period(stated)) or not clause.asserted:
        return None
    following = [value for value in clause.values if value.span > stated.span]
    known = [*earlier, *following, *at_hand.asked]
    if not any(isinstance(value, Moment) and value.day for value in known) or gives(known, stated):
        return None
    known = _distinct(known)
    days = [value for value in known if isinstance(value, Moment) and value.day and value.month]
    if found := derive_by_calendar(stated, days, known):
        return Calculation(stated, found.operands, found.formula)
    if at_hand.has_context or at_hand.said_before or any(day.ambiguous for day in days):
        return None
    periods = [value for value in known if isinstance(value, Quantity) and is_period(value)]
    if isinstance(stated, Moment):
        plain = len(days) == len(periods) == 1 and any(
            part.says("calculating", "calendar.counted") for part in clause.sentence
        )
        return _wrong_day(stated, days[0], periods[0]) if plain else None
    plain = len(days) == 2 and clause.says("calculating", "calendar.elapsed")
    return _wrong_period(stated, days, periods) if plain and isinstance(stated, Quantity) else None


def _wrong_day(stated: Moment, start: Moment, period: Quantity) -> Calculation | None:
    year = start.year or stated.year
    said, first = day_of(stated, year), day_of(start, year)
    if not (said and first) or period.high or period.approximate or period.base < 86400 or period.per:
        return None
    sign = 1 if said >= first else -1
    right = shifted(first, period, sign)
    off = (said - right).days
    moved = 0 < off <= _GRACE_DAYS and (right.weekday() > 4 or not year or off == 1)
    if moved or abs(off) > min(_FURTHEST_DAYS, abs((right - first).days) * 0.6):
        return None
    formula = f"{start.text} {'+' if sign > 0 else '−'} {period.text}"
    return Calculation(stated, (start, period), formula, stated.with_date(right), Certainty.LIKELY)


def _wrong_period(stated: Quantity, days: Sequence[Moment], periods: Sequence[Quantity]) -> Calculation | None:
    spans = spans_between(days[0], days[1], stated)
    if stated.unit.symbol != "d" or stated.bound or stated.high or not spans or abs(stated.amount - spans[0]) <= 1:
        return None
    rests = (abs(spans[0] - stated.unit.from_base(period.base)) for period in periods)
    if any(abs(stated.amount - rest) <= 1 for rest in rests) or not spans[0] / 2 <= stated.amount <= spans[0] * 2:
        return None
    formula = " → ".join(day.text for day in sorted(days, key=lambda day: day.normal))
    return Calculation(stated, tuple(days), formula, stated.with_amount(spans[0]), Certainty.LIKELY)
