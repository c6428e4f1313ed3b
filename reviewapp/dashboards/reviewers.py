"""The queue's backlog, and the people who work through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from reviewapp.accounts.models import User
from reviewapp.dashboards.totals import Totals, ratio
from reviewapp.review.models import Review

_WORDS = ("decided", "minutes", "waited", "with_check", "with_peer", "against_peer")


@dataclass(frozen=True, slots=True)
class Work:
    decisions: int
    minutes: float | None  # The mean, from an item's opening to the decision that closed it.
    with_checks: float | None
    compared: int  # Decisions on an answer that a colleague had judged before.
    with_colleagues: float | None


def backlog(domains: Sequence[str]) -> list[dict[str, Any]]:
    counted = (
        Review.objects.open()
        .filter(domain__in=domains)
        .values("domain")
        .annotate(
            open=Count("domain"),
            held=Count("domain", filter=Q(urgency=0)),
            overdue=Count("domain", filter=Q(due_at__lt=timezone.now())),
            oldest=Min("opened_at"),
        )
    )
    return [dict(row) for row in counted.order_by("domain")]


def teams_work(totals: Totals) -> Work:
    return _work(*(sum(totals.each(word).values()) for word in _WORDS))


def each_ones_work(totals: Totals) -> list[tuple[User, Work]]:
    people = User.objects.filter(pk__in=list(totals.each("decided"))).order_by("username")
    return [(person, _work(*(totals[f"{word}:{person.pk}"] for word in _WORDS))) for person in people]


def _work(decided: float, minutes: float, waited: float, with_check: float, agreed: float, differed: float) -> Work:
    compared = agreed + differed
    return Work(
        int(decided), ratio(minutes, waited), ratio(with_check, decided), int(compared), ratio(agreed, compared)
    )
