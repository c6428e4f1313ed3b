"""Reviewers see every hold but few passes, so raw shares of their decisions mislead. Weights undo that."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from verification.actions import Action
from verification.learning.estimates import Estimate, proportion, weighted_proportion

SCORE_STEPS = 50


@dataclass(frozen=True, slots=True)
class Cell:
    """Answers that are alike in all of these ways."""

    count: int
    step: int  # The score, in whole SCORE_STEPS.
    action: Action  # What the user was first shown.
    intended: Action
    chance: float  # Of being drawn for review.
    drawn: bool
    wrong: bool | None  # None until a reviewer has decided.
    error_found: bool = False
    arm: str = ""
    risk: str = ""

    @property
    def stratum(self) -> tuple[object, ...]:
        """Within one, which answers get decided has nothing to do with their being wrong. The budget goes by score."""
        return self.chance, self.intended, self.step * 5 // SCORE_STEPS if self.chance == 1 else None

    @property
    def observed(self) -> bool:
        """A complaint is no random draw, so a decision that only a complaint led to is left out."""
        return self.drawn and self.wrong is not None


class Sample:
    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells = cells
        self._all: Counter[object] = Counter()
        self._seen: Counter[object] = Counter()
        for cell in cells:
            self._all[cell.stratum] += cell.count
            self._seen[cell.stratum] += cell.count * cell.observed
        self.size, self.reviewed = self._all.total(), self._seen.total()

    @property
    def coverage(self) -> float:
        """The share of answers that some reviewed answer stands for. Of the rest nothing is known."""
        return sum(count for stratum, count in self._all.items() if self._seen[stratum]) / (self.size or 1)

    def share(self, of: Callable[[Cell], bool], among: Callable[[Cell], bool] = lambda cell: True) -> Estimate | None:
        return weighted_proportion((of(cell), weight, cell.count) for cell, weight in self._weighted() if among(cell))

    def rate(self, among: Callable[[Cell], bool], *, wrong: bool) -> Estimate | None:
        """The share of all answers that are `among` these, which is known, and wrong or right, which is sampled."""
        known = sum(cell.count for cell in self.cells if among(cell))
        if not known:
            return proportion(0, self.size)
        sampled = self.share(lambda cell: cell.wrong is wrong, among)
        return Estimate(*(bound * known / self.size for bound in sampled)) if sampled else None

    def _weighted(self) -> Iterator[tuple[Cell, float]]:
        return ((c, self._all[c.stratum] / self._seen[c.stratum]) for c in self.cells if c.observed)
