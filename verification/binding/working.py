"""A stated value as the result of a calculation. The figures in play are tried before those of the whole context."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verification.binding.figures import figure_key
from verification.reasoning.derivation import Derivation, derive
from verification.values import Quantity, Value

_NEAR_POOL, _WHOLE_POOL = 6, 20


@dataclass(frozen=True, slots=True)
class Working:
    steps: int
    chance: float  # How often a wrong value would have followed too.
    depth: int  # How far down the figures at hand, the likeliest first, it had to reach.
    in_play: float  # The share of its operands that the user or the answer gave.
    exact: bool  # It needs no rounding.


def work_out(value: Value, in_play: Sequence[Value], context: Iterable[Value]) -> Working | None:
    operands = _distinct(value, in_play, context)
    pools = [operands[:_NEAR_POOL], operands][: 1 + (len(operands) > _NEAR_POOL)]
    for steps, pool in ((steps, pool) for steps in (1, 2) for pool in pools):
        if derivation := derive(value, pool, steps):
            used = derivation.operands
            return Working(
                derivation.steps,
                derivation.chance,
                depth=max(map(operands.index, used), default=0),
                in_play=sum(operand in in_play for operand in used) / max(1, len(used)),
                exact=not (isinstance(value, Quantity) and isinstance(derivation, Derivation))
                or derivation.reckoning.amount(derivation.term) == abs(value.amount),
            )
    return None


def _distinct(value: Value, *groups: Iterable[Value]) -> list[Value]:
    known: dict[object, Value] = {}
    for operand in (operand for group in groups for operand in group):
        is_itself = (operand.span, operand.text) == (value.span, value.text)
        if not is_itself and operand.confidence >= 0.9 and operand.kind not in ("identifier", "locator", "version"):
            known.setdefault((figure_key(operand), operand.kind), operand)
        if len(known) == _WHOLE_POOL:
            break
    return list(known.values())
