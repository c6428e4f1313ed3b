import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every
from reviewapp.jobs.running import due, fail
from reviewapp.jobs.waking import wake

logger = logging.getLogger(__name__)

_BATCH = 500
_KEPT = timedelta(days=7)


@every(seconds=2)
def sweep() -> None:
    """Take back the jobs of workers that died, and wake workers for jobs whose message was lost or never sent."""
    lapsed = Job.objects.filter(state=Job.State.RUNNING, due_at__lt=timezone.now())
    for job in lapsed[:_BATCH]:
        try:
            with transaction.atomic():
                if lapsed.filter(pk=job.pk).update(error=""):  # Its worker may have renewed the lease just now.
                    fail(job, "The worker stopped")
        except Exception:
            logger.exception("Job %s (%s) could not be given up", job.pk, job.kind)
    for queue in Queue:
        waiting = due(queue).filter(due_at__lt=timezone.now() - timedelta(seconds=1))
        wake(queue, list(waiting.values_list("pk", flat=True)[:_BATCH]), again=True)


@every(seconds=60)
def forget_finished_jobs() -> None:
    ended = [Job.State.DONE, Job.State.FAILED]
    Job.objects.filter(state__in=ended, queue__in=Queue.values, due_at__lt=timezone.now() - _KEPT).delete()
