"""Fit the scorer to an organisation's decisions, and try it on those held out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import log, sqrt
from statistics import fmean, stdev

import lightgbm
import numpy as np

from verification.checks.grounding import FLAGGED, GroundingCheck, open_claims
from verification.checks.registry import CHECKS
from verification.inquiry import Inquiry
from verification.learning.cases import faults_in
from verification.learning.lessons import Reviewed, key_of
from verification.learning.refits import refitted, with_odds
from verification.models.scorer import Features, Scorer, table
from verification.policy.rollout import draw
from verification.scoring.estimate import measure, read_doubtful

FEWEST = 10  # Wrong answers, and right ones, on each side of the split.
_HELD_OUT = 0.3
_Z = 1.96
_ROUNDS = 80
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 4,
    "min_data_in_leaf": 15,
    "lambda_l2": 5,
    "max_delta_step": 3,
    "num_threads": 1,
    "verbosity": -1,
}


@dataclass(frozen=True, slots=True)
class Sampled:
    """The claims of one decided answer that are left to the scorer."""

    question: str
    claims: Sequence[Features]
    labels: Sequence[bool]

    @property
    def wrong(self) -> bool:
        return any(self.labels)

    @property
    def held_out(self) -> bool:
        """A question stays on its side for good, so no earlier refit has seen the answers that judge it either."""
        return draw("refit", self.question) < _HELD_OUT


@dataclass(frozen=True, slots=True)
class Showing:
    missed: int
    false_alarms: int
    loss: float  # The mean log loss.


@dataclass(frozen=True, slots=True)
class Contest:
    fitted_on: int
    held_out: int
    errors: int  # Among those held out.
    present: Showing
    refit: Showing
    wins: bool


def sampled(reviewed: Reviewed, inquiry: Inquiry) -> Sampled | None:
    """None where the scorer had no say, or the reviewer did not show which claim was wrong."""
    faults = [fault.span for fault in faults_in(reviewed)] if reviewed.edited or reviewed.rejected else []
    if not inquiry.passages or (reviewed.rejected and not faults):
        return None
    for check in takewhile(lambda check: check.id != GroundingCheck.id, CHECKS):
        inquiry.outcomes += list(check.run(inquiry)) if check.applies(inquiry) else []
    if not (claims := open_claims(inquiry)):
        return None
    estimates = measure(inquiry, claims)
    read_doubtful(inquiry, estimates, inquiry.tools.models.scorer.triage)
    labels = [any(inquiry.response.to_original(claim.span).overlaps(fault) for fault in faults) for claim in claims]
    question = key_of(reviewed.answer.query or reviewed.answer.response)
    return Sampled(question, [estimate.features for estimate in estimates], labels)


def refit(answers: Sequence[Sampled], shipped: Scorer, present: Scorer) -> tuple[str, Contest] | None:
    """The new trees, and how they did against the scorer in use. None if there are too few decisions to tell."""
    fitted, held = ([answer for answer in answers if answer.held_out is side] for side in (False, True))
    sizes = (len({a.question for a in side if a.wrong is wrong}) for side in (fitted, held) for wrong in (False, True))
    if min(sizes) < FEWEST:
        return None
    trees = _fit(fitted, shipped)
    old, new = (_chances(held, scorer) for scorer in (present, refitted(shipped, trees)))
    before, after = _showing(held, old), _showing(held, new)
    no_worse = after.missed + after.false_alarms <= before.missed + before.false_alarms
    errors = sum(answer.wrong for answer in held)
    return trees, Contest(len(fitted), len(held), errors, before, after, no_worse and _surely_better(held, old, new))


def _fit(answers: Sequence[Sampled], shipped: Scorer) -> str:
    claims = [claim for answer in answers for claim in answer.claims]
    odds = shipped.claim.odds(claims)
    rows = with_odds(claims, odds)
    names = sorted({name for row in rows for name in row})
    labels = np.array([label for answer in answers for label in answer.labels])
    dataset = lightgbm.Dataset(table(rows, names), labels, init_score=odds, feature_name=names)
    return lightgbm.train(_SETTINGS, dataset, _ROUNDS).model_to_string()


def _chances(answers: Sequence[Sampled], scorer: Scorer) -> list[float]:
    return [scorer.answer_chance(scorer.claim.odds(answer.claims)) for answer in answers]


def _loss(answer: Sampled, chance: float) -> float:
    return -log(max(1e-6, chance if answer.wrong else 1 - chance))


def _showing(answers: Sequence[Sampled], chances: Sequence[float]) -> Showing:
    calls = [(answer.wrong, chance >= FLAGGED) for answer, chance in zip(answers, chances, strict=True)]
    loss = fmean(map(_loss, answers, chances, strict=True))
    return Showing(calls.count((True, False)), calls.count((False, True)), round(loss, 4))


def _surely_better(answers: Sequence[Sampled], old: Sequence[float], new: Sequence[float]) -> bool:
    """By more than chance. Repeats of one question are not independent, so they count once."""
    by_question = defaultdict(list)
    for answer, before, after in zip(answers, old, new, strict=True):
        by_question[answer.question].append(_loss(answer, before) - _loss(answer, after))
    gains = list(map(fmean, by_question.values()))
    return fmean(gains) > _Z * stdev(gains) / sqrt(len(gains))
