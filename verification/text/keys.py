"""What two texts are matched on: stems in spaced scripts, characters and their pairs in Chinese."""

import re
from functools import cache, lru_cache

from verification.text.languages import every_word
from verification.text.words import stem

_UNIT = re.compile(r"[一-鿿]|\d+(?:[.,]\d+)*|[^\W\d_一-鿿]+(?:'[a-z]{1,2}\b)?")
_HAN = re.compile(r"[一-鿿]")
_HAN_PAIR = re.compile(r"(?=([一-鿿]{2}))")
_HAN_WEIGHT = 0.35  # A two-character word is three keys.


@cache
def _filler() -> frozenset[str]:
    return frozenset(stem(word) for word in every_word("grounding", "filler"))


def units(text: str) -> list[str]:
    """Every stem, number and Chinese character, in order."""
    return [unit.replace(",", "") if unit[0].isdigit() else stem(unit) for unit in _UNIT.findall(text)]


def keys(text: str) -> set[str]:
    return {*units(text), *_HAN_PAIR.findall(text)} - _filler()


@lru_cache(maxsize=50_000)
def word_keys(word: str) -> frozenset[str]:
    return frozenset(keys(word))


def weight(key: str) -> float:
    return _HAN_WEIGHT if _HAN.match(key) else 1.0


def is_chinese(text: str) -> bool:
    return 5 * len(_HAN.findall(text)) > len(text)


def length_in_tokens(text: str) -> int:
    """Near enough to share out a budget, at no cost."""
    han = len(_HAN.findall(text))
    return round(0.85 * han + (len(text) - han) / 3.6) + 1
