from django.conf import settings
from rest_framework.exceptions import APIException

from reviewapp.jobs.models import Job, Queue


class BacklogFull(APIException):
    status_code = 503
    default_code = "backlog_full"
    wait = 30  # Sent as Retry-After.


def require_room() -> None:
    """So that callers who outrun the workers are told so, and the queue does not grow without bound."""
    waiting = Job.objects.filter(state=Job.State.QUEUED, queue__in=[Queue.LIVE, Queue.BULK])
    if waiting[settings.BACKLOG - 1 :].exists():
        raise BacklogFull(f"{settings.BACKLOG:,} answers already wait for a worker. Nothing was stored; try later.")
