from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job
from reviewapp.webhooks.models import Delivery
from reviewapp.webhooks.sending import due, ready_endpoints, send_due

KEPT = timedelta(days=30)


@job("send_webhooks", queue=Queue.WEBHOOKS, retry_after=())
def send_webhooks(job: Job) -> None:
    """Each delivery keeps its own count of tries, so this job needs none."""
    send_due()


@every(seconds=1)
def wake_sender() -> None:
    waiting = Job.objects.filter(state=Job.State.QUEUED, queue=Queue.WEBHOOKS)
    if any(due(endpoint).exists() for endpoint in ready_endpoints()) and not waiting.exists():
        send_webhooks.enqueue()


@job("forget_deliveries", queue=Queue.BULK)
def forget_deliveries(job: Job) -> None:
    while ids := list(_old_deliveries().values_list("pk", flat=True)[:500]):
        Delivery.objects.filter(pk__in=ids).only("pk").delete()


@every(seconds=3600)
def trim_log() -> None:
    if _old_deliveries().exists():
        forget_deliveries.enqueue()


def _old_deliveries() -> QuerySet[Delivery]:
    cut = timezone.now() - KEPT
    return Delivery.objects.filter(created_at__lt=cut, due_at__lt=cut)
