"""The embedded worker and schedule: with no broker, they watch the Job table and the clock."""

import logging
import time
from collections.abc import Callable
from threading import Event

from django.db import connection

from reviewapp.jobs.registry import schedules
from reviewapp.jobs.running import run_next

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 0.2


def poll(queue: str, stopping: Event) -> None:
    """One job at a time, so that a job which crashes its process takes no other with it."""
    while not stopping.is_set():
        if not guarded(lambda: run_next(queue), stopping):
            stopping.wait(_IDLE_SECONDS)


def keep_schedule(stopping: Event) -> None:
    next_at = dict.fromkeys(schedules(), 0.0)
    while not stopping.is_set():
        name = min(next_at, key=next_at.__getitem__)
        if not stopping.wait(max(0, next_at[name] - time.monotonic())):
            guarded(schedules()[name].work, stopping)
            next_at[name] = time.monotonic() + schedules()[name].seconds


def guarded(work: Callable[[], object], stopping: Event | None = None) -> object:
    """Outlive any failure, such as the database's restart, and begin again on a new connection."""
    try:
        return work()
    except Exception:
        logger.exception("Background work failed")
        connection.close()
        if stopping:
            stopping.wait(1)
        return None
