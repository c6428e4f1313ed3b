"""How each check is doing."""

from collections import defaultdict
from dataclasses import dataclass

from reviewapp.dashboards.periods import Period
from reviewapp.dashboards.totals import ratio
from reviewapp.submissions.models import RunText, Submission
from verification.checks.registry import CHECKS
from verification.learning.estimates import Estimate, proportion, quantile

TIMED = 300  # Of the newest answers.


@dataclass(frozen=True, slots=True)
class CheckRow:
    name: str
    hits: int  # Answers in which it found something.
    overruled: int
    precision: Estimate | None
    degraded: float | None  # The share of answers whose first check it did not finish.
    median: Estimate | None  # In milliseconds.
    slow: Estimate | None  # The 95th percentile.


def check_rows(period: Period) -> list[CheckRow]:
    totals, times = period.totals, _milliseconds(period)
    names = {*(check.id for check in CHECKS), *totals.each("hits"), *totals.each("degraded")}
    rows = [
        CheckRow(
            name,
            int(totals[f"hits:{name}"]),
            int(totals[f"overruled:{name}"]),
            proportion(totals[f"upheld:{name}"], totals[f"upheld:{name}"] + totals[f"overruled:{name}"]),
            ratio(totals[f"degraded:{name}"], totals["answers"]),
            quantile(sorted(times[name]), 0.5),
            quantile(sorted(times[name]), 0.95),
        )
        for name in names
    ]
    return sorted(rows, key=lambda row: (-row.hits, row.name))


def _milliseconds(period: Period) -> dict[str, list[float]]:
    """Each check's time is in the answer's trace."""
    answers = Submission.objects.filter(domain__in=period.domains, created_at__gte=period.start, run__isnull=False)
    runs = list(answers.order_by("-created_at").values_list("run", flat=True)[:TIMED])
    times = defaultdict(list)
    for result in RunText.objects.filter(pk__in=runs).values_list("result", flat=True):
        for step in result["audit_log"]:
            for name, milliseconds in step.get("check_ms", {}).items():
                times[name].append(milliseconds)
    return times
