"""Which of two values is the greater or the later, and which way a limit runs."""

from fractions import Fraction

from verification.reasoning.calendar import day_of
from verification.reasoning.discourse import LinkedClause
from verification.values import Code, Moment, Quantity, Value
from verification.values.measures import known_amounts
from verification.values.units import BARE

_HALF_A_YEAR = 183  # Further apart than this, two dates with no year may lie either side of New Year.
_NAME_REACH = 32


def order(value: Value, other: Value) -> int | None:
    """1 if `value` is above all of `other`, -1 if below, 0 if equal or inside it; None if they do not compare."""
    if isinstance(value, Quantity) and isinstance(other, Quantity):
        return _order_of_amounts(value, other)
    if isinstance(value, Moment) and isinstance(other, Moment) and value.kind == other.kind:
        return _order_in_time(value, other)
    mine, theirs = _release(value), _release(other)
    if mine and theirs and "version" in (value.kind, other.kind):
        shared = min(len(mine), len(theirs))
        return _sign(mine[:shared] > theirs[:shared], mine[:shared] < theirs[:shared])
    return None


def _sign(above: bool, below: bool) -> int:
    return above - below


def _order_of_amounts(value: Quantity, other: Quantity) -> int | None:
    units = (value.unit, other.unit)
    alike = value.dimension == other.dimension or (BARE in units and "percent" not in (value.kind, other.kind))
    ranged = BARE in units and other.high is not None
    if not (alike or ranged) or value.high is not None or value.ordinal != other.ordinal:
        return None
    if "折" in (value.unit.symbol, other.unit.symbol) or _unlike_rates(value, other):
        return None
    if not (ends := known_amounts(value, value.unit, other, other.unit)):
        return None
    # A month is not exactly 30 days, nor a gigabyte 1,000 MB.
    inexact = value.unit is not other.unit and BARE not in units and value.dimension in ("time", "data")
    slack = abs(value.amount) * Fraction(1, 25) if inexact else 0
    return _sign(value.amount > ends[-1] + slack, value.amount < ends[0] - slack)


def _unlike_rates(value: Quantity, other: Quantity) -> bool:
    by_weight = [any(per.dimension == "mass" for per in quantity.per) for quantity in (value, other)]
    return by_weight[0] != by_weight[1] and BARE not in (value.unit, other.unit)


def _order_in_time(moment: Moment, other: Moment) -> int | None:
    if moment.ambiguous or other.ambiguous or moment.weekday is not None:
        return None
    if moment.minutes is not None and other.minutes is not None:
        return _sign(moment.minutes > other.minutes, moment.minutes < other.minutes)
    if moment.year and other.year:
        depth = 1 + (bool(moment.month and other.month)) + bool(moment.day and other.day)
        mine, theirs = ((m.year or 0, m.month or 0, m.day or 0)[:depth] for m in (moment, other))
        return _sign(mine > theirs, mine < theirs)
    first, second = (day_of(m, moment.year or other.year) for m in (moment, other))
    return (
        _sign(first > second, first < second)
        if first and second and abs((first - second).days) < _HALF_A_YEAR
        else None
    )


def _release(value: Value) -> tuple[int, ...]:
    bare = isinstance(value, Quantity) and value.unit is BARE
    parts = (
        value.parts if isinstance(value, Code) and value.kind == "version" else value.text.split(".") if bare else ()
    )
    return tuple(map(int, parts)) if all(part.isdecimal() and len(part) < 10 for part in parts) else ()


def is_range(value: Value) -> bool:
    return isinstance(value, Quantity) and value.high is not None


def around(value: Value, clause: LinkedClause) -> str:
    """The words on either side of a value, as far as its neighbours."""
    start = max(
        [value.span.start - _NAME_REACH, *(v.span.end for v in clause.values if v.span.end <= value.span.start)]
    )
    end = min([value.span.end + _NAME_REACH, *(v.span.start for v in clause.values if v.span.start >= value.span.end)])
    return clause.source[max(start, clause.span.start) : min(end, clause.span.end)]


def named_direction(words: str, clause: LinkedClause) -> int:
    """1 where the words name a floor, -1 a ceiling, and 0 neither or both."""
    floor, ceiling = (clause.language.pattern("comparing", key).search(words) for key in ("floors", "ceilings"))
    if floor and ceiling and floor.start() <= ceiling.start() < floor.end():  # "Lower limit".
        return 1
    return _sign(bool(floor), bool(ceiling))


def names_a_limit(words: str, clause: LinkedClause) -> bool:
    return any(clause.language.pattern("comparing", key).search(words) for key in ("floors", "ceilings", "references"))
