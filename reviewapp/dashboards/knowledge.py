"""The health of the knowledge."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from anchors.models import Fact, Term, Work
from reviewapp.dashboards.totals import Totals, ratio
from reviewapp.feedback.models import Proposal

SOON = timedelta(days=30)
_SHOWN = 15


def coverage(totals: Totals) -> float | None:
    """Of the answers that claim something, the share that there was something to check against."""
    claiming = totals["answers"] - totals["verdict:no_claims"]
    return ratio(claiming - totals["verdict:unverified"], claiming)


def pending_proposals(domains: Sequence[str]) -> dict[str, int]:
    return _by_domain(Proposal.objects.filter(state=Proposal.State.PENDING, domain__in=domains))


def expiring_counts(domains: Sequence[str]) -> Totals:
    return Totals.of(map(_by_domain, _expiring(domains)))


def expiring_first(domains: Sequence[str]) -> list[Any]:
    firsts = (row for rows in _expiring(domains) for row in rows.order_by("valid_until")[:_SHOWN])
    return sorted(firsts, key=lambda row: row.valid_until)[:_SHOWN]


def _expiring(domains: Sequence[str]) -> Iterator[QuerySet[Any]]:
    today = timezone.localdate()
    for model in Fact, Term, Work:
        yield model.objects.filter(domain__in=domains, valid_until__range=(today, today + SOON))


def _by_domain(rows: QuerySet[Any]) -> dict[str, int]:
    return dict(rows.values_list("domain").annotate(Count("pk")).order_by())
