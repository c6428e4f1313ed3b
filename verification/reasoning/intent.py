"""Which calculation a figure was meant to be the result of."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from verification.reasoning import operations as op
from verification.reasoning.derivation import Reckoning
from verification.reasoning.operations import Operation, Term
from verification.text.languages import Language
from verification.values import Quantity

EVERYDAY = (op.SUM, op.DIFFERENCE, op.PRODUCT, op.QUOTIENT, op.SHARE, op.MARKUP, op.DISCOUNT)
_FURTHEST = 2.6  # As a factor. A figure further than this from every calculation is about something else.
# What counts against a reading, beside its distance from the stated figure.
_UNUSED, _UNHINTED, _UNEVEN, _CONSTANT, _STEP = 0.6, 0.45, 0.5, 0.25, 0.05


@dataclass(frozen=True, slots=True)
class Intent:
    term: Term
    amount: Fraction
    unused: int  # How many of the figures that called for a place in it have none.
    cost: float

    @property
    def operands(self) -> tuple[Quantity, ...]:
        return tuple(leaf.source for leaf in self.term.leaves if leaf.source)


def signs_in(term: Term, sign: int = 1) -> Iterator[tuple[Quantity, int]]:
    """Each operand, with -1 if it is taken away."""
    if term.source:
        yield term.source, sign
    for place, part in enumerate(term.parts):
        yield from signs_in(part, -sign if place and term.operation in (op.DIFFERENCE, op.DISCOUNT) else sign)


def obeys(term: Term, signs: Mapping[Quantity, int]) -> bool:
    """Does it add what the sentence says to add, and take away what it says to take away?"""
    found = dict(signs_in(term))
    return all(found.get(operand) == sign for operand, sign in signs.items())


def unhinted_steps(wording: str, language: Language) -> set[Operation]:
    """The steps that nothing in the wording calls for."""
    called_for = {"difference": (op.DIFFERENCE, op.DISCOUNT), "quotient": (op.QUOTIENT,)}
    missing = (key for key in called_for if not language.pattern("calculating", f"hints.{key}").search(wording))
    return {step for key in missing for step in called_for[key]}


def likeliest(
    stated: Quantity,
    pool: Sequence[Quantity],
    wanted: Collection[Quantity],
    signs: Mapping[Quantity, int],
    unhinted: Collection[Operation],
) -> Intent | None:
    """The calculation over `pool` that best accounts for the `wanted` figures, the wording and the stated result."""
    reckoning, said = Reckoning(stated, pool, EVERYDAY), abs(float(stated.amount))
    best: Intent | None = None
    needed = set(wanted)
    for steps in range(1, min(3, len(pool)) + 1):
        # A longer calculation can win only by coming nearer, so the search narrows as the best improves.
        if (room := best.cost - _STEP * steps if best else math.inf) <= 0:
            break
        furthest = min(_FURTHEST, math.exp(room))
        low, high = said / furthest, said * furthest
        terms = [*reckoning.near((low + high) / 2, (high - low) / 2, steps)]
        terms += [term for slip in (10, 0.1) for term in reckoning.near(said * slip, said * 1e-6, steps)]
        for term in terms:
            leaves = term.leaves
            unused = len(needed - {leaf.source for leaf in leaves})
            outdone = best and _UNUSED * unused + _STEP * steps >= best.cost
            if outdone or not (obeys(term, signs) and is_sensible(term)):
                continue
            amount = reckoning.amount(term)
            distance = abs(math.log(float(amount) / said))
            cost = (
                (0.3 if distance > 2 else distance)
                + _UNUSED * unused
                + _UNHINTED * sum(step in unhinted for step in term.operations)
                + _UNEVEN * (not stated.approximate and (amount / stated.step).denominator > 1)
                + _CONSTANT * sum(leaf.source is None for leaf in leaves)
                + _STEP * steps
            )
            if best is None or cost < best.cost:
                best = Intent(term, amount, unused, cost)
    return best


def is_sensible(term: Term) -> bool:
    """People multiply a price by a count and add like to like. They do not add counts of different things."""
    if not term.operation:
        return True
    units = {part.source.unit for part in term.parts if part.source and part.source.unit.is_count}
    adds_unlike = term.operation in (op.SUM, op.DIFFERENCE) and len(units) > 1
    by_share = term.operation is op.QUOTIENT and term.parts[1].dimension == op.RATIO
    return not adds_unlike and not by_share and all(map(is_sensible, term.parts))
