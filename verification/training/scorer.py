"""Fits the triage trees on the reader's share of the data, and the final ones on answers that the reader never saw."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from pathlib import Path

import lightgbm
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from verification.checks.chatter import ChatterCheck
from verification.checks.grounding import open_claims
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.models.bundle import Models
from verification.models.embedder import Embedder
from verification.models.scorer import WEIGHTS, Scorer, Trees, summarise, table
from verification.scoring.estimate import Estimate, measure, read_doubtful
from verification.tools import Tools
from verification.training.examples import Example, Part, part_of
from verification.training.lessons import aligned
from verification.training.misleading import astray, divided, insisted
from verification.training.pairs import read_pairs
from verification.training.public import FILES, read_public

# How much each collection counts, and what share of that its wrong answers carry. Most chat answers are right.
SHARES = {
    "pairs": (2.0, 0.3),
    "ragtruth": (1.2, 0.5),
    "summedits": (0.6, 0.5),
    "citecheck": (0.5, 0.5),
    "factcg": (0.2, 0.5),
}
_WRONG_COPIES, _MISLED, _DIVIDED = 2, 0.12, 0.3
_TRIAGE_STRIDE = 4  # Small trees need only a part of our own answers.
_RISING = re.compile(r"new_|read_(?!conflict)")  # More of these never makes a claim safer.


@dataclass(frozen=True, slots=True)
class Measured:
    example: Example
    estimates: list[Estimate]
    labels: list[bool] | None  # None where a wrong answer has several claims and no spans.


def examples_of(part: Part, data: Path, pairs: Path, embedder: Embedder, stride: int = 1) -> Iterator[Example]:
    for name in FILES:
        yield from (example for example in read_public(data, name) if example.part is part)
    own = [marked for marked in read_pairs(pairs) if part_of("pairs", marked.group) is part][::stride]
    for number, marked in enumerate(own):
        chance = random.Random(marked.marked.response)
        marks = chance.sample(range(marked.marks), min(marked.marks, _WRONG_COPIES))
        copies = [marked.example(), *(marked.example([mark]) for mark in marks)]
        yield from insisted(copies, chance) if chance.random() < _MISLED else copies
        if chance.random() < _MISLED and (sentences := list(marked.grounded_sentences())):
            yield from astray(chance.choice(sentences), own[number - len(own) // 20].example(), chance)
        for sentence in islice(marked.grounded_sentences(), int(chance.random() < _DIVIDED)):
            yield from chain.from_iterable(divided(sentence, aligned(sentence.answer.context, embedder)))


def measured(examples: Iterator[Example], models: Models, triage: Trees | None = None) -> Iterator[Measured]:
    for example in examples:
        inquiry = Inquiry(example.answer, Knowledge(), Tools(models, date.min))
        inquiry.outcomes += list(ChatterCheck().run(inquiry))
        if not inquiry.passages or not (claims := open_claims(inquiry)):
            continue
        estimates = measure(inquiry, claims)
        if triage:
            read_doubtful(inquiry, estimates, triage)
        written = [inquiry.response.to_original(claim.span) for claim in claims]
        labels = [any(error.span.overlaps(span) for error in example.errors) for span in written]
        if example.unplaced:
            yield Measured(example, estimates, [True] if len(claims) == 1 else None)
        else:
            yield Measured(example, estimates, labels)


def answer_weights(answers: Sequence[Measured]) -> np.ndarray:
    sides = [(answer.example.collection, answer.example.wrong) for answer in answers]
    counts = Counter(sides)
    shares = {
        (name, wrong): size * (share if wrong else 1 - share)
        for name, (size, share) in SHARES.items()
        for wrong in (True, False)
    }
    weights = np.array([shares[side] / counts[side] for side in sides])
    return np.asarray(weights / weights.mean())


def fit_trees(answers: Sequence[Measured], rounds: int, leaves: int) -> Trees:
    labelled = [answer for answer in answers if answer.labels]
    rows = [estimate.features for answer in labelled for estimate in answer.estimates]
    names = sorted({name for row in rows for name in row})
    labels = np.array([label for answer in labelled for label in answer.labels or ()])
    weights = np.repeat(answer_weights(labelled), [len(answer.estimates) for answer in labelled])
    settings = {
        "objective": "binary",
        "learning_rate": 0.04,
        "num_leaves": leaves,
        "min_data_in_leaf": 40,
        "feature_fraction": 0.5,
        "lambda_l2": 10,
        "monotone_constraints": [int(bool(_RISING.match(name))) for name in names],
        "num_threads": 1,
        "verbosity": -1,
    }
    dataset = lightgbm.Dataset(table(rows, names), labels, weight=weights, feature_name=names)
    return Trees(lightgbm.train(settings, dataset, rounds))


def fit_triage(answers: Sequence[Measured]) -> Trees:
    return fit_trees(answers, rounds=300, leaves=20)


def fit_claims(answers: Sequence[Measured]) -> Trees:
    return fit_trees(answers, rounds=220, leaves=8)


def held_out_odds(answers: Sequence[Measured]) -> list[np.ndarray]:
    """Each answer's claims, scored by trees that never saw its source."""
    odds = [np.zeros(0)] * len(answers)
    for fitted, held in GroupKFold(5).split(answers, groups=[answer.example.group for answer in answers]):
        trees = fit_claims([answers[index] for index in fitted])
        for index in held:
            odds[index] = trees.odds([estimate.features for estimate in answers[index].estimates])
    return odds


def calibrate(answers: Sequence[Measured], odds: Sequence[np.ndarray]) -> list[float]:
    wrong = [answer.example.wrong for answer in answers]
    model = LogisticRegression(fit_intercept=False).fit(list(map(summarise, odds)), wrong, answer_weights(answers))
    return [round(float(weight), 5) for weight in model.coef_[0]]


def save(scorer: Scorer) -> None:
    scorer.triage.booster.save_model(WEIGHTS / "triage.txt")
    scorer.claim.booster.save_model(WEIGHTS / "claim.txt")
    (WEIGHTS / "calibration.json").write_text(json.dumps(scorer.calibration) + "\n")


def train_scorer(data: Path, pairs: Path, models: Models) -> None:
    triage = fit_triage(list(measured(examples_of(Part.READER, data, pairs, models.embedder, _TRIAGE_STRIDE), models)))
    answers = list(measured(examples_of(Part.SCORER, data, pairs, models.embedder), models, triage))
    save(Scorer(triage, fit_claims(answers), calibrate(answers, held_out_odds(answers))))
