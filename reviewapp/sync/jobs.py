from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job
from reviewapp.outbound.replies import CallFailed
from reviewapp.sync.applying import fail, settle
from reviewapp.sync.models import Affected, Arrival, Feed
from reviewapp.sync.reading import HURRIED
from reviewapp.sync.tracing import Tracer

_COMPARED_AT = timedelta(hours=1)  # An hour before the freshness check, which reports a comparison that failed.
_LONGEST_DELAY = 900
_TRACED_AT_ONCE = 500
_KEPT = timedelta(days=90)


def _give_up(job: Job) -> None:
    for arrival in Arrival.objects.filter(pk=job.payload["arrival"], state=Arrival.State.PENDING):
        fail(arrival, *arrival.report.get("problems", ["It could not be applied. The log says why."]))


@job("sync", queue=Queue.BULK, retry_after=(10, 120, 900), give_up=_give_up)
def fetch_and_apply(job: Job) -> None:
    pending = Arrival.objects.filter(pk=job.payload["arrival"], state=Arrival.State.PENDING)
    try:
        if pending.exists():
            settle(job.payload["arrival"])
    except CallFailed as failure:
        pending.update(report={"problems": [str(failure)]})
        raise


@job("sync_small", give_up=_give_up)
def apply_if_small(job: Job) -> None:
    """On the live queue, where no import is ahead of it. A large or slow file is left to the bulk queue."""
    try:
        if Arrival.objects.filter(pk=job.payload["arrival"]).exists():
            settle(job.payload["arrival"], patience=HURRIED)
    except CallFailed as failure:
        fetch_and_apply.enqueue(delay=min(failure.retry_after or 0, _LONGEST_DELAY), **job.payload)


@transaction.atomic
def compare(feed: Feed, message_id: str) -> Arrival:
    """Once for each id."""
    arrival, is_new = feed.arrivals.get_or_create(message_id=message_id, defaults={"url": feed.url})
    if is_new:
        fetch_and_apply.enqueue(arrival=arrival.pk)
    return arrival


@every(seconds=60)
def compare_daily() -> None:
    message_id = f"comparison.{(timezone.localtime() - _COMPARED_AT).date()}"  # A sender's ids hold no dot.
    for feed in Feed.objects.filter(enabled=True).exclude(arrivals__message_id=message_id):
        if feed.has_table:
            compare(feed, message_id)


@every(seconds=10)
def trace_changes() -> None:
    if Arrival.objects.filter(untraced=True).exists():
        find_affected.enqueue_alone()


@job("sync_trace", queue=Queue.BULK)
def find_affected(job: Job) -> None:
    untraced = Arrival.objects.filter(untraced=True).select_related("feed", "revision").order_by("pk")
    if first := untraced.first():
        domain = first.feed.domain_id
        tracer = Tracer(domain, list(untraced.filter(feed__domain=domain)[:_TRACED_AT_ONCE]))
        affected = tracer.affected()
        with job.finishing():
            mine = untraced.filter(pk__in=[arrival.pk for arrival in tracer.arrivals])
            left = set(mine.select_for_update(of=["self"]))  # A feed may have been removed, or another job come first.
            mine.update(untraced=False, traced_in_part=tracer.in_part)
            Affected.objects.bulk_create([row for row in affected if row.arrival in left], 1000)


@every(seconds=3600)
def forget_old_arrivals() -> None:
    Arrival.objects.filter(created_at__lt=timezone.now() - _KEPT).exclude(state=Arrival.State.HELD).delete()
