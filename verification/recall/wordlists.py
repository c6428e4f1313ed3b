import re
from functools import cache

import rjieba

from verification.text.languages import every_word
from verification.text.words import Word

_HAN = re.compile("[一-鿿]")


@cache
def _plain() -> frozenset[str]:
    return frozenset(every_word("learning", "plain") + every_word("grounding", "filler"))


def is_plain(word: Word) -> bool:
    """A word that is no part of a name, and says nothing of a topic."""
    return word.text.lower() in _plain()


def is_han(text: str) -> bool:
    return bool(_HAN.match(text))


def tag_of(word: str) -> str:
    """The segmenter's part of speech for a Chinese word: n… for nouns, v… for verbs."""
    return str(rjieba.tag(word, False)[0][1])


def key_of(word: Word) -> str:
    return word.stem.removesuffix("'s")
