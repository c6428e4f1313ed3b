"""How two quantities compare, across units and rates."""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from verification.values.base import Relation, closest
from verification.values.units import BARE, OCCASION, UNITS, Unit

if TYPE_CHECKING:
    from verification.values.quantity import Quantity

_CALENDAR = frozenset({"month", "quarter", "year", "decade"})
_CALENDAR_SLACK = Fraction(9, 100)  # Four weeks pass for a month.
_BINARY_STEPS = (Fraction(1024, 1000), Fraction(1024, 1000) ** 2, Fraction(1024, 1000) ** 3)
_LOOSE_BOUND_REACH = Fraction(1, 5)
_BUSINESS, _DISCOUNT = UNITS["business_day"], UNITS["折"]


def relate(stated: Quantity, known: Quantity) -> Relation:
    if not stated.other_units and not known.other_units:
        return _relate(stated, stated.unit, known, known.unit)
    return closest([_relate(stated, mine, known, theirs) for mine, theirs in unit_pairs(stated, known)])


def unit_pairs(stated: Quantity, known: Quantity) -> tuple[tuple[Unit, Unit], ...]:
    """The readings of two units under which they can be compared."""
    return _pairs((stated.unit, *stated.other_units), (known.unit, *known.other_units))


@lru_cache(maxsize=4096)
def _pairs(mine: tuple[Unit, ...], theirs: tuple[Unit, ...]) -> tuple[tuple[Unit, Unit], ...]:
    pairs = tuple((a, b) for a in mine for b in theirs if comparable(a, b))
    return pairs[:1] if mine == theirs or (BARE,) in (mine, theirs) else pairs


def comparable(a: Unit, b: Unit) -> bool:
    return (
        a.dimension == b.dimension or a is BARE or b is BARE or (a.is_count and b.is_count) or _interval_and_count(a, b)
    )


def _interval_and_count(a: Unit, b: Unit) -> bool:
    return (a is OCCASION and b.dimension == "time") or (b is OCCASION and a.dimension == "time")


def rate_scale(stated: tuple[Unit, ...], known: tuple[Unit, ...]) -> Fraction | None:
    """What a known amount is multiplied by to be at the stated rate; None if they are rates of different things.

    A rate that one side leaves unsaid is taken to be understood, but never a rate by weight or area.
    """
    scale = Fraction(1)
    mine, theirs = ({u.dimension: u for u in side if u is OCCASION or not u.is_count} for side in (stated, known))
    for dimension in mine.keys() & theirs.keys():
        scale *= mine[dimension].factor / theirs[dimension].factor
    only_mine, only_theirs = mine.keys() - theirs.keys(), theirs.keys() - mine.keys()
    unlike = (only_mine and only_theirs) or (mine and theirs and {"mass", "area"} & (only_mine | only_theirs))
    return None if unlike else scale


def known_amounts(stated: Quantity, mine: Unit, known: Quantity, theirs: Unit) -> list[Fraction] | None:
    """The known figure, or both ends of its range, in the stated unit and rate."""
    amounts = [known.amount] if known.high is None else [known.amount, known.high]
    if _interval_and_count(mine, theirs):
        return _reciprocal(stated, mine, known, theirs)
    if mine.dimension == theirs.dimension and mine is not theirs:
        amounts = [mine.from_base(theirs.to_base(amount)) for amount in amounts]
    if not stated.per or not known.per:
        return amounts
    scale = rate_scale(stated.per, known.per)
    return None if scale is None else [amount * scale for amount in amounts]


def _reciprocal(stated: Quantity, mine: Unit, known: Quantity, theirs: Unit) -> list[Fraction] | None:
    """Twice a day is every twelve hours."""
    count, interval, unit = (stated, known, theirs) if mine is OCCASION else (known, stated, mine)
    period = next((per for per in count.per if per.dimension == "time"), None)
    if not (period and interval.recurring and known.amount and known.high is None):
        return None
    return [period.factor / unit.factor / known.amount]


def _relate(stated: Quantity, mine: Unit, known: Quantity, theirs: Unit) -> Relation:
    if not comparable(mine, theirs) or (true := known_amounts(stated, mine, known, theirs)) is None:
        return Relation.INCOMPARABLE
    said = [stated.amount] if stated.high is None else [stated.amount, stated.high]
    if _BUSINESS in (mine, theirs) and mine is not theirs and BARE not in (mine, theirs):
        return _business_days(said == true, stated, mine, known, theirs)
    if said == true:
        return Relation.EQUAL if stated.amount == known.amount else Relation.CONVERTED
    if _same_by_custom(stated.amount, mine, known.amount, theirs):
        return Relation.CONVERTED
    if BARE in (mine, theirs) and not all(unit is BARE or unit.is_count or unit.is_money for unit in (mine, theirs)):
        return Relation.INCOMPARABLE  # A bare 5000 may be five seconds in milliseconds.
    if len(said) == len(true) and all(
        _near(stated, a, b, mine, known, theirs) for a, b in zip(said, true, strict=True)
    ):
        return Relation.ROUNDED
    holds = (true[0] <= said[0] and said[-1] <= true[-1]) or (len(true) == 1 and said[0] <= true[0] <= said[-1])
    return Relation.WITHIN if holds else Relation.DIFFERENT


def _business_days(same: bool, stated: Quantity, mine: Unit, known: Quantity, theirs: Unit) -> Relation:
    """ "Five days" is a loose way to say five working days, and so is "a week". The reverse is an error."""
    days, other, unit = (stated, known, theirs) if mine is _BUSINESS else (known, stated, mine)
    loose = same and theirs is _BUSINESS and mine.symbol in ("d", "h")
    weeks = unit.symbol == "week" and days.amount <= other.amount * 7 and other.amount * 5 <= (days.high or days.amount)
    return Relation.ROUNDED if loose or weeks or (same and theirs.symbol == "h") else Relation.DIFFERENT


def _same_by_custom(said: Fraction, mine: Unit, true: Fraction, theirs: Unit) -> bool:
    if BARE in (mine, theirs):  # A JSON rate of 0.15 is 15%.
        return "ratio" in (mine.dimension, theirs.dimension) and mine.to_base(said) == theirs.to_base(true)
    if (mine is _DISCOUNT) != (theirs is _DISCOUNT):  # 八五折 is 15% off.
        return mine.to_base(said) + theirs.to_base(true) == 1
    if mine.dimension == "data" and mine is not theirs and said and true:  # 1 GB is 1024 MB too.
        ratio = mine.to_base(said) / theirs.to_base(true)
        return max(ratio, 1 / ratio) in _BINARY_STEPS
    return False


def _near(stated: Quantity, said: Fraction, true: Fraction, mine: Unit, known: Quantity, theirs: Unit) -> bool:
    if abs(float(said) - (rough := float(true))) > abs(rough) / 2:  # Most pairs end here, with no exact arithmetic.
        return False
    gap = abs(said - true)
    calendar = [any(u.symbol in _CALENDAR for u in units) for units in ((mine, *stated.per), (theirs, *known.per))]
    if calendar[0] != calendar[1] and (mine is not theirs or (stated.per and known.per)):
        return gap <= abs(true) * (_CALENDAR_SLACK if mine is not theirs else Fraction(2, 100)) or stated.rounds(
            said, true
        )
    # "Over 800" for 840; but "up to 500" for 450 would be another limit.
    loose = stated.bound in ("<", ">") and not known.bound and (true - said) * stated.bound.direction > 0
    return stated.rounds(said, true) or (loose and gap <= abs(true) * _LOOSE_BOUND_REACH)
