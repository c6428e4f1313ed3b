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
def _tones(language: Language) -> tuple[re.Pattern[str], dict[str, str]]:
    """One pattern for all of them is several times faster than one for each."""
    words = vocabulary(language)
    tones = {word: tone for tone in TONES for word in words.words("stance", f"tones.{tone}")}
    return re.compile(alternation([*tones, *words.words("stance", "toneless")])), tones


def stance_of(text: str, language: Language) -> Stance:
    text = text.lower()
    (opposites, sides), (toned, tones) = _lexicon(language), _tones(language)
    return Stance(
        frozenset(tones[word] for word in toned.findall(text) if word in tones),
        frozenset(side for word in opposites.findall(text) for side in sides[word]),
    )
