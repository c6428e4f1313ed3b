"""The two scales on which a policy places an answer."""

from collections.abc import Iterable
from enum import StrEnum


class Risk(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Action(StrEnum):
    """The mildest first."""

    PASS = "pass"
    CORRECT = "correct"
    FLAG = "flag"
    HOLD = "hold"
    BLOCK = "block"

    @property
    def withholds(self) -> bool:
        return self in (Action.HOLD, Action.BLOCK)


def highest(risks: Iterable[Risk]) -> Risk:
    return max(risks, key=list(Risk).index, default=Risk.LOW)


def strongest(actions: Iterable[Action]) -> Action:
    return max(actions, key=list(Action).index, default=Action.PASS)
