"""Terms, their aliases and their patterns, found in one pass however many there are."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from datetime import date

import ahocorasick
import re2

from verification.knowledge.names import Haystack, name_key, whole_word
from verification.knowledge.records import Term, Tier
from verification.text.normalise import fold
from verification.text.spans import Span, without_overlaps

_RANK = {tier: rank for rank, tier in enumerate(Tier)}
_SHORT_ACRONYM = 3
_DOUBTFUL = 0.8


@dataclass(frozen=True, slots=True)
class Match:
    span: Span
    term: Term
    confidence: float = 1.0
    by_pattern: bool = False


class _Layer:
    def __init__(self, terms: Iterable[Term]) -> None:
        self.by_key: dict[str, tuple[Term, ...]] = {}
        self.patterns: list[tuple[re2._Regexp, Term]] = []
        self.pattern_set = re2.Set.SearchSet()
        for term in terms:
            for key in {name_key(name) for name in (term.term, *term.aliases)} - {""}:
                self.by_key[key] = (*self.by_key.get(key, ()), term)
            if term.pattern:
                self.pattern_set.Add(term.pattern)
                self.patterns.append((re2.compile(term.pattern), term))
        self.pattern_set.Compile()
        self.automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
        for key in self.by_key:
            self.automaton.add_word(key)
        self.automaton.make_automaton()

    def matches(self, text: str, haystack: Haystack) -> Iterator[Match]:
        for last, length in self.automaton.iter(haystack.text) if self.by_key else ():
            if span := whole_word(text, haystack.span(last - length + 1, last)):
                for term in self.by_key[haystack.text[last - length + 1 : last + 1]]:
                    yield Match(span, term, _confidence(span.of(text), term))
        for index in (self.patterns and self.pattern_set.Match(text)) or ():
            pattern, term = self.patterns[index]
            for found in pattern.finditer(text):
                if found[0] and (span := whole_word(text, Span(*found.span()))):
                    yield Match(span, term, by_pattern=True)


def _confidence(written: str, term: Term) -> float:
    """In small letters "who" and "it" are more likely words than the WHO and IT."""
    if len(written) > _SHORT_ACRONYM or not written.isascii():
        return 1.0
    return 1.0 if written in map(fold, (term.term, *term.aliases)) else _DOUBTFUL


class Dictionary:
    """Immutable. An overlay or a join shares the automata that it starts from, so it costs only what is new."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._layers: tuple[tuple[_Layer, frozenset[str]], ...] = ((_Layer(terms), frozenset()),)

    def overlaid(self, changed: Iterable[Term], removed: Iterable[str] = ()) -> Dictionary:
        """With `changed` in place of the terms of the same `reference`, and without the references in `removed`."""
        changed = list(changed)
        gone = {*removed, *(term.reference for term in changed)} - {""}
        result = Dictionary(changed)
        result._layers += tuple((layer, hidden | gone) for layer, hidden in self._layers)
        return result

    def joined(self, other: Dictionary) -> Dictionary:
        """Both at once. Within a tier, this one's terms win."""
        result = copy(self)
        result._layers += other._layers
        return result

    def find(self, text: str, day: date | None = None) -> list[Match]:
        """The terms in a normalised text, in order.

        The longest wins, then the one in force on `day`, then the more private. A term that has lapsed is still found.
        """
        haystack = Haystack(text)
        found = [
            match
            for layer, hidden in self._layers
            for match in layer.matches(text, haystack)
            if match.term.reference not in hidden
        ]
        found.sort(key=lambda m: (m.span.start - m.span.end, *_preference(m.term, day), m.by_pattern))
        return without_overlaps(found)

    def lookup(self, name: str, day: date | None = None) -> Term | None:
        """The term with exactly this name or alias."""
        key = name_key(name)
        found = (t for layer, hidden in self._layers for t in layer.by_key.get(key, ()) if t.reference not in hidden)
        return min(found, key=lambda term: _preference(term, day), default=None)


def _preference(term: Term, day: date | None) -> tuple[bool, int]:
    return day is not None and not term.in_force(day), -_RANK[term.tier]
