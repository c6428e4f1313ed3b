"""A number or a range, with its unit, rate and bound."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from verification.text.spans import Span
from verification.values.base import Edit, Relation, Value
from verification.values.measures import relate
from verification.values.numerals import decimal_text
from verification.values.restating import restated, with_amounts
from verification.values.units import BARE, Unit

_ROUNDING_REACH = Fraction(5, 100)
_APPROXIMATION_REACH = Fraction(17, 100)
_KINDS = {"": "number", "time": "duration", "ratio": "percent", "percentage point": "percent"}


class Bound(StrEnum):
    EXACT = ""
    AT_MOST = "≤"
    UNDER = "<"
    AT_LEAST = "≥"
    OVER = ">"

    @property
    def direction(self) -> int:
        """1 for a floor, -1 for a ceiling."""
        return 0 if not self else 1 if self in "≥>" else -1


@dataclass(slots=True, kw_only=True, eq=False)
class Quantity(Value):
    amount: Fraction
    number_span: Span  # The figure alone; of a range, from its first figure to its last.
    high: Fraction | None = None
    figure_spans: tuple[Span, ...] = ()  # Empty where the wording cannot take another figure: 一年半, 两三天.
    step: Fraction = Fraction(1)  # The value of the last digit written.
    unit: Unit = BARE
    other_units: tuple[Unit, ...] = ()  # What else the spelling may mean: pounds, $, 度.
    unit_span: Span | None = None
    per: tuple[Unit, ...] = ()
    bound: Bound = Bound.EXACT
    bound_span: Span | None = None
    approximate: bool = False
    recurring: bool = False  # "Every 8 hours".
    ordinal: bool = False

    @property
    def dimension(self) -> str:
        return self.unit.dimension

    @property
    def base(self) -> Fraction:
        return self.unit.to_base(self.amount)

    @property
    def base_high(self) -> Fraction | None:
        return None if self.high is None else self.unit.to_base(self.high)

    @property
    def kind(self) -> str:
        return "money" if self.unit.is_money else _KINDS.get(self.dimension, "quantity")

    @property
    def normal(self) -> str:
        figures = "–".join(decimal_text(amount) for amount in (self.amount, self.high) if amount is not None)
        units = "/".join(unit.symbol for unit in (self.unit, *self.per))
        return f"{self.bound}{'~' if self.approximate else ''}{figures} {units}".strip()

    def relation(self, other: Value) -> Relation:
        if isinstance(other, Quantity):
            return relate(self, other)
        return other.relation(self) if self.unit is BARE else Relation.INCOMPARABLE

    def is_rounding_of(self, amount: Fraction) -> bool:
        """Is this a fair way to say `amount`, which is in the same unit?"""
        return self.rounds(self.amount, amount)

    def rounds(self, stated: Fraction, true: Fraction) -> bool:
        gap, step = abs(stated - true), self.step
        if not self.approximate:
            return gap <= step / 2 and gap <= abs(true) * _ROUNDING_REACH
        if stated == 1 == step:  # "Nearly a day".
            return gap <= 2 * _APPROXIMATION_REACH
        while stated and stated % (step * 10) == 0:
            step *= 10
        near = gap <= abs(true) * _ROUNDING_REACH and gap <= step * 2
        return near or (gap < step and gap <= abs(true) * _APPROXIMATION_REACH)

    def admits(self, other: Quantity) -> bool:
        """Does all of `other` lie in this range, or on the right side of this bound?"""
        if other.dimension == self.dimension:
            low, high = other.base, other.base if other.base_high is None else other.base_high
        elif BARE in (self.unit, other.unit) or (self.unit.is_count and other.unit.is_count):
            low, high = self.unit.to_base(other.amount), self.unit.to_base(other.high or other.amount)
        else:
            return False
        floor, ceiling = self.base, self.base if self.base_high is None else self.base_high
        return {
            Bound.EXACT: floor <= low and high <= ceiling,
            Bound.AT_MOST: high <= ceiling,
            Bound.UNDER: high < ceiling,
            Bound.AT_LEAST: low >= floor,
            Bound.OVER: low > floor,
        }[self.bound]

    def bounded(self, direction: int) -> Quantity:
        """This as a floor (1) or a ceiling (-1), if it is not one already."""
        return self if self.bound else replace(self, bound=Bound.AT_LEAST if direction > 0 else Bound.AT_MOST)

    def with_amount(self, amount: Fraction) -> Edit:
        """This, with another amount of the same unit."""
        return with_amounts(self, (amount,), self.unit) or Edit(self.number_span, self.written(self.number_span))

    def restate(self, other: Value) -> Edit | None:
        return restated(self, other) if isinstance(other, Quantity) else None
