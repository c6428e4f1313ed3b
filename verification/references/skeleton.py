"""A text with one symbol for each word or Chinese character, and none for punctuation or list markers.

Two skeletons compare as plain strings, at the speed of C, in any language.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from verification.text.spans import Span
from verification.text.words import stem
from verification.values.numerals import chinese_numeral

_FIRST_SYMBOL, _SYMBOLS = 0x40000, 0xD0000  # Unicode's unassigned planes.
_MARKER = (
    r"(?<![\d)])\((?:[一二三四五六七八九十]{1,3}|\d\d?|[a-zA-Z]|[ivx]{2,4})\)|(?<![^\n:;；。])\s*\d\d?[.、)](?!\d)"
)
_WORD = r"(?P<count>\d{1,4}(?= ?[一-鿿]))|\d+(?:[.,]\d+)*|[^\W\d_一-鿿⁰¹²³⁴-⁹①-⒛]+|[<>≤≥%]"
_SPELLED = re.compile(f"(?P<marker>{_MARKER})|{_WORD}")
_TOKEN = re.compile(f"(?P<marker>{_MARKER})|(?P<han>[一-鿿]+)|{_WORD}")
_NO_SYMBOL = re.compile("[^一-鿿\U00040000-\U0010ffff]+")


@lru_cache(maxsize=100_000)
def _symbol(word: str) -> str:
    return chr(_FIRST_SYMBOL + zlib.crc32(stem(word).encode()) % _SYMBOLS)


def _symbols(token: re.Match[str]) -> str:
    if token.lastgroup == "count":
        return chinese_numeral(int(token[0]))  # 30日 is 三十日.
    return "" if token.lastgroup == "marker" else token[0] if token.lastgroup == "han" else _symbol(token[0])


def symbols_of(normal: str) -> str:
    return _NO_SYMBOL.sub("", _SPELLED.sub(_symbols, re.sub("[\U00040000-\U0010ffff]", " ", normal)))


class Skeleton:
    """The symbols of a span of normalised text, with the way back."""

    def __init__(self, text: str, span: Span | None = None) -> None:
        self.text = text
        self.span = span or Span(0, len(text))
        self.symbols = symbols_of(self.span.of(text))

    @cached_property
    def _places(self) -> list[tuple[int, int]]:
        places = []
        for token in _TOKEN.finditer(self.span.of(self.text)):
            start, end = token.span()
            if token.lastgroup == "han":
                places += [(place, place + 1) for place in range(start, end)]
            else:
                places += [(start, end)] * len(_symbols(token))
        return places

    def clause_around(self, first: int, stop: int) -> tuple[int, int]:
        """These symbols, and those on each side as far as the next punctuation."""

        def is_joined(index: int) -> bool:
            gap = Span(self._places[index - 1][1], self._places[index][0]).shifted(self.span.start)
            return not gap.of(self.text).strip(" -")

        while first and is_joined(first):
            first -= 1
        while stop < len(self.symbols) and is_joined(stop):
            stop += 1
        return first, stop

    def place(self, first: int, stop: int) -> Span:
        """Where these symbols stand in the text. With none, the point before `first`."""
        if first == stop:
            point = self._places[first][0] if first < len(self._places) else self._places[-1][1]
            return Span(point, point).shifted(self.span.start)
        return Span(self._places[first][0], self._places[stop - 1][1]).shifted(self.span.start)


def _pairs(symbols: str) -> tuple[np.ndarray, np.ndarray]:
    codes = np.frombuffer(symbols.encode("utf-32-le"), np.uint32)
    return codes, codes[:-1] * np.uint32(2654435761) + codes[1:]


def grams_of(symbols: str) -> np.ndarray:
    """A number for each pair of neighbouring symbols, and for each spelled word alone."""
    codes, pairs = _pairs(symbols)
    return np.unique(np.concatenate((pairs, codes[codes >= _FIRST_SYMBOL])))


def postings_of(texts: Sequence[str]) -> np.ndarray:
    """Two rows, sorted: the grams of all these strings of symbols, and which string holds each."""
    codes, pairs = _pairs("".join(texts))
    owners = np.repeat(np.arange(len(texts), dtype=np.uint64), [len(text) for text in texts])
    within, spelled = owners[:-1] == owners[1:], codes >= _FIRST_SYMBOL
    keys = np.concatenate((pairs[within], codes[spelled])).astype(np.uint64) << np.uint64(32)
    keys |= np.concatenate((owners[1:][within], owners[spelled]))
    keys.sort()
    keys = keys[np.concatenate(([True], keys[1:] != keys[:-1]))[: len(keys)]]
    return np.stack((keys >> np.uint64(32), keys)).astype(np.uint32)


def shares(postings: np.ndarray, count: int, grams: np.ndarray, among: int = 0) -> np.ndarray:
    """For each of `count` texts, the share of these grams that it holds, the rarer counting for more.

    `among` is how many texts rarity is judged by, where that is more than these.
    """
    starts, stops = (np.searchsorted(postings[0], grams, side) for side in ("left", "right"))
    found = stops - starts
    weights = np.log1p(max(count, among) / np.maximum(found, 1))
    rows = np.concatenate([postings[1, start:stop] for start, stop in zip(starts, stops, strict=True)] or [starts])
    return np.asarray(np.bincount(rows, np.repeat(weights, found), count) / (weights.sum() or 1))
