"""Words with their places, in any mix of Chinese and spaced scripts."""

import re
from functools import lru_cache
from typing import NamedTuple

import rjieba
import Stemmer

from verification.text.spans import Span

_TOKEN = re.compile(r"(?P<han>[一-鿿]+)|\d+(?:[.,]\d+)*|[^\W\d_一-鿿]+(?:'[a-z]{1,2}\b)?")


class Word(NamedTuple):
    text: str
    stem: str  # Lower case, without its ending: what two texts are matched on.
    span: Span


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(Stemmer.Stemmer("english", 0).stemWord(word.lower())) if word.isascii() else word.lower()


def words(text: str) -> list[Word]:
    found = []
    for token in _TOKEN.finditer(text):
        start = token.start()
        for piece in rjieba.cut(token[0], False) if token["han"] else (token[0],):
            found.append(Word(piece, stem(piece), Span(start, start + len(piece))))
            start += len(piece)
    return found
