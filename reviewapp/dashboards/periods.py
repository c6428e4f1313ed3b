"""The stretch of time and the domains that a page is about, cut into columns. Days are the site's."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.dashboards.models import Bucket
from reviewapp.dashboards.totals import Totals

HOUR = timedelta(hours=1)
DAYS = (1, 7, 30, 91)
LONGEST = timedelta(max(DAYS))
_BY_WEEKS_FROM = 60


def hour_of(moment: datetime) -> datetime:
    """In UTC, where no hour comes twice."""
    return timezone.localtime(moment).replace(minute=0, second=0, microsecond=0).astimezone(UTC)


def midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time())).astimezone(UTC)


@dataclass(frozen=True)
class Period:
    days: int  # One day is the last 24 hours. More are whole days, today among them.
    domains: Sequence[str]

    @cached_property
    def edges(self) -> list[datetime]:
        if self.days == 1:
            now = hour_of(timezone.now())
            return [now + offset * HOUR for offset in range(-23, 2)]
        tomorrow, step = timezone.localdate() + timedelta(1), 7 if self.days >= _BY_WEEKS_FROM else 1
        return [midnight(tomorrow + timedelta(offset)) for offset in range(-self.days, 1, step)]

    @property
    def start(self) -> datetime:
        return self.edges[0]

    @property
    def end(self) -> datetime:
        return self.edges[-1]

    @property
    def columns(self) -> list[tuple[datetime, datetime]]:
        return list(pairwise(self.edges))

    @cached_property
    def cells(self) -> dict[str, list[Totals]]:
        """For each domain that had anything, the totals of each column."""
        cells: dict[str, list[Totals]] = defaultdict(lambda: [Totals() for _ in self.columns])
        for domain, start, figures in self._buckets().values_list("domain", "start", "figures"):
            cells[domain][bisect_right(self.edges, start) - 1].add(figures)
        return dict(sorted(cells.items()))

    @cached_property
    def by_domain(self) -> dict[str, Totals]:
        return {domain: Totals.of(columns) for domain, columns in self.cells.items()}

    @cached_property
    def by_column(self) -> list[Totals]:
        return [Totals.of(row[place] for row in self.cells.values()) for place in range(len(self.columns))]

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.by_domain.values())

    def _buckets(self) -> QuerySet[Bucket, Any]:
        within = {"start__gte": self.start, "start__lt": self.end, "domain__in": self.domains}
        return Bucket.objects.filter(daily=self.days > 1, **within)
