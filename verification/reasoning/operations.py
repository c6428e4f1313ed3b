"""The steps that a calculation may take, and which dimensions each accepts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from verification.values import Quantity

NUMBER = ""  # A count, or a bare number.
FACTOR = "factor"  # A measure read as "so many times", like the 12 days in "$150 a day for 12 days".
RATIO = "ratio"

_Binary = Callable[[float, float], float]


@dataclass(frozen=True, slots=True, eq=False)
class Operation:
    template: str
    dimension: Callable[[str, str], str | None]  # Of the result; None where the step makes no sense.
    apply: _Binary
    left: _Binary  # The left operand, from the result and the right one.
    right: _Binary  # The right operand, from the result and the left one.


def _alike(a: str, b: str) -> str | None:
    return a if a == b != FACTOR else None


def _scaled(a: str, b: str) -> str | None:
    return (NUMBER if a == FACTOR else a) if b in (NUMBER, FACTOR, RATIO) else None


def _divided(a: str, b: str) -> str | None:
    return NUMBER if a == b else _scaled(a, b)


def _compared(a: str, b: str) -> str | None:
    return RATIO if a == b != FACTOR else None


def _by_share(a: str, b: str) -> str | None:
    return a if b == RATIO and a != FACTOR else None


SUM = Operation("{} + {}", _alike, lambda a, b: a + b, lambda t, b: t - b, lambda t, a: t - a)
DIFFERENCE = Operation("{} − {}", _alike, lambda a, b: a - b, lambda t, b: t + b, lambda t, a: a - t)
PRODUCT = Operation("{} × {}", _scaled, lambda a, b: a * b, lambda t, b: t / b, lambda t, a: t / a)
QUOTIENT = Operation("{} ÷ {}", _divided, lambda a, b: a / b, lambda t, b: t * b, lambda t, a: a / t)
SHARE = Operation("{} ÷ {}", _compared, lambda a, b: a / b, lambda t, b: t * b, lambda t, a: a / t)
MARKUP = Operation(
    "{} × (1 + {})", _by_share, lambda a, b: a * (1 + b), lambda t, b: t / (1 + b), lambda t, a: t / a - 1
)
DISCOUNT = Operation(
    "{} × (1 − {})", _by_share, lambda a, b: a * (1 - b), lambda t, b: t / (1 - b), lambda t, a: 1 - t / a
)
BEFORE_MARKUP = Operation(
    "{} ÷ (1 + {})", _by_share, lambda a, b: a / (1 + b), lambda t, b: t * (1 + b), lambda t, a: a / t - 1
)
BEFORE_DISCOUNT = Operation(
    "{} ÷ (1 − {})", _by_share, lambda a, b: a / (1 - b), lambda t, b: t * (1 - b), lambda t, a: 1 - a / t
)
RISE = Operation("{} ÷ {} − 1", _compared, lambda a, b: a / b - 1, lambda t, b: b * (1 + t), lambda t, a: a / (1 + t))
FALL = Operation("1 − {} ÷ {}", _compared, lambda a, b: 1 - a / b, lambda t, b: b * (1 - t), lambda t, a: a / (1 - t))
OPERATIONS = (SUM, DIFFERENCE, PRODUCT, QUOTIENT, SHARE, MARKUP, DISCOUNT, BEFORE_MARKUP, BEFORE_DISCOUNT, RISE, FALL)


class Term(NamedTuple):
    """A figure at hand, a constant, or one step over two terms."""

    value: float
    dimension: str
    used: int  # One bit for each figure in it, so that none is used twice.
    source: Quantity | None = None
    operation: Operation | None = None
    parts: tuple[Term, ...] = ()

    @property
    def leaves(self) -> list[Term]:
        return [leaf for part in self.parts for leaf in part.leaves] if self.parts else [self]

    @property
    def operations(self) -> list[Operation]:
        return [*(step for part in self.parts for step in part.operations), self.operation] if self.operation else []

    @property
    def formula(self) -> str:
        if not self.operation:
            return self.source.text if self.source else f"{self.value:g}"
        return self.operation.template.format(*(f"({p.formula})" if p.parts else p.formula for p in self.parts))


def combined(operation: Operation, a: Term, b: Term) -> Term | None:
    if a.used & b.used or (dimension := operation.dimension(a.dimension, b.dimension)) is None:
        return None
    try:
        value = operation.apply(a.value, b.value)
    except ZeroDivisionError:
        return None
    return Term(value, dimension, a.used | b.used, None, operation, (a, b)) if value > 0 else None
