"""Buckets are counted anew from their rows, never added to, so counting twice does no harm."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import chain, groupby
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Trunc
from django.utils import timezone

from reviewapp.dashboards.figures import Stretch, shares_of_answers, shares_of_decisions
from reviewapp.dashboards.models import Bucket, Reckoning
from reviewapp.dashboards.periods import HOUR, LONGEST, hour_of, midnight
from reviewapp.dashboards.totals import Totals
from reviewapp.review.models import Decision, Review
from reviewapp.submissions.models import Run, Submission

ANSWERS_A_SLICE = 2000
_OVERLAP = timedelta(minutes=2)  # For transactions that commit late, and scores that follow their check.
_SETTLING = 25  # Hours in which the budget may yet push an item out of the queue, which leaves no time stamp.


def count_up(report: Callable[[int, int], None] = lambda done, total: None) -> None:
    """Bring every hour that has changed up to date. The first call counts the whole history."""
    now, last = timezone.now(), Reckoning.objects.filter(time_zone=settings.TIME_ZONE).first()
    oldest = midnight(timezone.localdate(now) - LONGEST)
    Bucket.objects.filter(**({"start__lt": oldest} if last else {})).delete()
    hours = _changed_hours(last.until - _OVERLAP if last else oldest)
    if last and hour_of(last.until) != hour_of(now):
        hours |= {hour_of(now) - back * HOUR for back in range(_SETTLING)}
    days = [(day, list(own)) for day, own in groupby(sorted(h for h in hours if h >= oldest), timezone.localdate)]
    for number, (day, own) in enumerate(reversed(days)):
        report(number, len(days))
        _count_day(day, own)
    Reckoning.objects.update_or_create(pk=1, defaults={"until": now, "time_zone": settings.TIME_ZONE})


def _changed_hours(since: datetime) -> set[datetime]:
    runs = Run.objects.filter(pk__gte=UUID(int=int(since.timestamp() * 1000) << 80))  # An id starts with its time.
    decisions = Decision.objects.filter(created_at__gte=since)
    reviews = Review.objects.filter(state__in=Review.State.values, opened_at__gte=since)
    stamps = [
        (runs, "submission__created_at"),
        (reviews, "submission__created_at"),
        (decisions, "review__submission__created_at"),
        (decisions, "review__decisions__created_at"),  # Their own, and those of first decisions that awaited them.
    ]
    found = (rows.values_list(Trunc(column, "hour", tzinfo=UTC), flat=True).distinct() for rows, column in stamps)
    # Where local time is not whole hours from UTC, an hour of UTC lies in two buckets.
    return {hour_of(hour + offset) for hour in chain(*found) for offset in (timedelta(), HOUR - timedelta(seconds=1))}


def _count_day(day: date, hours: Sequence[datetime]) -> None:
    totals: dict[tuple[datetime, str], Totals] = defaultdict(Totals)
    for stretch in _stretches(hours):
        for share in chain(shares_of_answers([stretch]), shares_of_decisions([stretch])):
            totals[hour_of(share.at), share.domain].add(share.figures)
    start, end = midnight(day), midnight(day + timedelta(1))
    with transaction.atomic():
        Bucket.objects.filter(daily=False, start__in=hours).delete()
        _store(totals.items(), daily=False)
        days: dict[tuple[datetime, str], Totals] = defaultdict(Totals)
        for bucket in Bucket.objects.filter(daily=False, start__gte=start, start__lt=end):
            days[start, bucket.domain].add(bucket.figures)
        Bucket.objects.filter(daily=True, start=start).delete()
        _store(days.items(), daily=True)


def _stretches(hours: Sequence[datetime]) -> Iterator[Stretch]:
    """Neighbouring hours are read together."""
    for _, run in groupby(enumerate(hours), lambda numbered: numbered[1] - numbered[0] * HOUR):
        together = [hour for _, hour in run]
        yield from _slices(together[0], together[-1] + HOUR)


def _slices(start: datetime, end: datetime) -> Iterator[Stretch]:
    """A stretch's rows are held in memory, and a busy hour has millions."""
    while start < end:
        later = Submission.objects.filter(created_at__gt=start, created_at__lt=end).order_by("created_at")
        cut = later.values_list("created_at", flat=True)[ANSWERS_A_SLICE:].first() or end
        yield Stretch(start, cut)
        start = cut


def _store(totals: Iterable[tuple[tuple[datetime, str], Totals]], *, daily: bool) -> None:
    Bucket.objects.bulk_create(
        Bucket(domain=domain, daily=daily, start=start, figures=figures) for (start, domain), figures in totals
    )
