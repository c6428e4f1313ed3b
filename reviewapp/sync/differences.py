"""What an arrival would change. For each row the latest word stands, in whatever order the words arrive."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from anchors.changes import ChangeSet
from anchors.models import Entry, Fact, Term
from anchors.writing import batches
from reviewapp.sync.models import Arrival, Feed, Owned

Identity = tuple[str, str]  # A noun and a key.

_MODELS: dict[str, type[Entry]] = {"fact": Fact, "term": Term}
_MOST_DELETED, _DELETED_WITHIN = 0.05, timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Difference:
    changes: ChangeSet
    stamps: Sequence[Owned]
    whole: Collection[str]  # The kinds of row of which this is the newest whole table.
    late: int  # Rows of which something newer is known.

    @property
    def deletions(self) -> int:
        return sum(change.action == "removed" for change in self.changes.changes)


def deletes_too_many(feed: Feed, difference: Difference) -> bool:
    """With those of the last day, or many small events could empty a feed."""
    if not difference.deletions:
        return False
    lately = feed.arrivals.filter(created_at__gte=timezone.now() - _DELETED_WITHIN)
    earlier: int = lately.aggregate(rows=Sum("unapproved_deletions", default=0))["rows"]
    return earlier + difference.deletions > _MOST_DELETED * (earlier + feed.owned.filter(deleted=False).count())


def difference_of(arrival: Arrival, saved: Sequence[Entry], deleted: Sequence[Entry]) -> Difference:
    feed, is_table = arrival.feed, bool(arrival.url)
    sent = {(entry.noun(), entry.key): entry for entry in saved}
    gone = {(entry.noun(), entry.key) for entry in deleted}
    owned = _owned(feed, None if is_table else [*sent, *gone])
    outdated = {noun for noun, at in feed.whole_at.items() if datetime.fromisoformat(at) > arrival.at}
    whole = ({noun for noun, _ in sent} or set(_MODELS)) - outdated if is_table else set()
    live = {identity for identity, row in owned.items() if not row.deleted}
    gone |= {identity for identity in live - sent.keys() if identity[0] in whole}
    late = {i for i in (*sent, *gone) if i[0] in outdated or (i in owned and owned[i].at > arrival.at)}
    saving, deleting = [identity for identity in sent if identity not in late], gone - late
    stamps = [
        Owned(feed=feed, noun=noun, key=key, at=arrival.at, deleted=(noun, key) in deleting)
        for noun, key in (*(i for i in saving if not (is_table and i in live)), *deleting)
    ]
    changes = ChangeSet.diff([sent[identity] for identity in saving], _stored(feed, deleting & live))
    return Difference(changes, stamps, whole, len(late))


def _owned(feed: Feed, only: Sequence[Identity] | None) -> dict[Identity, Any]:
    mine = feed.owned.filter(noun__in=_MODELS).values_list("noun", "key", "at", "deleted", named=True)
    found = [mine] if only is None else [mine.filter(key__in=[key for _, key in batch]) for batch in batches(only)]
    return {(row.noun, row.key): row for rows in found for row in rows}


def _stored(feed: Feed, identities: Collection[Identity]) -> list[Entry]:
    """A row that another feed sends too stays."""
    found: list[Entry] = []
    for noun, model in _MODELS.items():
        shared = Owned.objects.filter(feed__in=Feed.objects.exclude(pk=feed.pk), noun=noun, deleted=False)
        for keys in batches([key for kind, key in identities if kind == noun]):
            found += model.objects.filter(key__in=keys).exclude(key__in=shared.filter(key__in=keys).values("key"))
    return found
