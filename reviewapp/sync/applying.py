"""An arrival is applied whole, held whole or refused whole, and only once."""

from functools import partial
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet

from anchors.changes import Conflict
from anchors.models import Revision
from anchors.problems import Refused
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.curation.applying import auditor
from reviewapp.curation.importing.service import summary_of_changes
from reviewapp.sync.differences import Difference, deletes_too_many, difference_of
from reviewapp.sync.models import Arrival, Feed, Owned
from reviewapp.sync.reading import PATIENT, Patience, entries_of, fetch
from reviewapp.sync.telling import tell_curators

_TRIES = 8
_BATCH = 2000
_MOST_PROBLEMS = 50


def settle(pk: int, approver: User | None = None, patience: Patience = PATIENT) -> Arrival:
    """Raise CallFailed if its file cannot be had, and Conflict if other writers keep coming first."""
    arrival = Arrival.objects.select_related("feed").get(pk=pk)
    if arrival.state == (Arrival.State.HELD if approver else Arrival.State.PENDING):
        try:
            _settle(arrival, fetch(arrival, patience) if arrival.url else b"", approver)
        except Refused as refusal:
            fail(arrival, *map(str, refusal.problems[:_MOST_PROBLEMS]))
    arrival.refresh_from_db()
    return arrival


def fail(arrival: Arrival, *problems: str) -> None:
    _close(arrival, Arrival.State.FAILED, report={"problems": problems})


@transaction.atomic
def decline(arrival: Arrival, user: User | None) -> None:
    if arrival.state == Arrival.State.HELD and _close(arrival, Arrival.State.DECLINED):
        record(user, "sync.declined", arrival, domain=arrival.feed.domain_id)


def _settle(arrival: Arrival, table: bytes, approver: User | None) -> None:
    for tries_left in reversed(range(_TRIES)):
        arrival.feed.refresh_from_db()
        if not _unchanged(arrival).exists():
            return
        difference = difference_of(arrival, *entries_of(arrival, table))
        try:
            if not approver and deletes_too_many(arrival.feed, difference):
                _hold(arrival, difference, table)
            else:
                _apply(arrival, difference, approver)
            return
        except Conflict:
            if not tries_left:
                raise


def _apply(arrival: Arrival, difference: Difference, approver: User | None) -> None:
    def commit(revision: Revision | None) -> None:
        _take_turn(arrival, difference)
        outcome = {"revision": revision, "untraced": bool(revision), "report": _report(difference)}
        if not _close(arrival, Arrival.State.APPLIED, unapproved_deletions=difference.deletions, **outcome):
            raise Conflict
        if approver:
            arrival.feed.arrivals.filter(unapproved_deletions__gt=0).update(unapproved_deletions=0)
        if revision:
            auditor(approver, "knowledge.synced")(revision)

    if not difference.changes.apply(approver, f"Sync: {arrival.feed.name}", then=commit):
        with transaction.atomic():
            commit(None)


def _take_turn(arrival: Arrival, difference: Difference) -> None:
    """Raise Conflict if another arrival has been applied since this difference was worked out."""
    feed = arrival.feed
    whole_at = feed.whole_at | dict.fromkeys(difference.whole, arrival.at.isoformat())
    if not Feed.objects.filter(pk=feed.pk, version=feed.version).update(version=F("version") + 1, whole_at=whole_at):
        raise Conflict
    Owned.objects.bulk_create(
        difference.stamps,
        _BATCH,
        update_conflicts=True,
        update_fields=["at", "deleted"],
        unique_fields=["feed", "noun", "key"],
    )
    feed.owned.filter(deleted=True, noun__in=difference.whole, at__lte=arrival.at).delete()


@transaction.atomic
def _hold(arrival: Arrival, difference: Difference, table: bytes) -> None:
    """The file is kept, so that what a curator approves is what they were shown."""
    held = {"state": Arrival.State.HELD, "at": arrival.at, "report": _report(difference)}
    if not _unchanged(arrival).update(**held):
        return
    if table:
        name = default_storage.save(f"sync/{arrival.pk}", ContentFile(table))
        Arrival.objects.filter(pk=arrival.pk).update(file=name)
    if arrival.is_comparison:
        waiting = arrival.feed.arrivals.filter(pk__lt=arrival.pk, state=Arrival.State.HELD)
        for older in (older for older in waiting if older.is_comparison):
            decline(older, None)
    record(None, "sync.held", arrival, domain=arrival.feed.domain_id, details={"counts": difference.changes.counts})
    tell_curators.enqueue(arrival=arrival.pk)


def _close(arrival: Arrival, state: Arrival.State, **outcome: Any) -> bool:
    closed = _unchanged(arrival).update(state=state, at=arrival.at, rows=[], deleted=[], file="", **outcome)
    if closed and arrival.file:
        transaction.on_commit(partial(default_storage.delete, arrival.file))
    return bool(closed)


def _unchanged(arrival: Arrival) -> QuerySet[Arrival]:
    return Arrival.objects.filter(pk=arrival.pk, state=arrival.state)


def _report(difference: Difference) -> dict[str, Any]:
    return summary_of_changes(difference.changes) | {"late": difference.late}
