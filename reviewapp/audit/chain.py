"""Entries are written with their events and chained in batches, so that requests never queue on the chain."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Protocol

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, models, transaction

from reviewapp.audit.models import Entry, Head

SYSTEM = "system"
_BATCH = 2000


class Named(Protocol):
    @property
    def audit_name(self) -> str: ...


def record(
    actor: Named | None,
    action: str,
    target: models.Model | None = None,
    *,
    domain: str = "",
    details: Mapping[str, object] | None = None,
) -> Entry:
    """Call it in the event's transaction. Entries are kept for good, so `details` holds digests, never users' text."""
    entry = draft(actor, action, target, domain=domain, details=details)
    entry.save()
    return entry


def draft(
    actor: Named | None,
    action: str,
    target: models.Model | None = None,
    *,
    domain: str = "",
    details: Mapping[str, object] | None = None,
) -> Entry:
    """An entry not yet saved, for `bulk_create`."""
    entry = Entry(
        actor=actor.audit_name if actor else SYSTEM,
        action=action,
        target=name_of(target) if target else "",
        domain=domain,
        body=json.dumps(dict(details or {}), cls=DjangoJSONEncoder, ensure_ascii=False),
    )
    entry.digest = entry.content_digest()
    return entry


def name_of(target: models.Model) -> str:
    return f"{target._meta.model_name}:{target.pk}"


def next_link(link: str, digest: str) -> str:
    return sha256(f"{link}{digest}".encode()).hexdigest()


def seal() -> None:
    """Chain every committed entry. Several processes may do this at once."""
    while Entry.objects.filter(sequence=None).exists() and _seal_batch() == _BATCH:
        pass


@transaction.atomic
def _seal_batch() -> int:
    # PostgreSQL locks the row; SQLite has locked the whole database since the transaction began.
    head, _ = Head.objects.select_for_update().get_or_create(pk=1)
    rows = []
    for pk, digest in Entry.objects.filter(sequence=None).order_by("id").values_list("pk", "digest")[:_BATCH]:
        head.sequence, head.link = head.sequence + 1, next_link(head.link, digest)
        rows.append((head.sequence, head.link, pk))
    with connection.cursor() as cursor:  # bulk_update's CASE expressions take fifty times as long.
        cursor.executemany("UPDATE audit_entry SET sequence = %s, link = %s WHERE id = %s", rows)
    head.save()
    return len(rows)
