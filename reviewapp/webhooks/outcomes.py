"""What a reply, or the lack of one, does to its delivery and its endpoint."""

import random
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from reviewapp.outbound.replies import CallFailed, Cause, Reply
from reviewapp.webhooks.endpoints import switch_off
from reviewapp.webhooks.models import Attempt, Delivery, Endpoint

_HOUR = 3600
WAITS = (5, 30, 120, 600, 1800, *(hours * _HOUR for hours in (2, 5, 10, 14, 20, 24)))  # Just over three days.
_GIVEN_UP_AFTER = timedelta(days=3)
_OVERLOADED = (429, 502, 504)
_PAUSE = 5


@dataclass(frozen=True, slots=True)
class Sent:
    delivery: Delivery
    reply: Future[Reply]
    at: datetime


@transaction.atomic
def record_outcomes(landed: Sequence[Sent]) -> None:
    """A delivery that was erased or resent meanwhile is left as it is."""
    rows = Delivery.objects.filter(pk__in=[sent.delivery.pk for sent in landed]).select_for_update().order_by("pk")
    claims = dict(rows.values_list("pk", "claim"))
    outcomes = [(sent, _failure(sent)) for sent in landed if claims.get(sent.delivery.pk) == sent.delivery.claim]
    Attempt.objects.bulk_create(_attempt(sent, failure) for sent, failure in outcomes)
    delivered = [sent.delivery for sent, failure in outcomes if not failure]
    Delivery.objects.filter(pk__in=[delivery.pk for delivery in delivered]).update(state=Delivery.State.DELIVERED)
    recovered = Endpoint.objects.filter(pk__in={d.endpoint_id for d in delivered}, failing_since__isnull=False)
    recovered.update(failing_since=None)
    for sent, failure in outcomes:
        if failure:
            _try_later(sent.delivery, failure)
            _note_trouble(sent.delivery.endpoint, failure)


def _failure(sent: Sent) -> CallFailed | None:
    try:
        sent.reply.result().require_ok()
    except CallFailed as failure:
        return failure
    return None


def _attempt(sent: Sent, failure: CallFailed | None) -> Attempt:
    return Attempt(
        delivery=sent.delivery,
        at=sent.at,
        milliseconds=max(0, (timezone.now() - sent.at) // timedelta(milliseconds=1)),
        status=failure.status if failure else sent.reply.result().status,
        cause=failure.cause if failure else "",
    )


def _try_later(delivery: Delivery, failure: CallFailed) -> None:
    if delivery.failures < len(WAITS):
        wait = max(WAITS[delivery.failures] * random.uniform(1, 1.1), min(failure.retry_after or 0, WAITS[-1]))
        delivery.due_at = timezone.now() + timedelta(seconds=wait)
    else:
        delivery.state = Delivery.State.FAILED
    delivery.failures += 1
    delivery.save(update_fields=["state", "due_at", "failures"])


def _note_trouble(endpoint: Endpoint, failure: CallFailed) -> None:
    now, row = timezone.now(), Endpoint.objects.filter(pk=endpoint.pk)
    row.filter(failing_since=None).update(failing_since=now)
    if failure.status in _OVERLOADED or failure.cause is Cause.TIMEOUT or failure.retry_after:
        row.update(paused_until=now + timedelta(seconds=min(failure.retry_after or _PAUSE, _HOUR)))
    if failure.status == 410 or row.filter(failing_since__lt=now - _GIVEN_UP_AFTER).exists():
        switch_off(endpoint, failure)
