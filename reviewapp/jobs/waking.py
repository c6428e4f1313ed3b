"""A Celery message only wakes a worker. One that is lost costs a few seconds, until the next sweep."""

import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings

logger = logging.getLogger(__name__)

RUN_JOB = "anchorwatch.run_job"
_PAUSE_SECONDS = 5
_FAIL_FAST = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}


class _Publisher:
    """Publishes from a thread of its own, so that no request waits for a broker that is down or frozen."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "publisher")
        self.paused_until = 0.0

    def publish(self, queue: str, job_ids: Sequence[int], again: bool) -> None:
        from reviewapp.celery import app

        if time.monotonic() < self.paused_until:
            return
        try:
            with app.connection_for_write(transport_options=app.conf.broker_transport_options | _FAIL_FAST) as broker:
                if again and broker.default_channel.queue_declare(queue).message_count >= len(job_ids):
                    return
                for job_id in job_ids:
                    app.send_task(RUN_JOB, [job_id], queue=queue, connection=broker, retry=False)
        except Exception as error:  # kombu and redis each raise kinds of their own.
            self.paused_until = time.monotonic() + _PAUSE_SECONDS
            logger.warning("Redis cannot be reached (%s); jobs wait in the database", type(error).__name__)


_publisher = _Publisher()


def wake(queue: str, job_ids: Sequence[int], *, again: bool = False) -> None:
    """With no broker there is nobody to wake: workers poll the table.

    `again` sends nothing while the broker holds as many messages as that, so a backlog is not sent over and over.
    """
    if settings.REDIS_URL and job_ids:
        _publisher.thread.submit(_publisher.publish, queue, job_ids, again)
