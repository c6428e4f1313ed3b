"""How firmly and how widely a sentence speaks, by the words that a changed claim most often gains or loses."""

import re
from dataclasses import dataclass
from functools import cache

from verification.text.languages import Language, alternation
from verification.values.vocabulary import vocabulary

TONES = ("required", "advised", "optional", "certain", "likely", "sweeping", "proviso", "also")


@dataclass(frozen=True, slots=True)
class Stance:
    tones: frozenset[str] = frozenset()
    sides: frozenset[tuple[str, int]] = frozenset()  # The name of a pair of opposites, and which of the two.

    def __or__(self, other: Stance) -> Stance:
        return Stance(self.tones | other.tones, self.sides | other.sides)

    def reversals(self, known: Stance) -> int:
        """How many pairs of opposites this takes one side of, and `known` only the other."""
        return sum((name, 1 - side) in known.sides - self.sides for name, side in self.sides - known.sides)


@cache
def _lexicon(language: Language) -> tuple[re.Pattern[str], dict[str, list[tuple[str, int]]]]:
    sides: dict[str, list[tuple[str, int]]] = {}
    for pack in vocabulary(language).packs:
        for name, pair in (pack.get("stance", "opposites") or {}).items():
            for side, words in enumerate(pair):
                for word in words.split("|"):
                    sides.setdefault(word, []).append((name, side))
    return re.compile(alternation(sides)), sides


@cache
def _tones(language: Language) -> re.Pattern[str]:
    words = vocabulary(language)
    lists = {tone: words.any("stance", f"tones.{tone}") for tone in TONES}
    return re.compile("|".join(f"(?P<{tone}>{pattern})" for tone, pattern in lists.items()))


def stance_of(text: str, language: Language) -> Stance:
    text = text.lower()
    pattern, sides = _lexicon(language)
    return Stance(
        frozenset(found.lastgroup or "" for found in _tones(language).finditer(text)),
        frozenset(side for word in pattern.findall(text) for side in sides[word]),
    )
