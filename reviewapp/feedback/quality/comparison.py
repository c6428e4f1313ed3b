"""The enforced users against the control group, one risk level at a time, as each level has its own share."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reviewapp.feedback.quality.history import History
from reviewapp.review.models import Note
from verification.actions import Action, Risk
from verification.learning.estimates import Estimate, proportion, quantile
from verification.learning.sampling import Sample
from verification.policy.rollout import Arm

_MOST_TIMINGS = 5000
_MEASURES = (
    (_("Errors delivered with no warning"), False),
    (_("Complaints"), False),
    (_("False alarms"), False),
    (_("Median time to check"), True),
    (_("95th percentile of time to check"), True),
)


@dataclass(frozen=True, slots=True)
class Measure:
    label: StrOrPromise
    is_time: bool
    control: Estimate | None
    treatment: Estimate | None

    @property
    def difference(self) -> Estimate | None:
        return self.treatment.minus(self.control) if self.treatment and self.control else None


@dataclass(frozen=True, slots=True)
class Comparison:
    risk: Risk
    control: Sample
    treatment: Sample
    measures: list[Measure]


def comparisons(history: History) -> Iterator[Comparison]:
    """Users count where they were assigned, even when a gate or a proven error was enforced in the control group."""
    for risk in Risk:
        arms = {
            arm: Sample([cell for cell in history.sample.cells if (cell.risk, cell.arm) == (risk, arm)])
            for arm in (Arm.CONTROL, Arm.TREATMENT)
        }
        if any(sample.size for sample in arms.values()):
            control, treatment = (_estimates(history, risk, arm, sample) for arm, sample in arms.items())
            measures = [Measure(*what, *pair) for what, *pair in zip(_MEASURES, control, treatment, strict=True)]
            yield Comparison(risk, arms[Arm.CONTROL], arms[Arm.TREATMENT], measures)


def _estimates(history: History, risk: Risk, arm: Arm, sample: Sample) -> list[Estimate | None]:
    answers = history.answers.filter(risk=risk, run__arm=arm)
    complained_of = Note.objects.filter(kind=Note.Kind.REPORT).values("owner")
    times = sorted(answers.order_by("-created_at").values_list("run__milliseconds", flat=True)[:_MOST_TIMINGS])
    return [
        sample.rate(lambda cell: cell.action is Action.PASS, wrong=True),
        proportion(answers.filter(pk__in=complained_of).count(), sample.size),
        sample.rate(lambda cell: cell.action is not Action.PASS, wrong=False),
        quantile(times, 0.5),
        quantile(times, 0.95),
    ]
