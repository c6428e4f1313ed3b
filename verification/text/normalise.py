"""One spelling for each character, with a way back to the text as it was sent."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import opencc

from verification.text.spans import Span

# Folding these would make 100，200 one number, and hide where a Chinese clause ends.
_KEPT = frozenset("，；！？…")
_FOLDED = {"−": "-", "‐": "-", "‑": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "〜": "~", "\t": " ", "\r": ""}
_BOLD = re.compile(r"(?<![0-9a-zA-Z*])(\*{2,3})(?=[^\s*])[^\n*]{1,400}(?<=\S)(\1)")


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """A table for `str.translate` that learns each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = folded = _fold(chr(code))
        return folded


def _fold(character: str) -> str:
    category = unicodedata.category(character)
    if character in _FOLDED:
        return _FOLDED[character]
    if category == "Cf":
        return ""
    if character in _KEPT or category == "No":  # 10² is not 102, nor ①5 mg 15 mg.
        return character
    folded = unicodedata.normalize("NFKC", character)
    return str(_simplifier().convert(folded)) if category == "Lo" else folded


_FOLDING = _Folding()


@dataclass(frozen=True, slots=True)
class Text:
    original: str
    normal: str
    origins: Sequence[int]  # Where in `original` each character of `normal` came from.

    def to_original(self, span: Span) -> Span:
        if span.start == span.end:
            place = self.origins[span.start] if span.start < len(self.normal) else len(self.original)
            return Span(place, place)
        return Span(self.origins[span.start], self.origins[span.end - 1] + 1)

    def quote(self, span: Span) -> str:
        """The words at a span of `normal`, as they were written."""
        return self.to_original(span).of(self.original)


def fold(text: str) -> str:
    """Full-width, traditional and compatibility characters in their plain forms. Letter case is kept: Mb is not MB."""
    return text.translate(_FOLDING)


def normalise(original: str) -> Text:
    """Fold the characters and drop Markdown's bold marks, which often split a value from its unit."""
    marks = {i for match in _BOLD.finditer(original) for group in (1, 2) for i in range(*match.span(group))}
    if not marks and all(len(_FOLDING[ord(character)]) == 1 for character in set(original)):
        return Text(original, fold(original), range(len(original)))
    pieces = ["" if i in marks else _FOLDING[ord(character)] for i, character in enumerate(original)]
    return Text(original, "".join(pieces), [i for i, piece in enumerate(pieces) for _ in piece])
