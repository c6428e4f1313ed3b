from datetime import UTC, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from reviewapp.dashboards.figures import Stretch
from reviewapp.dashboards.heat import HeatRow
from reviewapp.dashboards.labels import describe
from reviewapp.dashboards.periods import HOUR, Period

register = template.Library()

_CELL = '<td class="shade{}"><a href="{}" title="{}: {count}">{count}</a></td>'


@register.simple_tag(takes_context=True)
def behind(context: template.Context, word: str, detail: object = "", domain: str = "", when: Any = None) -> str:
    """The address of the answers behind a figure: in the page's domains and period, unless others are given."""
    figure = f"{word}:{detail}" if detail else word
    return _address(figure, domain or context["domain"]) + _between(when or context["period"])


@register.simple_tag
def heat_cells(row: HeatRow, period: Period) -> str:
    """There are thousands of cells, which a template would take too long over."""
    address, stamps = _address(f"kind:{row.kind}", row.domain), _stamps(tuple(period.columns))
    cells = (
        format_html(_CELL, cell.shade, address + between, label, count=cell.errors) if cell.errors else "<td></td>"
        for cell, (between, label) in zip(row.cells, stamps, strict=True)
    )
    return mark_safe("".join(cells))


@register.filter
def kind_label(kind: str) -> str:
    return describe(f"kind:{kind}")


@register.filter
def column_label(column: tuple[datetime, ...]) -> str:
    return f"{localtime(column[0]):{'%H:%M' if column[1] - column[0] == HOUR else '%m-%d'}}"


@register.filter
def duration(minutes: float | None) -> str:
    if minutes is None:
        return "–"
    if minutes < 120:
        return _("%(number)s min") % {"number": f"{minutes:.1f}"}
    if minutes < 48 * 60:
        return _("%(number)s h") % {"number": f"{minutes / 60:.1f}"}
    return _("%(number)s days") % {"number": f"{minutes / (24 * 60):.1f}"}


def _address(figure: str, domain: str) -> str:
    return f"{reverse('behind')}?figure={quote(figure)}&domain={quote(domain)}"


def _between(stretch: Any) -> str:
    return f"&start={stretch.start.astimezone(UTC):%Y-%m-%dT%H:%MZ}&end={stretch.end.astimezone(UTC):%Y-%m-%dT%H:%MZ}"


@lru_cache(maxsize=16)
def _stamps(columns: tuple[tuple[datetime, datetime], ...]) -> list[tuple[str, str]]:
    return [(_between(Stretch(*column)), column_label(column)) for column in columns]
