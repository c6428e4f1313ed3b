from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from anchors.writing import batches
from reviewapp.freshness import dates, sources
from reviewapp.freshness.models import Night, Notice
from reviewapp.freshness.telling import audiences, tell
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job

_AT = timedelta(hours=2)


@every(seconds=60)
def check_nightly() -> None:
    """Once a day from 02:00 on, so a night that the service slept through is made up, and a repeated hour is not."""
    day = (timezone.localtime() - _AT).date()
    if not Night.objects.filter(pk=day).exists():
        with transaction.atomic():
            if Night.objects.get_or_create(day=day)[1]:
                check_freshness.enqueue(tells=True)


@job("freshness", queue=Queue.BULK, retry_after=(60, 600))
def check_freshness(job: Job) -> None:
    day = timezone.localdate()
    by_date = dates.lapsed(day), dates.unrecorded_repeals(day), dates.overtaken_facts(day)
    finders = *by_date, sources.failed_comparisons(), sources.differing_facts(day)
    found = {notice.key: notice for finder in finders for notice in finder}
    with job.finishing():
        listed = set(Notice.objects.values_list("key", flat=True))
        for keys in batches(list(listed - found.keys())):
            Notice.objects.filter(key__in=keys).delete()
        Notice.objects.bulk_create([found[key] for key in found if key not in listed], 500, ignore_conflicts=True)
        if job.payload["tells"]:
            Night.objects.filter(finished_at=None).update(finished_at=timezone.now())
            tell_curators.enqueue()


@job("freshness_email", queue=Queue.BULK, retry_after=(60, 600, 3600))
def tell_curators(job: Job) -> None:
    """Its result lists the groups written to, so that a second attempt goes on from there."""
    untold = Notice.objects.filter(told=False, dismissed=False, found_at__lte=job.created_at)
    notices, job.result = list(untold.order_by("domain", "cause", "pk")), job.result or []
    for domains, addresses in audiences(notices).items():
        if list(domains) not in job.result:
            tell(addresses, [notice for notice in notices if notice.domain in domains])
            job.result.append(list(domains))
            job.change(result=job.result)
    with job.finishing():
        untold.update(told=True)
