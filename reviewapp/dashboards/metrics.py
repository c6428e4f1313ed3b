"""The dashboards' figures for Prometheus. One with too little data is left out, never sent as 0."""

from collections.abc import Iterable, Iterator, Sequence

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from reviewapp.dashboards.checks import check_rows
from reviewapp.dashboards.heat import heat_map
from reviewapp.dashboards.indicators import INDICATORS
from reviewapp.dashboards.knowledge import coverage, expiring_counts, pending_proposals
from reviewapp.dashboards.models import Alert, Reckoning
from reviewapp.dashboards.periods import Period
from reviewapp.dashboards.reviewers import backlog, teams_work

Gauges = Iterator[GaugeMetricFamily]
_DOMAIN, _CHECK = ["domain"], ["check"]


def exposition(period: Period) -> bytes:
    return generate_latest(_Figures(period))


class _Figures(Collector):
    def __init__(self, period: Period) -> None:
        self.period = period

    def collect(self) -> Gauges:
        for part in _indicators, _checks, _knowledge, _reviewers:
            yield from part(self.period)


def _gauge(name: str, about: str, labels: Sequence[str], rows: Iterable[Sequence[object]]) -> GaugeMetricFamily:
    """Each row is its labels' values, then its figure."""
    gauge = GaugeMetricFamily(f"anchorwatch_{name}", about, labels=labels)
    for *named, value in rows:
        if isinstance(value, int | float):
            gauge.add_metric(list(map(str, named)), value)
    return gauge


def _indicators(period: Period) -> Gauges:
    totals = period.by_domain.items()
    for one in INDICATORS:
        yield _gauge(one.name, str(one.label), _DOMAIN, ((domain, one.measure(own)) for domain, own in totals))
    firing = set(Alert.objects.filter(recovered_at=None).values_list("domain", "indicator"))
    alerts = ((domain, one.name, (domain, one.name) in firing) for domain in period.domains for one in INDICATORS)
    yield _gauge("alert_firing", "1 while an alert fires", ["domain", "indicator"], alerts)
    yield _gauge("answers", "Answers checked", _DOMAIN, ((domain, own["answers"]) for domain, own in totals))
    errors = ((row.domain, row.kind, row.total) for row in heat_map(period))
    yield _gauge("errors", "Answers with an error of this kind", ["domain", "kind"], errors)
    counted = ([reckoning.until.timestamp()] for reckoning in Reckoning.objects.all())
    yield _gauge("counted_timestamp_seconds", "When the figures were last brought up to date", [], counted)


def _checks(period: Period) -> Gauges:
    rows = check_rows(period)
    yield _gauge("check_hits", "Answers in which it found something", _CHECK, ((r.name, r.hits) for r in rows))
    upheld = ((row.name, row.precision.value) for row in rows if row.precision)
    yield _gauge("check_precision", "Share of its decided hits that reviewers upheld", _CHECK, upheld)
    degraded = ((row.name, row.degraded) for row in rows)
    yield _gauge("check_degraded_share", "Share of answers for which it did not finish", _CHECK, degraded)
    times = ((r.name, p, ms.value / 1000) for r in rows for p, ms in (("50", r.median), ("95", r.slow)) if ms)
    yield _gauge("check_seconds", "Its time on the newest answers", ["check", "percentile"], times)


def _knowledge(period: Period) -> Gauges:
    covered = ((domain, coverage(own)) for domain, own in period.by_domain.items())
    yield _gauge("coverage", "Share of answers with claims that could be checked", _DOMAIN, covered)
    for name, about, counts in (
        ("pending_proposals", "Proposals that await a curator", pending_proposals(period.domains)),
        ("expiring_entries", "Facts, terms and documents that soon expire", expiring_counts(period.domains)),
    ):
        yield _gauge(name, about, _DOMAIN, ((domain, counts.get(domain, 0)) for domain in period.domains))


def _reviewers(period: Period) -> Gauges:
    queued = {row["domain"]: row for row in backlog(period.domains)}
    states = ("open", "held", "overdue")
    items = ((domain, s, queued.get(domain, {}).get(s, 0)) for domain in period.domains for s in states)
    yield _gauge("backlog", "Open items, and those of them that are held or overdue", ["domain", "state"], items)
    work = [(domain, teams_work(own)) for domain, own in period.by_domain.items()]
    yield _gauge("decisions", "Reviewers' decisions", _DOMAIN, ((domain, own.decisions) for domain, own in work))
    waits = ((domain, own.minutes and 60 * own.minutes) for domain, own in work)
    yield _gauge("decision_seconds", "Mean time from an item's opening to its decision", _DOMAIN, waits)
    shares = [(d, *pair) for d, own in work for pair in (("checks", own.with_checks), ("peers", own.with_colleagues))]
    yield _gauge("agreement", "Share of decisions that agree", ["domain", "with"], shares)
