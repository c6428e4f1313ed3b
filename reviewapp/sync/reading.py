"""What an arrival holds, read as any imported table is."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _

from anchors.files import LARGEST_FILE
from anchors.models import Entry, Rule
from anchors.problems import Problem, Refused, Unreadable
from anchors.tables.columns import column_named
from anchors.tables.reading import TableFile
from reviewapp.outbound.client import Call, send
from reviewapp.outbound.replies import CallFailed, Cause
from reviewapp.sync.models import Arrival, file_name


class Patience(NamedTuple):
    seconds: float
    most_bytes: int


PATIENT, HURRIED = Patience(300, LARGEST_FILE), Patience(3, 1_000_000)


def fetch(arrival: Arrival, patience: Patience) -> bytes:
    """Raise CallFailed, or Refused if it is not the file that the event described."""
    if arrival.file:
        with default_storage.open(arrival.file) as kept:
            return bytes(kept.read())
    if not arrival.feed.may_fetch(arrival.url):
        raise Refused([Problem("file", _("it is no longer in the feed's folder"))])
    secret, asked_at = arrival.feed.secret.reveal(), timezone.now()
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    reply = send(Call(arrival.url, patience.seconds, headers=headers, most_bytes=patience.most_bytes))
    reply.require_ok()
    if not reply.body.strip():
        raise CallFailed(Cause.MALFORMED)
    if arrival.is_comparison:  # An export from last night must not undo this morning's events.
        modified = parse_http_date_safe(reply.headers.get("last-modified", ""))
        arrival.at = min(asked_at, datetime.fromtimestamp(modified, UTC)) if modified else asked_at
    elif sha256(reply.body).hexdigest() != arrival.sha256:
        raise Refused([Problem(str(file_name(arrival.url)), _("its SHA-256 is not the one that the event gave"))])
    return reply.body


def entries_of(arrival: Arrival, table: bytes) -> tuple[list[Entry], list[Entry]]:
    """Those to save and those to delete. Raise Refused, with every bad row."""
    domain = arrival.feed.domain_id
    if arrival.url:
        name = file_name(arrival.url)
        return _read(name.name, table, name.suffix.lower(), domain), []
    saved = _read("rows", _lines(arrival.rows), ".jsonl", domain)
    deleted = _read("deleted", _lines([_with_a_value(row) for row in arrival.deleted]), ".jsonl", domain)
    gone = {(entry.noun(), entry.key) for entry in deleted}
    if both := [entry for entry in saved if (entry.noun(), entry.key) in gone]:
        raise Refused(Problem("deleted", _("“%(entry)s” is among the rows too") % {"entry": entry}) for entry in both)
    return saved, deleted


def _read(name: str, data: bytes, suffix: str, domain: str) -> list[Entry]:
    table = TableFile(name, domain, [domain])
    try:
        if data:
            table.read(data, suffix)
    except Unreadable as error:
        table.problems.append(Problem(name, str(error)))
    if any(isinstance(entry, Rule) for entry in table.entries):
        table.problems.append(Problem(name, _("a feed carries terms and facts, not rules")))
    if table.problems:
        raise Refused(table.problems)
    for entry in table.entries:
        entry.key = entry.compute_key()
    return table.entries


def _lines(rows: Sequence[Mapping[str, Any]]) -> bytes:
    return "\n".join(json.dumps(row) for row in rows).encode()


def _with_a_value(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """A fact is deleted by its key, of which the value is no part."""
    columns = set(map(column_named, row))
    return {**row, "value": "deleted"} if "subject" in columns and "value" not in columns else row
