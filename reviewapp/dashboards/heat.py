"""Errors by domain, kind and time."""

from dataclasses import dataclass
from datetime import datetime
from math import ceil, sqrt
from typing import NamedTuple

from reviewapp.dashboards.periods import Period

SHADES = 5
_MARKED = 3


class HeatCell(NamedTuple):
    start: datetime
    end: datetime
    errors: int
    shade: int


@dataclass(frozen=True, slots=True)
class HeatRow:
    domain: str
    kind: str
    total: int
    rank: int | None  # Of the top three.
    cells: list[HeatCell]


def heat_map(period: Period) -> list[HeatRow]:
    """The most errors first. An answer with two kinds of error is in two rows."""
    totals = [(n, domain, kind) for domain, own in period.by_domain.items() for kind, n in own.each("kind").items()]
    totals.sort(key=lambda row: (-row[0], *row[1:]))
    counts = [[int(cell[f"kind:{kind}"]) for cell in period.cells[domain]] for _, domain, kind in totals]
    hottest, columns = max(map(max, counts), default=1), period.columns
    return [
        HeatRow(
            domain,
            kind,
            int(total),
            rank if rank <= _MARKED else None,
            [HeatCell(*column, n, ceil(SHADES * sqrt(n / hottest))) for column, n in zip(columns, row, strict=True)],
        )
        for rank, ((total, domain, kind), row) in enumerate(zip(totals, counts, strict=True), 1)
    ]
