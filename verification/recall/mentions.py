"""Whether a text speaks of a subject, or of a neighbour whose name starts alike."""

import re
from functools import lru_cache

from verification.recall.wordlists import is_han, is_plain, key_of, tag_of
from verification.text.languages.pack import LETTER
from verification.text.words import Word, words

_CHUNK = re.compile(r"[一-鿿]+|[^\s&一-鿿]+")
_BETWEEN_PARTS = re.compile(r"(?:'s)?[ 的&-]*")
_REACH = 24
_NEVER_IN_A_NAME = "cmpqrtu"  # Conjunctions, numbers, prepositions, measures, pronouns, times and particles.


@lru_cache(maxsize=50_000)
def parts_of(subject: str) -> tuple[str, ...]:
    """In lower case. A lone Chinese character would be found anywhere, so it stays with its neighbour."""
    parts: list[str] = []
    for chunk in _CHUNK.findall(subject.lower()):
        pieces = [word.text for word in words(chunk) if word.text != "的"] if is_han(chunk) else [chunk]
        for index, piece in enumerate(pieces):
            if index and (len(parts[-1]) == 1 or _joins_the_last(pieces, index)):
                parts[-1] += piece
            else:
                parts.append(_root(piece))
    return tuple(parts)


def _joins_the_last(pieces: list[str], index: int) -> bool:
    opens_a_coinage = len(pieces[index - 1]) > 1 and index + 1 < len(pieces) and len(pieces[index + 1]) == 1
    return len(pieces[index]) == 1 and not opens_a_coinage


def _root(piece: str) -> str:
    return piece[:-1] if len(piece) > 4 and piece.isalpha() and piece.endswith("s") else piece


@lru_cache(maxsize=4096)
def _pattern(part: str) -> re.Pattern[str]:
    if is_han(part):
        return re.compile(re.escape(part))
    opening = "(?<![0-9.])" if part[0].isdigit() else f"(?<![{LETTER}])"
    closing = r"(?!\.?[0-9])" if part[-1].isdigit() else f"(?:e?s)?(?![{LETTER}])"
    return re.compile(opening + re.escape(part).replace(r"\-", "[ -]?") + closing, re.IGNORECASE)


class Subject:
    def __init__(self, name: str, own_words: str) -> None:
        """`own_words` were said of this subject, so none of them makes its name another's."""
        self._parts = [_pattern(part) for part in parts_of(name)]
        self._own = {key_of(word) for word in words(own_words)}

    def mentions(self, text: str, everything: str) -> list[bool]:
        """For each place in `text` where the name starts: whether it is this subject. The rest may be elsewhere."""
        whole = all(part.search(everything) for part in self._parts)
        return [self._is_this(text, start.end(), whole=whole) for start in self._parts[0].finditer(text)]

    def _is_this(self, text: str, end: int, *, whole: bool) -> bool:
        matched = 1
        for part in self._parts[1:]:
            if found := part.match(text, _after_gap(text, end)):
                end, matched = found.end(), matched + 1
        rest = text[_after_gap(text, end) :][:_REACH]
        following = next((word for word in words(rest) if not word.span.start), None)
        if following is None or is_plain(following) or key_of(following) in self._own:
            return True
        if matched == len(self._parts):
            return not following.text[0].isupper()
        if is_han(following.text) and tag_of(following.text)[0] in _NEVER_IN_A_NAME:
            return whole or matched > 1
        return whole and not _is_variant(following)


def _after_gap(text: str, place: int) -> int:
    gap = _BETWEEN_PARTS.match(text, place)
    return gap.end() if gap else place


def _is_variant(word: Word) -> bool:
    return word.text[0].isupper() or word.text[0].isdigit()


def without(text: str, subject: str) -> str:
    for part in parts_of(subject):
        text = _pattern(part).sub(" ", text)
    return " ".join(text.split())
