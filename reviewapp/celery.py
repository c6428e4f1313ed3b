"""Celery carries two messages, and neither holds any state: run this job, and run this schedule."""

from celery import Celery
from django.conf import settings

from reviewapp.jobs import running
from reviewapp.jobs.polling import guarded
from reviewapp.jobs.registry import schedules
from reviewapp.jobs.waking import RUN_JOB

SCHEDULE_QUEUE = "schedule"  # Apart from the jobs, so that a backlog never holds up a sweep.

app = Celery("anchorwatch", broker=settings.REDIS_URL)
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "global_keyprefix": "anchorwatch:",
        "socket_connect_timeout": 5,
        "socket_timeout": 10,
        # An acknowledgement that Redis misses keeps its place in the prefetch for good, and the worker takes no more.
        "ack_emulation": False,
    },
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    CELERY_DB_REUSE_MAX=1000,  # Otherwise Celery reconnects to the database for every task.
)


@app.task(name=RUN_JOB)  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    guarded(lambda: running.run_job(job_id))


@app.task(name="anchorwatch.run_schedule")  # type: ignore[untyped-decorator]
def run_schedule(name: str) -> None:
    guarded(schedules()[name].work)


def beat_schedule() -> dict[str, object]:
    return {
        name: {
            "task": run_schedule.name,
            "args": [name],
            "schedule": schedule.seconds,
            "options": {"queue": SCHEDULE_QUEUE, "expires": max(schedule.seconds, 30)},
        }
        for name, schedule in schedules().items()
    }
