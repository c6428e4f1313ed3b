"""Deliveries go out many at a time, with a share for each endpoint, so that a slow one holds up no other."""

import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait
from datetime import timedelta
from uuid import uuid4

from django.db.models import QuerySet
from django.utils import timezone
from standardwebhooks import Webhook

from reviewapp.outbound.client import Call, start
from reviewapp.outbound.replies import CallFailed, Reply
from reviewapp.webhooks.models import Delivery, Endpoint
from reviewapp.webhooks.outcomes import Sent, record_outcomes

TIMEOUT = 15
_CLAIM = timedelta(seconds=TIMEOUT + 10)  # If the sender is killed, this is when another takes over.
_AT_ONCE = 32  # For each endpoint.
_SHIFT = 15  # Seconds of taking on deliveries. With the last one's timeout, it fits in a graceful shutdown.


def ready_endpoints() -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(enabled=True, paused_until__lte=timezone.now())


def due(endpoint: Endpoint) -> QuerySet[Delivery]:
    return endpoint.deliveries.filter(state=Delivery.State.PENDING, due_at__lte=timezone.now())


def send_due() -> None:
    shift_ends = time.monotonic() + _SHIFT
    flying: list[Sent] = []
    while True:
        if time.monotonic() < shift_ends:
            busy = Counter(sent.delivery.endpoint_id for sent in flying)
            flying += [_send(d) for to in ready_endpoints() for d in _claim(to, _AT_ONCE - busy[to.pk])]
        if not flying:
            return
        replies = [sent.reply for sent in flying]
        if wait(replies, timeout=0.5, return_when=FIRST_COMPLETED).done:
            landed = wait(replies, timeout=0.05).done  # Those close behind share its commit.
            record_outcomes([sent for sent in flying if sent.reply in landed])
            flying = [sent for sent in flying if sent.reply not in landed]


def _claim(endpoint: Endpoint, most: int) -> list[Delivery]:
    ids, claim = list(due(endpoint).order_by("due_at").values_list("pk", flat=True)[:most]), uuid4()
    due(endpoint).filter(pk__in=ids).update(claim=claim, due_at=timezone.now() + _CLAIM)
    return list(endpoint.deliveries.filter(pk__in=ids, claim=claim))


def _send(delivery: Delivery) -> Sent:
    try:
        reply = start(Call(delivery.endpoint.url, TIMEOUT, "POST", _headers(delivery), delivery.body.encode()))
    except CallFailed as failure:
        reply = Future[Reply]()
        reply.set_exception(failure)
    return Sent(delivery, reply, timezone.now())


def _headers(delivery: Delivery) -> dict[str, str]:
    now = timezone.now()
    signers = map(Webhook, delivery.endpoint.secrets_at(now))
    return {
        "Content-Type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signer.sign(delivery.message_id, now, delivery.body) for signer in signers),
    }
