"""Job workers: Celery's where there is a broker, and otherwise processes that poll the Job table."""

import os
from collections.abc import Collection
from functools import partial

from django.conf import settings

from reviewapp.jobs.models import Queue
from reviewapp.jobs.polling import keep_schedule, poll
from reviewapp.jobs.registry import kinds
from reviewapp.serving.supervisor import Work, stop_signal


def default_processes() -> int:
    """One for each core that this process may use, up to four: each holds a copy of the models."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def job_workers(queues: Collection[str], processes: int) -> dict[str, Work]:
    """`processes` is for the live queue. Each other queue gets one, unless it is the only queue."""
    kinds()  # Imported before any fork, so that a replaced worker starts at once, on the same code as the others.
    counts = {queue: processes if queue == Queue.LIVE or len(queues) == 1 else 1 for queue in queues}
    if settings.REDIS_URL:
        return {f"{queue} worker": partial(_celery_worker, queue, count) for queue, count in counts.items()}
    workers: dict[str, Work] = {
        f"{queue} worker {number + 1}": partial(_polling_worker, queue)
        for queue, count in counts.items()
        for number in range(count)
    }
    return workers | ({"schedule": lambda: keep_schedule(stop_signal())} if Queue.LIVE in queues else {})


def _polling_worker(queue: str) -> None:
    _yield_if_bulk(queue)
    poll(queue, stop_signal())


def _celery_worker(queue: str, processes: int) -> None:
    from reviewapp.celery import SCHEDULE_QUEUE, app

    _yield_if_bulk(queue)
    queues = f"{queue},{SCHEDULE_QUEUE}" if queue == Queue.LIVE else queue
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(
        ["--quiet", "worker", f"--queues={queues}", f"--concurrency={processes}", f"--hostname={queue}@%h", *alone]
    )


def _yield_if_bulk(queue: str) -> None:
    if queue == Queue.BULK:
        os.nice(10)
