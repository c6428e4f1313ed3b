"""Figures in the shapes that the charts draw."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from reviewapp.dashboards.indicators import Indicator
from reviewapp.dashboards.periods import Period
from reviewapp.dashboards.totals import Totals

_HEIGHT, _STEP = 40, 10  # Of a card's chart, and of each of its columns.


class Column(NamedTuple):
    start: datetime
    end: datetime
    x: int
    y: int
    text: str
    tone: str


@dataclass(frozen=True, slots=True)
class Card:
    indicator: Indicator
    text: str  # Empty if there is too little data.
    tone: str
    columns: list[Column]  # Those with enough data.
    width: int
    target_y: int


class Bar(NamedTuple):
    figure: str
    label: StrOrPromise
    amount: int
    most: int


def card(indicator: Indicator, period: Period) -> Card:
    whole, values = indicator.measure(period.totals), list(map(indicator.measure, period.by_column))
    top = max(indicator.target, *(value or 0 for value in values))

    def y(value: float) -> int:
        return min(_HEIGHT - 1, round(_HEIGHT - (_HEIGHT - 2) * value / top))

    columns = [
        Column(*column, place * _STEP, y(value), indicator.show(value), indicator.tone(value))
        for place, (column, value) in enumerate(zip(period.columns, values, strict=True))
        if value is not None
    ]
    text, tone = ("", "") if whole is None else (indicator.show(whole), indicator.tone(whole))
    return Card(indicator, text, tone, columns, len(values) * _STEP, y(indicator.target))


def bars(labels: Mapping[str, StrOrPromise], totals: Totals) -> list[Bar]:
    most = int(max(totals[figure] for figure in labels)) or 1
    return [Bar(figure, label, int(totals[figure]), most) for figure, label in labels.items()]
