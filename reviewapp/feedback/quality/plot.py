"""The tuning curve in the coordinates of its SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from verification.learning.tuning import Point

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 620, 14, 250
_TICKS = 4


@dataclass(frozen=True)
class Plot:
    points: Sequence[Point]
    current: Point | None
    budget: int

    @property
    def widest(self) -> float:
        """A round number, so that the ticks are too."""
        step = max(1.0, *(point.reviews_a_day for point in self.points)) / _TICKS
        unit = 10.0 ** floor(log10(step))
        return ceil(step / unit) * unit * _TICKS

    def line(self) -> str:
        return " ".join(self._pair(point, point.caught.value) for point in self.points)

    def band(self) -> str:
        upper = (self._pair(point, point.caught.high) for point in self.points)
        return " ".join([*upper, *(self._pair(point, point.caught.low) for point in reversed(self.points))])

    def dots(self) -> list[tuple[int, int, Point]]:
        return [(self._x(point.reviews_a_day), _y(point.caught.value), point) for point in self.points]

    def here(self) -> tuple[int, int] | None:
        return (self._x(self.current.reviews_a_day), _y(self.current.caught.value)) if self.current else None

    def budget_line(self) -> int | None:
        return self._x(self.budget) if self.budget <= self.widest else None

    def across(self) -> list[tuple[int, str]]:
        loads = (self.widest * tick / _TICKS for tick in range(_TICKS + 1))
        return [(self._x(load), f"{load:g}") for load in loads]

    def up(self) -> list[tuple[int, str]]:
        return [(_y(tick / _TICKS), f"{tick / _TICKS:.0%}") for tick in range(_TICKS + 1)]

    def _pair(self, point: Point, share: float) -> str:
        return f"{self._x(point.reviews_a_day)},{_y(share)}"

    def _x(self, load: float) -> int:
        return round(_LEFT + (_RIGHT - _LEFT) * load / self.widest)


def _y(share: float) -> int:
    return round(_BOTTOM - (_BOTTOM - _TOP) * share)
