"""What to expect of enforcing a policy that has run in shadow."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from statistics import median

from django.db.models import Q

from reviewapp.feedback.quality.history import History
from reviewapp.review.models import LEASE, Decision
from verification.actions import Action
from verification.learning.estimates import Estimate, proportion
from verification.learning.tuning import queues, reviews_a_day
from verification.policy import Policy

_ASSUMED_MINUTES = 2.0
_ENOUGH_TIMINGS = 10
_MOST_ROWS = 2000


@dataclass(frozen=True, slots=True)
class Outlook:
    in_shadow: int
    suggestions: int
    adopted: Estimate | None  # Suggested corrections that a reviewer sent as they stood.
    agreed: Estimate | None  # Answers that would have been acted on, and that a reviewer too found wrong.
    missed: Estimate | None  # Answers that would have passed, and that a reviewer found wrong.
    actions_a_day: dict[Action, float]
    unstaffed_holds: float | None  # The share that would run out before anybody is at work.
    reviews_a_day: float
    minutes_a_review: float
    timed: bool

    @property
    def hours_a_day(self) -> float:
        return self.reviews_a_day * self.minutes_a_review / 60


def outlook(history: History, policy: Policy) -> Outlook:
    sample = history.sample
    actions = {action: sum(c.count for c in sample.cells if c.intended is action) / history.days for action in Action}
    wanted = reviews_a_day(sample, policy, history.days, lambda cell: queues(cell, policy.review_from))
    adoptions, timings = _adoptions(history), _minutes_between_decisions(history)
    return Outlook(
        in_shadow=history.answers.exclude(run__shadow_action="").count(),
        suggestions=len(adoptions),
        adopted=proportion(sum(adoptions), len(adoptions)),
        agreed=sample.share(lambda cell: bool(cell.wrong), among=lambda cell: cell.intended is not Action.PASS),
        missed=sample.share(lambda cell: bool(cell.wrong), among=lambda cell: cell.intended is Action.PASS),
        actions_a_day=actions,
        unstaffed_holds=_unstaffed(history, policy),
        reviews_a_day=min(wanted, actions[Action.HOLD] + policy.daily_review_budget),
        minutes_a_review=median(timings) if len(timings) >= _ENOUGH_TIMINGS else _ASSUMED_MINUTES,
        timed=len(timings) >= _ENOUGH_TIMINGS,
    )


def _adoptions(history: History) -> list[bool]:
    decided = history.answers.exclude(decision="").filter(run__text__isnull=False).order_by("-created_at")
    rows = decided.values_list("run__text__result", "text__shown")[:_MOST_ROWS]
    return [_tidy(suggested) == _tidy(shown) for result, shown in rows if (suggested := result["suggested_response"])]


def _tidy(text: str) -> list[str]:
    return text.split()


def _minutes_between_decisions(history: History) -> list[float]:
    """Of one reviewer at work. A gap longer than a lease is a break."""
    decisions = Decision.objects.filter(review__domain=history.domain, copied=False).order_by("-created_at")
    ordered = sorted(decisions.values_list("actor", "created_at")[:_MOST_ROWS])
    gaps = (later - earlier for (one, earlier), (other, later) in pairwise(ordered) if one == other)
    return [gap / timedelta(minutes=1) for gap in gaps if gap <= LEASE]


def _unstaffed(history: History, policy: Policy) -> float | None:
    held = history.answers.filter(Q(run__action=Action.HOLD) | Q(run__shadow_action=Action.HOLD))
    moments = list(held.order_by("-created_at").values_list("created_at", flat=True)[:_MOST_ROWS])
    waits = (policy.staffed_hours.next_staffed(moment) - moment for moment in moments)
    return sum(wait >= timedelta(minutes=policy.hold_minutes) for wait in waits) / len(moments) if moments else None
