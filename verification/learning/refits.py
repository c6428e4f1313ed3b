"""A refit is a few small trees whose odds are added to the shipped scorer's, so little data moves it only a little."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from hashlib import blake2b

import numpy as np
from lightgbm import Booster

from verification.models.bundle import Models
from verification.models.scorer import Features, Scorer, Trees


class _Adjusted(Trees):
    def __init__(self, shipped: Trees, trees: str) -> None:
        super().__init__(Booster(model_str=trees))
        self._shipped = shipped

    def odds(self, rows: Sequence[Features]) -> np.ndarray:
        odds = self._shipped.odds(rows)
        return np.asarray(odds + super().odds(with_odds(rows, odds)))


def with_odds(rows: Sequence[Features], odds: np.ndarray) -> list[Features]:
    return [{**row, "shipped": own} for row, own in zip(rows, odds.tolist(), strict=True)]


def refitted(shipped: Scorer, trees: str) -> Scorer:
    return replace(shipped, claim=_Adjusted(shipped.claim, trees))


def with_refit(models: Models, trees: str) -> Models:
    """It shares the neural models that are loaded."""
    own = copy(models)
    own.scorer = refitted(models.scorer, trees)
    return own


def fingerprint(shipped: Scorer) -> str:
    """A refit corrects one scorer's errors, and means nothing on top of the next release's."""
    return blake2b(shipped.claim.booster.model_to_string().encode(), digest_size=8).hexdigest()
