"""The three small models that turn measurements of an answer's claims into the chance of an error."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from lightgbm import Booster

WEIGHTS = Path(__file__).with_name("weights")

Features = Mapping[str, float]


def chance(odds: np.ndarray | float) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-np.clip(odds, -30, 30))))


def table(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    """A measurement that was not taken is NaN, which trees treat as a value of its own."""
    return np.array([[row.get(name, np.nan) for name in names] for row in rows], dtype=np.float64)


class Trees:
    def __init__(self, booster: Booster) -> None:
        self.booster, self._names = booster, booster.feature_name()

    def odds(self, rows: Sequence[Features]) -> np.ndarray:
        return np.asarray(self.booster.predict(table(rows, self._names), raw_score=True, num_threads=1))


def summarise(odds: np.ndarray) -> list[float]:
    """What an answer's chance depends on: its worst claim, and the errors to be expected among them all."""
    return [float(odds.max()), float(np.log(chance(odds).sum()) - np.log(chance(odds.max()))), 1.0]


@dataclass(frozen=True, slots=True)
class Scorer:
    triage: Trees  # From cheap measurements: which claims most need reading.
    claim: Trees  # From those and the reading: whether a claim is wrong.
    calibration: Sequence[float]  # Weights over `summarise`.

    @classmethod
    def shipped(cls) -> Scorer:
        triage, claim = (Trees(Booster(model_file=WEIGHTS / f"{name}.txt")) for name in ("triage", "claim"))
        return cls(triage, claim, json.loads((WEIGHTS / "calibration.json").read_bytes()))

    def answer_chance(self, odds: np.ndarray) -> float:
        return float(chance(np.dot(self.calibration, summarise(odds))))
