"""Changes to endpoints. The audit chain names their server alone, as the rest of an address may be a secret."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.accounts.models import Actor, User
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.outbound.addresses import origin
from reviewapp.outbound.mail import send_email
from reviewapp.outbound.replies import CallFailed
from reviewapp.outbound.secrets import Secret, new_signing_secret
from reviewapp.webhooks.events import address
from reviewapp.webhooks.models import Delivery, Endpoint

_CHANGEOVER = timedelta(days=1)


@transaction.atomic
def save_endpoint(endpoint: Endpoint, by: Actor | None = None) -> str | None:
    """A new endpoint's secret is returned, this once."""
    secret = None if endpoint.secret else _give_secret(endpoint)
    endpoint.failing_since, endpoint.paused_until = None, timezone.now()
    endpoint.save()
    details = {name: getattr(endpoint, name) for name in ("name", "events", "domains", "key_id", "enabled")}
    record(by, "webhook.saved", endpoint, details=details | {"server": origin(endpoint.url)[1]})
    return secret


@transaction.atomic
def rotate_secret(endpoint: Endpoint, by: Actor | None = None) -> str:
    try:
        endpoint.old_secret = Secret.of(endpoint.secret.reveal())
        endpoint.old_secret_until = timezone.now() + _CHANGEOVER
    except CallFailed:  # It was sealed with another install's key, so it cannot go on signing.
        endpoint.old_secret_until = None
    secret = _give_secret(endpoint)
    endpoint.save(update_fields=["secret", "old_secret", "old_secret_until"])
    record(by, "webhook.rotated", endpoint)
    return secret


@transaction.atomic
def delete_endpoint(endpoint: Endpoint, by: Actor | None = None) -> None:
    record(by, "webhook.deleted", endpoint, details={"name": endpoint.name})
    endpoint.delete()


@transaction.atomic
def resend(endpoint: Endpoint, deliveries: QuerySet[Delivery], by: Actor | None = None) -> int:
    """Each keeps its id, and begins its three days anew."""
    count = deliveries.update(state=Delivery.State.PENDING, failures=0, due_at=timezone.now(), claim=None)
    _wake(endpoint)
    record(by, "webhook.resent", endpoint, details={"deliveries": count})
    return count


@transaction.atomic
def send_test(endpoint: Endpoint) -> None:
    address([endpoint], "webhook.test", {})
    _wake(endpoint)


def switch_off(endpoint: Endpoint, failure: CallFailed) -> None:
    if Endpoint.objects.filter(pk=endpoint.pk, enabled=True).update(enabled=False):
        record(None, "webhook.disabled", endpoint, details={"cause": failure.cause, "status": failure.status})
        tell_admins.enqueue(name=endpoint.name, failure=str(failure))


@job("webhook_disabled", queue=Queue.BULK, retry_after=(60, 600, 3600))
def tell_admins(job: Job) -> None:
    name, failure = job.payload["name"], job.payload["failure"]
    advice = "Enable it again on the Webhooks page. Deliveries that are waiting are sent then."
    admins = User.objects.with_role(Role.ADMIN, "").values_list("email", flat=True)
    send_email(f"The webhook “{name}” was switched off", f"{failure}\n\n{advice}", admins)


def _wake(endpoint: Endpoint) -> None:
    Endpoint.objects.filter(pk=endpoint.pk).update(paused_until=timezone.now())


def _give_secret(endpoint: Endpoint) -> str:
    secret = new_signing_secret()
    endpoint.secret = Secret.of(secret)
    return secret
