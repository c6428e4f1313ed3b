"""Tells courtesy, questions, refusals and plain advice from sentences that can be false."""

import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np

from verification.models.embedder import DIMENSIONS, Embedder
from verification.text.words import words

WEIGHTS = Path(__file__).with_name("weights") / "chatter.npy"
SURE = 0.7  # The chance from which a sentence is set aside.
_FIRST_SLOT, _SLOTS = DIMENSIONS + 3, 1 << 14
_MEANING, _WORDING = 3.0, 0.4


def describe(sentence: str, embedder: Embedder) -> np.ndarray:
    """Meaning carries over to new wordings and languages; the words themselves tell "I can't say" from "you can't"."""
    stems = ["^", *(word.stem for word in words(sentence)), sentence[-1]]
    row = np.zeros(_FIRST_SLOT + _SLOTS, dtype=np.float32)
    row[:DIMENSIONS] = _MEANING * embedder.embed([sentence])[0]
    row[DIMENSIONS:_FIRST_SLOT] = len(stems) / 10, 2.0 * sentence.endswith(("?", "？")), 1.0
    for gram in (*stems, *map(" ".join, pairwise(stems))):
        row[_FIRST_SLOT + zlib.crc32(gram.encode()) % _SLOTS] = _WORDING
    return row


class ChatterModel:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._weights = np.load(WEIGHTS).astype(np.float32)

    def chance(self, sentence: str) -> float:
        return float(1 / (1 + np.exp(-self._weights @ describe(sentence, self._embedder))))
