"""Which differences from an article change what it says: a figure, a force, a negation, or other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rapidfuzz.distance import Prefix

from verification.citations.books import Article
from verification.citations.wording import Difference, Piece
from verification.findings import Kind
from verification.references.skeleton import symbols_of
from verification.references.vocabulary import words
from verification.text.languages import every_word
from verification.text.spans import Span
from verification.text.words import words as split_words
from verification.values import Quantity, Value
from verification.values.numerals import HAN_NUMERAL

_FORCES = ("forbidden", "required", "allowed", "advised")
_NUMERAL = re.compile(f"[\\d.,{HAN_NUMERAL}]+")
_AROUND = 16  # Characters that a word of force or a figure can reach past a difference.
_LONGEST_SWAP = 4  # Symbols. A longer difference is a rewording, whatever words it holds.
_SHORTEST_ADDITION = 4


@dataclass(frozen=True, slots=True)
class Alteration:
    kind: Kind
    span: Span
    right: str | None  # What should stand there.
    difference: Difference
    value: Value | None = None  # The article's, where a figure was changed.

    @property
    def article(self) -> Article:
        return self.difference.article


def alterations(text: str, values: Sequence[Value], piece: Piece) -> Iterator[Alteration]:
    """`values` are the answer's, inside this piece."""
    reached = -1
    for difference in piece.differences:
        found = _judge(text, values, difference)
        if found and found.span.start >= reached:
            reached = found.span.end
            yield found


def _judge(text: str, values: Sequence[Value], difference: Difference) -> Alteration | None:
    said, written = _touching(values, difference.said), _touching(difference.article.values, difference.written)
    if said and written and (_inside(said, difference.said) or _inside(written, difference.written)):
        if not said.relation(written).agrees and symbols_of(said.text) != symbols_of(written.text):
            return _other_value(said, written, difference) or _other_words(text, difference)
        if _bound(said) == _bound(written) and said.span.covers(difference.said):
            return None
    return _other_words(text, difference)


def _touching(values: Sequence[Value], span: Span) -> Value | None:
    touching = [value for value in values if value.span.start <= span.end and span.start <= value.span.end]
    return max(touching, key=lambda value: _inside(value, span), default=None)


def _inside(value: Value, span: Span) -> bool:
    return value.span.overlaps(span) and span.start < span.end


def _bound(value: Value) -> object:
    return value.bound if isinstance(value, Quantity) else None


def _other_value(said: Value, written: Value, difference: Difference) -> Alteration | None:
    """Between two spelled-out figures, the article's own words are the correction."""
    if said.kind == written.kind and not any(map(str.isdigit, said.text + written.text)):
        return Alteration(Kind.WRONG_VALUE, said.span, difference.article.text.quote(written.span), difference, written)
    edit = said.restate(written)
    return Alteration(Kind.WRONG_VALUE, edit.span, edit.text, difference, written) if edit else None


@cache
def _force_words() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{force}>{words(f'force.{force}').pattern})" for force in _FORCES), re.IGNORECASE)


def _word_at(pattern: re.Pattern[str], text: str, span: Span) -> re.Match[str] | None:
    """The match that the span overlaps or, if it is empty, touches."""
    found = pattern.finditer(text, max(0, span.start - _AROUND), span.end + _AROUND)
    slack = span.start == span.end
    return next((word for word in found if word.start() < span.end + slack and span.start - slack < word.end()), None)


def _other_words(text: str, difference: Difference) -> Alteration | None:
    source = difference.article.text
    said, written = difference.said.of(text), difference.written.of(source.normal)
    if max(len(symbols_of(said)), len(symbols_of(written))) <= _LONGEST_SWAP:
        swaps = ((pair, Kind.WRONG_POLARITY) for pair in opposites())
        for pattern, kind in ((_force_words(), Kind.WRONG_FORCE), (_NUMERAL, Kind.WRONG_VALUE), *swaps):
            mine, theirs = (
                _word_at(pattern, text, difference.said),
                _word_at(pattern, source.normal, difference.written),
            )
            if mine and theirs and mine[0].lower() != theirs[0].lower():
                if kind is Kind.WRONG_FORCE and mine.lastgroup == theirs.lastgroup:
                    return None
                return Alteration(kind, Span(*mine.span()), source.quote(Span(*theirs.span())), difference)
        if kind_of_change := _one_sided(said, written):
            return _widened(kind_of_change, text, difference)
    mine_left, theirs_left = _content(said), _content(written)
    replaced = mine_left and theirs_left and not (set(mine_left) <= set(theirs_left))
    if replaced or len(mine_left) >= _SHORTEST_ADDITION:
        return Alteration(Kind.MISQUOTED, difference.said, None, difference)
    return None


@cache
def opposites() -> list[re.Pattern[str]]:
    pairs = ("|".join(rf"\b{w}\b" if w.isascii() else w for w in pair) for pair in every_word("citations", "opposites"))
    return [re.compile(pair, re.IGNORECASE) for pair in pairs]


def _one_sided(said: str, written: str) -> Kind | None:
    """A negation, a ban or a permission that only one of them has."""
    negative = [
        bool(words("negations").search(side) or words("force.forbidden").search(side)) for side in (said, written)
    ]
    if negative[0] != negative[1] and not _content(
        words("negations").sub("", _force_words().sub("", said + " " + written))
    ):
        return Kind.WRONG_POLARITY
    is_permission = words("force.allowed").fullmatch(said + written) and len(said + written) > 1
    return Kind.WRONG_FORCE if is_permission else None


def _widened(kind: Kind, text: str, difference: Difference) -> Alteration:
    """With the word that follows, so that there is something to mark where a word was left out."""
    source = difference.article.text
    said, written = difference.said, difference.written
    shared = text[said.end : said.end + _AROUND]
    shared = shared[: Prefix.similarity(shared, source.normal[written.end : written.end + _AROUND])]
    reach = next((word.span.end for word in split_words(shared) if word.span.end > 1), len(shared))
    right = source.quote(Span(written.start, written.end + reach))
    return Alteration(kind, Span(said.start, said.end + reach), right, difference)


def _content(text: str) -> str:
    return symbols_of(words("fillers").sub(" ", _force_words().sub(" ", text)))
