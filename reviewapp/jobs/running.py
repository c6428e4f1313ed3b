"""A job is claimed by a conditional update, and every later write of that attempt is conditional on the claim."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from reviewapp.jobs.models import LEASE, Job, LeaseLost
from reviewapp.jobs.registry import kinds

logger = logging.getLogger(__name__)


def due(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.QUEUED, queue=queue, due_at__lte=timezone.now()).order_by("due_at")


def run_next(queue: str) -> bool:
    """Run the job that has waited longest. False if there is none."""
    return any(_run_if_free(job) for job in due(queue)[:8])


def run_job(job_id: int) -> None:
    """Does nothing if the job is taken, finished or not yet due, so a message may arrive any number of times."""
    for job in Job.objects.filter(pk=job_id, state=Job.State.QUEUED, due_at__lte=timezone.now()):
        _run_if_free(job)


def claim(job: Job) -> bool:
    free = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED, attempts=job.attempts)
    if not free.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=timezone.now() + LEASE):
        return False
    job.state, job.attempts = Job.State.RUNNING, job.attempts + 1
    return True


def fail(job: Job, error: str) -> None:
    """End this attempt: queue another, or give up after the last."""
    kind = kinds().get(job.kind)
    with suppress(LeaseLost), transaction.atomic():
        if kind and not kind.is_last(job):
            wait = timedelta(seconds=kind.retry_after[job.attempts - 1])
            job.change(state=Job.State.QUEUED, due_at=timezone.now() + wait, error=error)
            return
        job.change(state=Job.State.FAILED, due_at=timezone.now(), error=error)
        if kind and kind.give_up:
            kind.give_up(job)


def _run_if_free(job: Job) -> bool:
    if not claim(job):
        return False
    try:
        kind = kinds()[job.kind]
        with _kept_alive(job, kind.time_limit):
            kind.handler(job)
        if job.state == Job.State.RUNNING:
            with job.finishing():
                pass
    except LeaseLost:
        logger.warning("Job %s (%s) outlived its lease", job.pk, job.kind)
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %s", job.pk, job.kind, job.attempts)
        fail(job, type(error).__name__)
    return True


@contextmanager
def _kept_alive(job: Job, time_limit: float) -> Iterator[None]:
    ended = threading.Event()
    threading.Thread(target=_renew, args=(job, time.monotonic() + time_limit, ended), daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _renew(job: Job, limit: float, ended: threading.Event) -> None:
    while not ended.wait(min(LEASE.total_seconds() / 4, max(0, limit - time.monotonic()))):
        if time.monotonic() >= limit:
            logger.error("Job %s (%s) ran past its time limit, so its process ends", job.pk, job.kind)
            os._exit(1)  # Nothing else stops a thread that hangs. The process is replaced, and the lease runs out.
        with suppress(LeaseLost, Error):
            job.renew()
        connection.close()
