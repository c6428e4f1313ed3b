"""The ways in which the figures at hand can enter a calculation."""

from collections.abc import Iterator, Sequence

from verification.reasoning.operations import FACTOR, NUMBER, RATIO, Term
from verification.values import Quantity, Unit
from verification.values.units import BARE, UNITS

# What a rate by this period is multiplied or divided by with no need to say so.
_PERIODS = {
    "s": (60,),
    "min": (60,),
    "h": (24,),
    "d": (7, 30, 365),
    "week": (7, 52),
    "month": (12, 30),
    "quarter": (4,),
    "year": (12, 365, 360),
}
_LARGEST = 10**18


def dimension_of(quantity: Quantity) -> str:
    if quantity.kind == "percent":
        return RATIO
    return NUMBER if quantity.unit.is_count or quantity.dimension == "multiple" else quantity.dimension


def is_operand(quantity: Quantity) -> bool:
    return quantity.high is None and 0 < abs(quantity.amount) < _LARGEST and not quantity.ordinal


def operands(stated: Quantity, known: Sequence[Quantity]) -> list[Term]:
    """Each dimension is worked in one unit, which for the stated figure's dimension is its own."""
    units: dict[str, Unit] = {}
    for quantity in (stated, *known):
        units.setdefault(quantity.dimension, quantity.unit)
    rates = {per for quantity in (stated, *known) for per in quantity.per}
    terms = [
        Term(value, dimension, 1 << place, quantity)
        for place, quantity in enumerate(known)
        for value, dimension in dict.fromkeys(_readings(quantity, stated, units[quantity.dimension], rates, known))
    ]
    constant = 1 << len(known)
    periods = {count for per in rates for count in _PERIODS.get(per.symbol, ())}
    terms += [Term(float(count), FACTOR, constant) for count in sorted(periods)]
    return [*terms, Term(1.0, RATIO, constant << 1)] if dimension_of(stated) == RATIO else terms


def _readings(
    quantity: Quantity, stated: Quantity, unit: Unit, rates: set[Unit], known: Sequence[Quantity]
) -> Iterator[tuple[float, str]]:
    dimension, amount, base = dimension_of(quantity), abs(float(quantity.amount)), abs(float(quantity.base))
    if dimension == RATIO:
        yield base, RATIO
    elif dimension == NUMBER:
        yield amount, NUMBER
        if quantity.unit is BARE and dimension_of(stated) != RATIO:
            yield amount, dimension_of(stated)
    else:
        yield abs(float(unit.from_base(quantity.base))), dimension
        if not quantity.unit.is_money:
            yield amount, FACTOR
        yield from ((base / float(per.factor), FACTOR) for per in rates if per.dimension == dimension)
        if quantity.recurring:
            yield float(UNITS["d"].factor) / base, FACTOR
        if dimension == "time":
            yield from _in_other_periods(quantity, known)


def _in_other_periods(duration: Quantity, known: Sequence[Quantity]) -> Iterator[tuple[float, str]]:
    """Instalments go by the month and interest by the year, whether or not the text says so."""
    if duration.unit.symbol == "year":
        yield float(duration.amount * 12), FACTOR
    elif duration.unit.symbol == "month" and any(other.kind == "percent" for other in known):
        yield float(duration.amount / 12), FACTOR
    elif duration.unit.symbol == "week":
        yield float(duration.amount * 7), FACTOR
