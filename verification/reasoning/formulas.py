"""Calculations that are common, but too long for the search: lists, averages and compound growth."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, product

from verification.values import Quantity
from verification.values.units import UNITS

_MOST_PERIODS = 1200
_MOST_OF_A_KIND = 3


def in_unit_of(stated: Quantity, figures: Sequence[Quantity]) -> list[Fraction]:
    alike = (q for q in figures if q.dimension == stated.dimension or not q.dimension)
    return [stated.unit.from_base(q.base) if q.dimension else q.amount for q in alike]


def sums_a_run(stated: Quantity, figures: Sequence[Quantity]) -> bool:
    """Is it the sum or the mean of some figures that stand in a row, or the first of them less the rest?"""
    amounts = in_unit_of(stated, figures)
    for start, first in enumerate(amounts):
        for count, total in enumerate(accumulate(amounts[start:]), 1):
            results = (total, total / count, 2 * first - total, total - 2 * amounts[start + count - 1])
            if count > 1 and any(map(stated.is_rounding_of, results if count > 2 else results[1:2])):
                return True
    return False


def _grown(principal: float, rate: float, periods: float) -> Iterator[float]:
    for growth in ((1 + rate) ** periods, (1 - rate) ** periods if rate < 1 else 1):
        yield from (principal * growth, abs(principal * (growth - 1)))
    if rate and periods:
        instalment = principal * rate / (1 - (1 + rate) ** -periods)
        yield from (instalment, instalment * periods, instalment * periods - principal)


def compounds(stated: Quantity, figures: Sequence[Quantity]) -> bool:
    """Is it an amount grown or repaid at some rate over some term?"""
    rates = [float(q.base) for q in figures if q.kind == "percent" and 0 < q.base < 1]
    terms = [float(q.base / UNITS["year"].factor) for q in figures if q.kind == "duration"]
    terms += [
        float(q.amount) for q in figures if q.kind != "percent" and q.amount.denominator == 1 and 1 < q.amount < 60
    ]
    principals = [100.0] if stated.kind == "percent" else [float(amount) for amount in in_unit_of(stated, figures)]
    choices = product(*(found[:_MOST_OF_A_KIND] for found in (principals, rates, terms)), (1, 4, 12))
    return any(
        stated.is_rounding_of(Fraction(result))
        for principal, rate, term, often in choices
        if 0.01 < term * often < _MOST_PERIODS and rate * term < 20 and rate > 1e-9
        for result in _grown(principal, rate / often, term * often)
    )
