"""The five indicators. Each is None, and never 0, while there is too little to go on."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from reviewapp.dashboards.totals import Totals
from reviewapp.feedback.quality.history import was_wrong
from verification.actions import Action
from verification.learning.sampling import Cell, Sample

FEWEST_ANSWERS = 30
_FEWEST_ERRORS, _FEWEST_PASSES = 10, 20
_LEAST_COVERAGE = 0.9


@dataclass(frozen=True, slots=True)
class Indicator:
    name: str
    label: StrOrPromise
    measure: Callable[[Totals], float | None]
    style: str
    target: float
    limit: float  # Past this, on the side away from the target, it alerts.
    figure: str  # Names the answers behind it.
    floor: float | None = None  # A target that is a range.
    alert_days: int = 1

    def show(self, value: float) -> str:
        return self.style.format(value)

    @property
    def target_text(self) -> str:
        if self.floor is not None:
            return f"{self._bound(self.floor)}–{self._bound(self.target)}"
        return f"{'<' if self.target < self.limit else '>'} {self._bound(self.target)}"

    @property
    def limit_text(self) -> str:
        return f"{'>' if self.target < self.limit else '<'} {self._bound(self.limit)}"

    def alerts(self, value: float) -> bool:
        return self._way_to_limit(value) > 1

    def has_recovered(self, value: float) -> bool:
        """Half the way back to the target, so that a value which hovers at the limit sends one alert."""
        return self._way_to_limit(value) <= 0.5

    def tone(self, value: float) -> str:
        if self.alerts(value):
            return "bad"
        way = self._way_to_limit(value)
        return "good" if (way < 0 if self.floor is None else way <= 0 and value >= self.floor) else "warn"

    def _way_to_limit(self, value: float) -> float:
        return round((value - self.target) / (self.limit - self.target), 9)

    def _bound(self, value: float) -> str:
        return re.sub(r"\.0+(?=[% ])|(?<=\.\d)0$", "", self.show(value))


def _mean(figure: str, over: str = "answers") -> Callable[[Totals], float | None]:
    return lambda totals: totals[figure] / totals[over] if totals[over] >= FEWEST_ANSWERS else None


def _interception(totals: Totals) -> float | None:
    """Of the answers that are wrong, the share that the policy does not simply pass, corrected for sampling."""
    sample = Sample([_cell(name, int(count)) for name, count in totals.each("cell").items()])
    seen = [cell for cell in sample.cells if cell.observed]
    errors = sum(cell.count for cell in seen if cell.wrong)
    passes = sum(cell.count for cell in seen if cell.intended is Action.PASS)
    if errors < _FEWEST_ERRORS or passes < _FEWEST_PASSES or sample.coverage < _LEAST_COVERAGE:
        return None  # With no passes reviewed, every error known is one that was caught.
    caught = sample.share(lambda cell: cell.intended is not Action.PASS, among=lambda cell: bool(cell.wrong))
    return caught.value if caught else None


def _cell(name: str, count: int) -> Cell:
    step, intended, chance, decision = name.split(":")
    return Cell(count, int(step), Action(intended), Action(intended), float(chance), True, was_wrong(decision))


INDICATORS = (
    Indicator("hallucination_rate", _("Hallucination rate"), _mean("wrong"), "{:.1%}", 0.1, 0.15, "wrong"),
    Indicator("review_share", _("Sent to people"), _mean("sent"), "{:.1%}", 0.1, 0.2, "sent", floor=0.05),
    Indicator("quality_score", _("Quality score"), _mean("quality", "scored"), "{:.2f}", 4, 3.5, "scored"),
    Indicator("response_seconds", _("Mean response time"), _mean("seconds"), "{:.3f} s", 2, 5, "answers"),
    Indicator(
        "interception_rate", _("Interception rate"), _interception, "{:.1%}", 0.95, 0.9, "sampled_wrong", alert_days=7
    ),
)
BY_NAME = {indicator.name: indicator for indicator in INDICATORS}
