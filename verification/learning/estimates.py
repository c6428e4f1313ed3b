"""Rates and times with their 95% intervals."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, hypot, sqrt
from typing import NamedTuple

_Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def minus(self, other: Estimate) -> Estimate:
        """The difference of two independent estimates, by Newcombe's method."""
        difference = self.value - other.value
        below = hypot(self.value - self.low, other.high - other.value)
        above = hypot(self.high - self.value, other.value - other.low)
        return Estimate(difference, difference - below, difference + above)

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def proportion(hits: float, total: float) -> Estimate | None:
    """Wilson's interval, which stays honest for few trials and for rates near 0 or 1."""
    if total <= 0:
        return None
    rate, spread = hits / total, _Z**2 / total
    centre = (rate + spread / 2) / (1 + spread)
    margin = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return Estimate(rate, min(rate, max(0.0, centre - margin)), max(rate, min(1.0, centre + margin)))


def weighted_proportion(observations: Iterable[tuple[bool, float, int]]) -> Estimate | None:
    """Of outcomes, each with its weight and count. Uneven weights widen the interval (Kish's effective size)."""
    hits = total = squares = 0.0
    for hit, weight, count in observations:
        hits, total, squares = hits + hit * weight * count, total + weight * count, squares + weight**2 * count
    if not total:
        return None
    size = total**2 / squares
    return proportion(min(1.0, hits / total) * size, size)


def quantile(ordered: Sequence[float], share: float) -> Estimate | None:
    """With the interval between two order statistics, which assumes no shape."""
    if not ordered:
        return None
    last = len(ordered) - 1
    place, margin = share * last, _Z * sqrt(len(ordered) * share * (1 - share))
    return Estimate(
        ordered[round(place)], ordered[max(0, floor(place - margin))], ordered[min(last, ceil(place + margin))]
    )
