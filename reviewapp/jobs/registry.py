"""Apps declare their jobs and schedules in a module named `jobs`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.waking import wake

Handler = Callable[[Job], None]

_TIME_LIMITS = {Queue.LIVE: 300, Queue.BULK: 12 * 3600, Queue.WEBHOOKS: 300}


@dataclass(frozen=True)
class JobKind:
    name: str
    handler: Handler
    queue: Queue
    retry_after: tuple[float, ...]  # Seconds before each further attempt.
    time_limit: float  # Past this many seconds the handler is taken to hang, and its process is ended.
    give_up: Handler | None  # Runs once every attempt has failed, in the transaction that marks the job failed.

    def enqueue(self, *, delay: float = 0, **payload: Any) -> Job:
        """The job is part of the caller's transaction."""
        return self.enqueue_many([payload], delay=delay)[0]

    def enqueue_alone(self, **payload: Any) -> None:
        """Unless one of its kind is waiting or running. Two callers at one instant may still make two."""
        if not Job.objects.filter(kind=self.name, state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists():
            self.enqueue(**payload)

    def enqueue_many(self, payloads: Iterable[dict[str, Any]], *, delay: float = 0, queue: str = "") -> list[Job]:
        queue = queue or self.queue
        due_at = timezone.now() + timedelta(seconds=delay)
        jobs = Job.objects.bulk_create(
            Job(kind=self.name, queue=queue, payload=payload, due_at=due_at) for payload in payloads
        )
        if not delay:
            transaction.on_commit(lambda: wake(queue, [job.pk for job in jobs]))
        return jobs

    def is_last(self, job: Job) -> bool:
        return job.attempts > len(self.retry_after)


@dataclass(frozen=True)
class Schedule:
    seconds: float
    work: Callable[[], object]


_kinds: dict[str, JobKind] = {}
_schedules: dict[str, Schedule] = {}


def job(
    name: str,
    *,
    queue: Queue = Queue.LIVE,
    retry_after: tuple[float, ...] = (2, 10),
    time_limit: float | None = None,
    give_up: Handler | None = None,
) -> Callable[[Handler], JobKind]:
    """A handler that returns is done, and one that raises is retried. Its worker renews the lease while it lives."""

    def register(handler: Handler) -> JobKind:
        _kinds[name] = JobKind(name, handler, queue, retry_after, time_limit or _TIME_LIMITS[queue], give_up)
        return _kinds[name]

    return register


def every(*, seconds: float) -> Callable[[Callable[[], object]], Callable[[], object]]:
    """For short sweeps that are safe to skip, repeat or overlap. Anything long enqueues a job."""

    def register(work: Callable[[], object]) -> Callable[[], object]:
        _schedules[f"{work.__module__}.{work.__name__}"] = Schedule(seconds, work)
        return work

    return register


def kinds() -> dict[str, JobKind]:
    _discover()
    return _kinds


def schedules() -> dict[str, Schedule]:
    _discover()
    return _schedules


@cache
def _discover() -> None:
    autodiscover_modules("jobs")
