"""Names are matched whatever their letter case, hyphens, a 的 inside them, or spaces beside Chinese characters."""

import re
from bisect import bisect_right

import rjieba

from verification.text.languages.pack import LETTER
from verification.text.normalise import fold
from verification.text.spans import Span

_GAP = re.compile(r"(?<=[一-鿿]) | (?=[一-鿿 ])|(?<=[一-鿿]{2})的(?=[一-鿿]{2})")
_GOES_ON = re.compile(f"[{LETTER}0-9_]")
_LONGER_NUMBER = re.compile(r"(?<=\d)\.\d")
_PLURAL = re.compile(f"e?s(?![{LETTER}0-9_])")
_ALL_HAN = re.compile("[一-鿿]+")
_LONGEST_WORD = 4  # A Chinese name longer than this is not part of an everyday word.


def _lowered(text: str) -> str:
    return text.replace("İ", "i").lower().replace("-", " ")  # İ alone grows when lowered.


def name_key(name: str) -> str:
    return _GAP.sub("", _lowered(fold(name))).strip()


class Haystack:
    """A normalised text in the spelling of `name_key`, with the way back."""

    def __init__(self, text: str) -> None:
        lowered = _lowered(text)
        self.text = _GAP.sub("", lowered)
        self._gaps = [gap.start() - count for count, gap in enumerate(_GAP.finditer(lowered))]

    def span(self, first: int, last: int) -> Span:
        return Span(first + bisect_right(self._gaps, first), last + bisect_right(self._gaps, last) + 1)


def whole_word(text: str, span: Span) -> Span | None:
    """The span, with a plural ending if it has one, or None if it lies inside another word."""
    start, end = span
    if start and _GOES_ON.match(text, start) and _GOES_ON.match(text, start - 1):
        return None
    if _GOES_ON.match(text, end - 1) and _GOES_ON.match(text, end):
        plural = end - start > 4 and text[end - 1].isalpha() and _PLURAL.match(text, end)
        return Span(start, plural.end()) if plural else None
    return None if _LONGER_NUMBER.match(text, end) or _inside_chinese_word(text, span) else span


def _inside_chinese_word(text: str, span: Span) -> bool:
    length = span.end - span.start
    if length > _LONGEST_WORD or not _ALL_HAN.fullmatch(text, *span):
        return False
    start = place = max(0, span.start - _LONGEST_WORD)
    cuts = {start}
    for word in rjieba.cut(text[start : span.end + _LONGEST_WORD], False):
        cuts.add(place := place + len(word))
    if span.start in cuts and span.end in cuts:
        return False
    return length <= 2 or not any(span.start < cut < span.end for cut in cuts)
