"""Whether, and how, a stated figure follows from the figures at hand."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from verification.reasoning.calendar import CalendarDerivation, derive_by_calendar
from verification.reasoning.operands import dimension_of, is_operand, operands
from verification.reasoning.operations import NUMBER, OPERATIONS, QUOTIENT, RATIO, Operation, Term
from verification.reasoning.search import Search
from verification.values import Moment, Quantity, Value
from verification.values.units import BARE

# By number of steps, how many of the figures at hand are tried. Past these, nearly any number can be made.
_MOST_OPERANDS = {1: 24, 2: 10, 3: 6}
_DECOYS = (-4, -3, -2, -1, 1, 2, 3, 4)
_APPROXIMATION = 0.18


class Reckoning:
    """Calculations over some figures that give something of the stated figure's kind."""

    def __init__(
        self, stated: Quantity, known: Sequence[Quantity], operations: Sequence[Operation] = OPERATIONS
    ) -> None:
        self.stated = stated
        leaves = operands(stated, known)
        self._search = Search(leaves, operations)
        self._scale = float(stated.unit.factor) if dimension_of(stated) == RATIO else 1.0
        self._dimensions = [dimension_of(stated)]
        if stated.unit is BARE:
            self._dimensions += sorted({leaf.dimension for leaf in leaves} - {NUMBER, RATIO})
        elif stated.kind in ("quantity", "duration") and not stated.unit.is_count:
            self._dimensions.append(NUMBER)  # $1,000 at $200 a month takes 5 months.

    def amount(self, term: Term) -> Fraction:
        """A result, in the stated unit."""
        return Fraction(f"{term.value / self._scale:.12g}")

    def near(self, amount: float, reach: float, steps: int) -> Iterator[Term]:
        low, high = max(amount - reach, amount / 1000) * self._scale, (amount + reach) * self._scale
        return (term for dimension in self._dimensions for term in self._search.within(low, high, dimension, steps))

    def giving(self, figure: Quantity, steps: int) -> Iterator[Term]:
        amount = abs(float(figure.amount))
        reach = max(float(figure.step), amount * _APPROXIMATION if figure.approximate else 0)
        return (term for term in self.near(amount, reach, steps) if self.gives(figure, term))

    def gives(self, figure: Quantity, term: Term) -> bool:
        stated, true = abs(figure.amount), self.amount(term)
        if figure.rounds(stated, true):
            return True
        # A result may be cut short rather than rounded, and boxes and months come whole.
        whole = term.operation is QUOTIENT and term.dimension == NUMBER
        return abs(stated - true) < figure.step and (whole or (stated < true and true - stated < true / 50))


@dataclass(frozen=True)
class Derivation:
    reckoning: Reckoning
    term: Term

    @property
    def steps(self) -> int:
        return len(self.term.operations)

    @property
    def operands(self) -> tuple[Value, ...]:
        return tuple(leaf.source for leaf in self.term.leaves if leaf.source)

    @property
    def formula(self) -> str:
        return self.term.formula

    @cached_property
    def chance(self) -> float:
        """How often a wrong figure, as round as this one and near it, would follow in as few steps."""
        stated = self.reckoning.stated
        amounts = (abs(stated.amount) + offset * _grain(stated) for offset in _DECOYS)
        decoys = [replace(stated, amount=amount) for amount in amounts if amount > 0]
        lengths = range(1, self.steps + 1)
        hits = sum(any(next(self.reckoning.giving(decoy, n), None) for n in lengths) for decoy in decoys)
        return (hits + 0.25) / (len(decoys) + 0.25)


def _grain(stated: Quantity) -> Fraction:
    """The distance to the next figure that looks as round: 100 for 1,200, and 5 for 135."""
    grain, amount = stated.step, abs(stated.amount)
    while amount % (grain * 10) == 0 and grain * 50 <= amount:
        grain *= 10
    return grain * 5 if amount % (grain * 5) == 0 and grain * 25 <= amount else grain


def distinct_operands(known: Iterable[Value]) -> list[Quantity]:
    """Each figure once, but twice where one text repeats it: 20% off, then another 20%."""
    kept: dict[tuple[Fraction, str], list[Quantity]] = {}
    for value in known:
        if isinstance(value, Quantity) and is_operand(value):
            same = kept.setdefault((value.amount, value.unit.symbol), [])
            if not same or (len(same) == 1 and value.kind == "percent"):
                same.append(value)
            elif value.per and not same[0].per:
                same[0] = value
    return [quantity for same in kept.values() for quantity in same]


def derive(stated: Value, known: Sequence[Value], steps: int = 3) -> Derivation | CalendarDerivation | None:
    """The shortest calculation that gives `stated`. Put the likeliest operands first: the last may not be tried."""
    known = [value for value in known if value is not stated]
    if by_calendar := derive_by_calendar(stated, [value for value in known if isinstance(value, Moment)], known):
        return by_calendar
    if not isinstance(stated, Quantity) or not is_operand(stated):
        return None
    quantities = distinct_operands(known)
    for length in range(1, steps + 1):
        reckoning = Reckoning(stated, quantities[: _MOST_OPERANDS[length]])
        if terms := [term for term, _ in zip(reckoning.giving(stated, length), range(20), strict=False)]:
            exact = min(terms, key=lambda term: (abs(reckoning.amount(term) - abs(stated.amount)), term.used))
            return Derivation(reckoning, exact)
    return None
