from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job
from reviewapp.submissions.erasing import erase_older_than
from reviewapp.submissions.models import IdempotencyRecord

IDEMPOTENCY_KEPT = timedelta(days=7)


@job("erase_old_texts", queue=Queue.BULK)
def erase_old_texts(job: Job) -> None:
    job.result = {"erased": erase_older_than(job.payload["days"])}


@every(seconds=3600)
def apply_retention() -> None:
    IdempotencyRecord.objects.filter(created_at__lt=timezone.now() - IDEMPOTENCY_KEPT).delete()
    if settings.RETENTION_DAYS > 0:
        erase_old_texts.enqueue(days=settings.RETENTION_DAYS)
