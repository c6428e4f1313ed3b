"""A domain's recent answers, counted by the database into the cells that the estimates need."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import Count, F, Min, QuerySet
from django.db.models.functions import Floor
from django.utils import timezone

from reviewapp.review.models import Decision
from reviewapp.submissions.models import Submission
from verification.actions import Action
from verification.findings import Verdict
from verification.learning.sampling import SCORE_STEPS, Cell, Sample

_COLUMNS = ("step", "run__action", "run__shadow_action", "run__review_chance", "run__drawn", "decision", "verdict")


def was_wrong(decision: str) -> bool | None:
    return decision != Decision.Kind.APPROVE if decision else None


def days_spanned(since: datetime | None, *, whole: bool = True) -> float:
    """A first hour of answers is not taken for the pace of a whole day, unless there are more than were read."""
    days = (timezone.now() - since) / timedelta(days=1) if since else 0
    return max(days, 1 if whole else 1 / 1440)


@dataclass(frozen=True)
class History:
    domain: str
    period: timedelta = timedelta(days=30)

    @cached_property
    def answers(self) -> QuerySet[Submission]:
        return Submission.objects.filter(
            domain=self.domain, created_at__gte=timezone.now() - self.period, run__isnull=False
        )

    @cached_property
    def days(self) -> float:
        return days_spanned(self.answers.aggregate(first=Min("created_at"))["first"])

    @cached_property
    def sample(self) -> Sample:
        stepped = self.answers.annotate(step=Floor(F("score") * SCORE_STEPS + 1e-6))
        rows = stepped.values_list(*_COLUMNS, "run__arm", "risk").annotate(count=Count("pk")).order_by()
        return Sample(
            [
                Cell(
                    count=count,
                    step=int(step),
                    action=Action(action),
                    intended=Action(in_shadow or action),
                    chance=chance,
                    drawn=drawn,
                    wrong=was_wrong(decision),
                    error_found=Verdict(verdict).is_error,
                    arm=arm,
                    risk=risk,
                )
                for step, action, in_shadow, chance, drawn, decision, verdict, arm, risk, count in rows
            ]
        )
