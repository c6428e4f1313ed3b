"""The answers behind a figure. The buckets say which hours hold them, so a rare one is found as fast as any."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models.fields.json import KeyTransform

from reviewapp.dashboards.figures import OF_DECISIONS, Stretch, shares_of_answers, shares_of_decisions
from reviewapp.dashboards.models import Bucket
from reviewapp.dashboards.periods import HOUR, hour_of


def answers_behind(figure: str, domains: Sequence[str], start: datetime, end: datetime, rows: slice) -> list[UUID]:
    """Those rows of the list, which has the newest hour first."""
    hours = Bucket.objects.filter(daily=False, start__gte=start, start__lt=end, domain__in=domains)
    holding = hours.filter(figures__has_key=figure).order_by("-start")[: rows.stop + len(domains)]
    stretches, skipped, counted = [], 0, 0
    for hour, domain, count in sorted(holding.values_list("start", "domain", KeyTransform(figure, "figures")))[::-1]:
        if counted + count <= rows.start:
            skipped += count
        elif counted < rows.stop:
            stretches.append(Stretch(hour, hour + HOUR, domain))
        counted += count
    if not stretches:
        return []
    read = shares_of_decisions if figure.partition(":")[0] in OF_DECISIONS else shares_of_answers
    shares = [share for share in read(stretches) if figure in share.figures]
    shares.sort(key=lambda share: (hour_of(share.at), share.domain, share.at, share.submission), reverse=True)
    return [share.submission for share in shares[rows.start - skipped : rows.stop - skipped]]
