"""What the readers of an answer's reasoning report."""

from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction

from verification.values import Edit, Quantity, Value


class Certainty(IntEnum):
    LIKELY = 1  # The best reading of the text, but there may be another.
    PROVEN = 2
    BEYOND_DOUBT = 3  # Nothing else could be meant, so the correction needs nobody to look at it.


@dataclass(frozen=True, slots=True)
class Calculation:
    stated: Value
    operands: tuple[Value, ...]
    formula: str
    correction: Edit | None = None  # None if it is right.
    certainty: Certainty = Certainty.PROVEN


def rounded_like(stated: Quantity, amount: Fraction) -> Edit:
    """The stated figure with another amount: exact if that is short, else as precise as the stated one."""
    exact = (amount * 100).denominator == 1 and not stated.approximate
    step = min(stated.step, Fraction(1) if stated.approximate else Fraction(1, 10 if stated.kind == "percent" else 100))
    return stated.with_amount(amount if exact else round(amount / step) * step)
