"""Which lines of the context each claim draws on."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verification.evidence.passages import Line, Passage
from verification.models.embedder import Embedder
from verification.text.keys import is_chinese, keys, length_in_tokens, weight

_INHERITED = 0.4  # What a key counts for when only the line's heading or its passage's title holds it.
_FOREIGN = 0.7


@dataclass(frozen=True, slots=True)
class Placed:
    passage: Passage
    line: Line
    tokens: int


@dataclass(frozen=True, slots=True)
class Match:
    """One text against every line."""

    keys: list[str]
    weights: np.ndarray  # Of each key; they sum to one.
    held: np.ndarray  # Keys by lines: how far the line holds the key.

    @property
    def shares(self) -> np.ndarray:
        """For each line, the share of the text that it holds."""
        return np.asarray(self.weights @ self.held)


class Alignment:
    def __init__(
        self, passages: Sequence[Passage], embedder: Embedder, check_deadline: Callable[[], None] = lambda: None
    ) -> None:
        self.lines = [
            Placed(passage, line, length_in_tokens(line.text.removeprefix(line.parent)) + len(line.fields))
            for passage in passages
            for line in passage.lines
        ]
        self._embedder, self._check_deadline = embedder, check_deadline
        self._own: dict[str, list[int]] = defaultdict(list)
        self._inherited: dict[str, list[int]] = defaultdict(list)
        above = {heading: keys(heading) for heading in {f"{p.passage.title} {p.line.lead}" for p in self.lines}}
        for index, placed in enumerate(self.lines):
            for key in keys(placed.line.text):
                self._own[key].append(index)
            for key in above[f"{placed.passage.title} {placed.line.lead}"]:
                self._inherited[key].append(index)

    @cached_property
    def keys(self) -> set[str]:
        return {*self._own, *self._inherited}

    @cached_property
    def tokens(self) -> np.ndarray:
        return np.array([placed.tokens for placed in self.lines])

    @cached_property
    def _in_chinese(self) -> np.ndarray:
        return np.array([is_chinese(placed.line.text) for placed in self.lines])

    def match(self, text: str) -> Match:
        found = sorted(keys(text))
        held = np.zeros((len(found), len(self.lines)), dtype=np.float32)
        weights = np.zeros(len(found), dtype=np.float32)
        for row, key in enumerate(found):
            holders = self._own.get(key, [])
            held[row, self._inherited.get(key, [])] = _INHERITED
            held[row, holders] = 1.0
            weights[row] = weight(key) * math.log(1.5 + len(self.lines) / max(1, len(holders)))
        return Match(found, weights / (weights.sum() or 1.0), held)

    def foreign_share(self, text: str) -> float:
        """How much of the context is in the other script, where no word can match."""
        return float(self.tokens[self._in_chinese != is_chinese(text)].sum() / self.tokens.sum())

    def is_foreign(self, text: str) -> bool:
        return self.foreign_share(text) > _FOREIGN

    @cached_property
    def _vectors(self) -> np.ndarray:
        vectors = []
        for placed in self.lines:
            self._check_deadline()
            vectors.append(self._embedder.embed([placed.line.text]))
        return np.concatenate(vectors)

    def closeness(self, text: str) -> np.ndarray:
        """Meaning against every line. It is dear, so it is kept for texts that share no script with the context."""
        return np.asarray(np.maximum(self._vectors @ self._embedder.embed([text])[0], 0))
