"""The words of a text that carry its subject matter, each with the concepts that it stands for."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import rjieba

from verification.text.languages import Language, alternation
from verification.text.languages.pack import LETTER
from verification.text.spans import Span
from verification.text.words import stem
from verification.values.vocabulary import vocabulary

CONCEPTS = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
_ROWS = CONCEPTS["rivals"]
_RIVALS = {c: frozenset(rival for row in _ROWS if c in row for rival in row) - {c} for row in _ROWS for c in row}
_GENERIC = frozenset(CONCEPTS["generic"])
_RUN = re.compile(r"([一-鿿]+)|[^\W_一-鿿]+(?:'[a-z]{1,2}\b)?")
_NONE: frozenset[str] = frozenset()
_SHORTEST_COMPOUND_PART, _LONG_ROOT = 4, 9
_LIGHT, _SINGLE_CHARACTER, _SHARED_CHARACTERS = 0.35, 0.5, 0.7


class Cue(NamedTuple):
    span: Span
    stem: str
    concepts: frozenset[str] = frozenset()
    light: bool = False  # It says little: "amount", "the product".

    @property
    def is_chinese(self) -> bool:
        return self.stem >= "一"

    @property
    def weight(self) -> float:
        if self.light:
            return _LIGHT
        return _SINGLE_CHARACTER if len(self.stem) == 1 and self.is_chinese and not self.concepts else 1.0


class Bag:
    """Cues as a set, to ask how far they hold another cue."""

    def __init__(self, cues: Iterable[Cue] = (), concepts: Iterable[str] = ()) -> None:
        cues = list(cues)
        self.stems = {cue.stem for cue in cues}
        self.concepts = {*concepts, *(concept for cue in cues for concept in cue.concepts)}
        self.characters = {character for cue in cues if cue.is_chinese for character in cue.stem}

    def holds(self, cue: Cue) -> float:
        if cue.stem in self.stems:
            return 1.0
        if cue.concepts:
            if shared := cue.concepts & self.concepts:
                return 1.0 if shared - _GENERIC or cue.light else len(shared) / len(cue.concepts)
            if self.rules_out(cue):
                return 0.0
        if cue.is_chinese:
            shared_characters = sum(character in self.characters for character in cue.stem)
            return (
                shared_characters / len(cue.stem) * (1.0 if shared_characters == len(cue.stem) else _SHARED_CHARACTERS)
            )
        # The stemmer leaves "underwriter" and "underwritten" apart.
        return float(
            len(cue.stem) >= _LONG_ROOT and any(known[:_LONG_ROOT] == cue.stem[:_LONG_ROOT] for known in self.stems)
        )

    def rules_out(self, cue: Cue) -> bool:
        """It holds a rival of the cue, as "child" is of "adult", and not the cue itself."""
        return any(
            concept not in self.concepts and not self.concepts.isdisjoint(_RIVALS.get(concept, ()))
            for concept in cue.concepts
        )

    def opposes(self, other: Bag) -> bool:
        """Each holds a concept that the other lacks, and those two are rivals."""
        theirs = other.concepts - self.concepts
        return any(not theirs.isdisjoint(_RIVALS.get(concept, ())) for concept in self.concepts - other.concepts)


def telling_stems(cues: Iterable[Cue]) -> frozenset[str]:
    return frozenset(cue.stem for cue in cues if not cue.light)


def has_rivals(cue: Cue) -> bool:
    return not cue.concepts.isdisjoint(_RIVALS)


def are_rivals(one: Cue, other: Cue) -> bool:
    return Bag([one]).rules_out(other)


def share_held(cues: Iterable[Cue], *bags: tuple[Bag, float]) -> float:
    """How much of the cues the bags hold, each bag counting for its own weight."""
    held = total = 0.0
    for cue in cues:
        held += cue.weight * max(bag.holds(cue) * weight for bag, weight in bags)
        total += cue.weight
    return held / total if total else 0.0


class _Lexicon:
    def __init__(self, language: Language) -> None:
        words = vocabulary(language)
        self.filler = {word.lower() for word in words.words("grammar", "filler")}
        self.concepts: dict[str, frozenset[str]] = {}
        for pack in words.packs:
            for concept, names in (pack.get("lexicon", "concepts") or {}).items():
                for name in names:
                    key = " ".join(stem(run[0]) for run in _RUN.finditer(name))
                    self.concepts[key] = self.concepts.get(key, frozenset()) | {concept}
        generic = {key for key, concepts in self.concepts.items() if concepts <= _GENERIC}
        self.light = generic | {stem(word) for word in words.words("grammar", "stand_ins")}
        self.phrase_starts = {key.partition(" ")[0] for key in self.concepts if " " in key}
        self.chinese = re.compile(alternation(key for key in self.concepts if key >= "一" and len(key) > 1))
        own = [n.lower() for names in (language.get("lexicon", "concepts") or {}).values() for n in names]
        parts = [name for name in own if len(name) >= _SHORTEST_COMPOUND_PART and language.get("lexicon", "compounds")]
        self.part = re.compile(re.sub(rf"\(\?<?!\[{LETTER}\]\)", "", alternation(parts))) if parts else None

    def cue(self, span: Span, key: str) -> Cue:
        concepts = self.concepts.get(key, _NONE)
        return Cue(span, key, concepts, key in self.light)

    def in_chinese(self, run: str, start: int) -> Iterator[Cue]:
        """The lexicon's words first; what lies between them is left to the segmenter."""
        place = 0
        for known in (*self.chinese.finditer(run), None):
            for word in rjieba.cut(run[place : known.start() if known else len(run)], False):
                if word not in self.filler:
                    yield self.cue(Span(start + place, start + place + len(word)), word)
                place += len(word)
            if known:
                yield self.cue(Span(*known.span()).shifted(start), known[0])
                place = known.end()

    def phrase(self, runs: list[re.Match[str]]) -> tuple[str, int] | None:
        for length in range(len(runs), 1, -1):
            if (key := " ".join(stem(run[0]) for run in runs[:length])) in self.concepts:
                return key, length
        return None

    def in_word(self, run: re.Match[str]) -> Iterator[Cue]:
        word = run[0].lower()
        is_label = run[0] == "A" and (run.start() > run.pos or not run.string.startswith(" ", run.end()))  # Class A.
        if (word.partition("'")[0] in self.filler and not is_label) or word.endswith("n't"):
            return
        parts = list(self.part.finditer(word)) if self.part and stem(word) not in self.concepts else []
        for part in parts:
            yield self.cue(Span(*part.span()).shifted(run.start()), stem(part[0]))
        if not parts:
            yield self.cue(Span(*run.span()), stem(word))


_lexicon = cache(_Lexicon)


def read_cues(text: str, language: Language, within: Span | None = None) -> list[Cue]:
    lexicon = _lexicon(language)
    runs = list(_RUN.finditer(text, *(within or (0, len(text)))))
    cues: list[Cue] = []
    index = 0
    while index < len(runs):
        run, length = runs[index], 1
        if run[1]:
            cues += lexicon.in_chinese(run[0], run.start())
        elif stem(run[0]) in lexicon.phrase_starts and (phrase := lexicon.phrase(runs[index : index + 3])):
            key, length = phrase
            cues.append(lexicon.cue(Span(run.start(), runs[index + length - 1].end()), key))
        else:
            cues += lexicon.in_word(run)
        index += length
    return cues


@lru_cache(maxsize=20_000)
def cues_of(phrase: str, language: Language) -> tuple[Cue, ...]:
    """For the short texts that come up again and again: attributes, headers, titles."""
    return tuple(read_cues(phrase, language))
