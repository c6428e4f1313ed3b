import os
import time
from dataclasses import dataclass
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float

    def __str__(self):
        return f"{1000 * self.wall:,.0f} ({1000 * self.cpu:,.0f})"


def _cpu():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def cost_of(action, rounds=1):
    """Of the round whose CPU time is the median."""
    costs = []
    for _ in range(rounds):
        cpu, wall = _cpu(), time.perf_counter()
        action()
        costs.append(Cost(_cpu() - cpu, time.perf_counter() - wall))
    return sorted(costs)[len(costs) // 2]


@dataclass
class Row:
    feature: str
    interface: str
    sizes: str
    first: Cost | None
    second: Cost | None
    outcome: str
    failed: bool = False

    def __str__(self):
        cells = (self.feature, self.interface, self.sizes, self.first or "", self.second or "", self.outcome)
        return f"| {' | '.join(map(str, cells))} |"


def growth(feature, interface, size, unit, first, second):
    return Row(
        feature, interface, f"{size:,} → {10 * size:,} {unit}", first, second, f"CPU × {second.cpu / first.cpu:.1f}"
    )
