"""Every calculation of a given length whose result falls in an interval.

All one-step results are tabled. A longer calculation is found by undoing its last step and looking the rest up.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from verification.reasoning.operations import DIFFERENCE, OPERATIONS, PRODUCT, SUM, Operation, Term, combined

_MOST_LOOKUPS = 20_000
_Table = dict[str, tuple[list[float], list[Term]]]
_Undoing = tuple[
    Operation, Term, bool, str
]  # The last step, one operand, whether it is the left, the other's dimension.


def _table(terms: Sequence[Term]) -> _Table:
    table: _Table = {}
    for term in sorted(terms, key=lambda term: term.value):
        values, members = table.setdefault(term.dimension, ([], []))
        values.append(term.value)
        members.append(term)
    return table


class Search:
    def __init__(self, leaves: Sequence[Term], operations: Sequence[Operation] = OPERATIONS) -> None:
        self._leaves, self._operations = leaves, operations
        self._undoings: dict[str, list[_Undoing]] = {}
        self._lookups_left = 0

    def within(self, low: float, high: float, dimension: str, steps: int) -> Iterator[Term]:
        """Stops early once it has done a fixed amount of work."""
        self._lookups_left = _MOST_LOOKUPS
        if steps == 1:
            return self._undone(low, high, dimension, 0)
        return self._within(low, high, dimension, steps)

    @cached_property
    def _given(self) -> _Table:
        return _table(self._leaves)

    @cached_property
    def _one_step(self) -> _Table:
        terms = (
            combined(operation, a, b)
            for first, (_, lefts) in self._given.items()
            for second, (_, rights) in self._given.items()
            for operation in self._operations
            if operation.dimension(first, second) is not None
            for a in lefts
            for b in rights
            if a.used < b.used or first != second or operation not in (SUM, PRODUCT)
        )
        return _table([term for term in terms if term])

    def _within(self, low: float, high: float, dimension: str, steps: int) -> Iterator[Term]:
        if steps < 2:
            return iter(self._looked_up(low, high, dimension, steps))
        return self._longer(low, high, dimension, steps)

    def _looked_up(self, low: float, high: float, dimension: str, steps: int) -> list[Term]:
        values, terms = (self._one_step if steps else self._given).get(dimension, ([], []))
        found = terms[bisect_left(values, low) : bisect_right(values, high)]
        self._lookups_left -= 1 + len(found)
        return found

    def _longer(self, low: float, high: float, dimension: str, steps: int) -> Iterator[Term]:
        yield from self._undone(low, high, dimension, steps - 1)
        if steps == 3:  # Two products added up, or one taken from the other.
            for first in self._one_step.get(dimension, ([], []))[1]:
                for operation in (SUM, DIFFERENCE):
                    ends = sorted((operation.right(low, first.value), operation.right(high, first.value)))
                    seconds = self._looked_up(ends[0], ends[1], dimension, 1) if self._lookups_left > 0 else ()
                    yield from filter(None, (combined(operation, first, second) for second in seconds))

    def _undone(self, low: float, high: float, dimension: str, steps: int) -> Iterator[Term]:
        for operation, known, on_left, needed in self._last_steps(dimension):
            if self._lookups_left <= 0:
                return
            undo = operation.right if on_left else operation.left
            try:
                start, end = undo(low, known.value), undo(high, known.value)
            except ZeroDivisionError:
                continue
            if start > end:
                start, end = end, start
            for rest in self._within(start, end, needed, steps) if end > 0 else ():
                if term := combined(operation, known, rest) if on_left else combined(operation, rest, known):
                    yield term

    def _last_steps(self, dimension: str) -> list[_Undoing]:
        if dimension not in self._undoings:
            dimensions = sorted({*self._given, "", "ratio"})
            self._undoings[dimension] = [
                (operation, leaf, on_left, other)
                for operation in self._operations
                for own, (_, leaves) in self._given.items()
                for other in dimensions
                for on_left in ((False,) if operation is SUM else (False, True))
                if operation.dimension(*((own, other) if on_left else (other, own))) == dimension
                for leaf in leaves
            ]
        return self._undoings[dimension]
