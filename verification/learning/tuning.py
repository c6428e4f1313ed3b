"""Catch rate against review load, for each score from which released answers could be sent to reviewers."""

from collections.abc import Callable
from dataclasses import dataclass

from verification.actions import Action
from verification.learning.estimates import Estimate
from verification.learning.sampling import SCORE_STEPS, Cell, Sample
from verification.policy import Policy


@dataclass(frozen=True, slots=True)
class Point:
    review_from: float | None  # None for the table's own rule: queue what is flagged as an error.
    caught: Estimate  # The share of wrong answers that are corrected, withheld, or put before a reviewer.
    reviews_a_day: float


def curve(sample: Sample, policy: Policy, days: float) -> list[Point]:
    """From the lightest load up. Empty until a reviewer has found a wrong answer among those drawn."""
    top = max((cell.step for cell in sample.cells), default=0)
    steps = {min(top + 1, SCORE_STEPS), *(cell.step for cell in sample.cells)}
    points = (point_at(step / SCORE_STEPS, sample, policy, days) for step in sorted(steps, reverse=True))
    return [point for point in points if point]


def point_at(review_from: float | None, sample: Sample, policy: Policy, days: float) -> Point | None:
    def queued(cell: Cell) -> bool:
        return queues(cell, review_from)

    def caught(cell: Cell) -> bool:
        return queued(cell) or cell.intended in (Action.CORRECT, Action.BLOCK)

    rate = sample.share(caught, among=lambda cell: bool(cell.wrong))
    return Point(review_from, rate, reviews_a_day(sample, policy, days, queued)) if rate else None


def queues(cell: Cell, review_from: float | None) -> bool:
    """Whether these answers would all go to reviewers, were the policy enforced."""
    if cell.intended not in (Action.PASS, Action.FLAG):
        return cell.intended is Action.HOLD
    if review_from is None:
        return cell.intended is Action.FLAG and cell.error_found
    return cell.step >= round(review_from * SCORE_STEPS)


def reviews_a_day(sample: Sample, policy: Policy, days: float, queued: Callable[[Cell], bool]) -> float:
    """Before the budget cuts any off."""
    return sum(cell.count * (1 if queued(cell) else policy.sample_rate(cell.intended)) for cell in sample.cells) / days
