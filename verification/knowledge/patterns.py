"""Patterns that people type. RE2 runs them in linear time, so none can hang a worker."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from verification.text.normalise import fold
from verification.text.spans import Span

_LARGEST_PROGRAM = 20_000
_MOST_MATCHES = 200  # Each search is linear, but a run of them over one text need not be.


class Pattern:
    """Blind to letter case, and meant for normalised text."""

    def __init__(self, source: str) -> None:
        self._compiled = _compile(source)

    def found_in(self, text: str) -> bool:
        return self._compiled.search(text) is not None

    def spans(self, text: str) -> list[Span]:
        matches = islice(self._compiled.finditer(text), _MOST_MATCHES)
        return [Span(*match.span()) for match in matches if match.end() > match.start()]


def any_of(words: Iterable[str]) -> Pattern:
    """Whole words or phrases, the longest first. A closing `*` stands for any ending."""
    return Pattern("|".join(map(_whole, sorted(words, key=len, reverse=True))) or r"[^\s\S]")


def _whole(word: str) -> str:
    root = fold(word.removesuffix("*"))
    # RE2's \b knows ASCII alone, which suits a Latin word set among Chinese characters.
    opening, closing = (r"\b" if edge.isascii() and edge.isalnum() else "" for edge in (root[:1], root[-1:]))
    return opening + str(re2.escape(root)) + (r"[a-zà-ÿß]*" if word.endswith("*") else closing)


@lru_cache(maxsize=4096)
def _compile(source: str) -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.never_capture = True
    folded = "".join(character if character.isascii() else re2.escape(fold(character)) for character in source)
    try:
        compiled = re2.compile(folded, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"the pattern is not valid RE2: {cause}") from None
    if compiled.programsize > _LARGEST_PROGRAM:
        raise ValueError("the pattern is too large: split it, or shorten its counted repeats")
    return compiled
