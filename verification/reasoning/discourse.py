"""A text as linked clauses: the part that each plays, and whether the writer means it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from itertools import pairwise

from verification.anchoring.anchors import Anchor, within
from verification.parsing.clauses import Clause
from verification.parsing.cues import Cue
from verification.text.languages import Language, alternation
from verification.text.segments import Form, Segment, segments
from verification.text.sentences import clauses, trimmed
from verification.text.spans import Span
from verification.text.words import stem
from verification.values import Quantity, Value

_QUOTED = re.compile(r'"[^"\n]{6,300}"|「[^」\n]{4,300}」')
_BRACKETED = re.compile(r"\([^()\n]{1,300}\)")
# A sentence or clause that runs on is taken in parts, which keeps all work on it linear.
_MOST_CLAUSES = 24
_LONGEST_CLAUSE = 400


class Link(StrEnum):
    NONE = ""
    CONDITION = "condition"
    CONCESSION = "concession"
    RESULT = "result"
    REASON = "reason"
    SOURCE = "source"
    CONTRAST = "contrast"


@dataclass(eq=False, kw_only=True)
class LinkedClause(Clause):
    """Unlike a statement's clause it is cut only at punctuation and connectives, so a comparison stays whole."""

    index: int
    link: Link
    form: Form
    asked: bool
    disowned: bool  # A question, a quotation, or a belief that the writer only reports.
    sentence: list[LinkedClause] = field(repr=False)

    @property
    def asserted(self) -> bool:
        return not self.disowned and self.link is not Link.CONDITION

    @property
    def supposed(self) -> bool:
        """It holds only under a condition that its sentence states."""
        return any(clause.link is Link.CONDITION for clause in self.sentence)

    @property
    def quantities(self) -> list[Quantity]:
        return [value for value in self.values if isinstance(value, Quantity)]

    @cached_property
    def topic(self) -> list[Cue]:
        """The words that say what it is about."""
        light = _light_words(self.language)
        return [cue for cue in self.words if cue.stem not in light]

    def before(self, place: int) -> str:
        return self.source[self.span.start : place]

    def after(self, place: int) -> str:
        return self.source[place : self.span.end]

    def says(self, topic: str, key: str) -> bool:
        return self.language.pattern(topic, key).search(self.text) is not None

    def find(self, pattern: re.Pattern[str]) -> list[Span]:
        return [Span(*match.span()).shifted(self.span.start) for match in pattern.finditer(self.text)]


@cache
def _light_words(language: Language) -> frozenset[str]:
    return frozenset(map(stem, language.words("reasoning", "light")))


@cache
def _links(language: Language, *groups: str) -> re.Pattern[str]:
    entries = {
        link: [w for group in groups for w in language.words("chains", f"{group}.{link}")] for link in Link if link
    }
    return re.compile("|".join(f"(?P<{link}>{alternation(found)})" for link, found in entries.items()), re.IGNORECASE)


def _link(source: str, span: Span, language: Language) -> Link:
    start = next(
        (place for place in range(span.start, min(span.end, span.start + 4)) if source[place].isalnum()), span.start
    )
    opening = _links(language, "opening", "anywhere").match(source, start, span.end)
    mark = opening or _links(language, "inside").search(source, *span)
    return Link(mark.lastgroup or "") if mark else Link.NONE


class Discourse:
    def __init__(self, text: str, anchors: Sequence[Anchor], language: Language) -> None:
        self.text, self.anchors, self.language = text, anchors, language
        self.values = [anchor.value for anchor in anchors if anchor.value]
        self.clauses: list[LinkedClause] = []
        self.sentences: list[list[LinkedClause]] = []
        self._doubting = language.pattern("reasoning", "belief")
        for segment in segments(text):
            if segment.form not in (Form.HEADING, Form.CODE):
                self._read(segment)
        self._disown_refuted()
        self._starts = [clause.span.start for clause in self.clauses]

    def clause_at(self, span: Span) -> LinkedClause | None:
        index = bisect_right(self._starts, span.start) - 1
        return self.clauses[index] if index >= 0 and span.start < self.clauses[index].span.end else None

    def earlier(self, clause: LinkedClause, most: int) -> list[LinkedClause]:
        """The clauses before this one, the nearest first."""
        return self.clauses[max(0, clause.index - most) : clause.index][::-1]

    def later(self, clause: LinkedClause, most: int) -> list[LinkedClause]:
        return self.clauses[clause.index + 1 : clause.index + 1 + most]

    def values_in(self, span: Span) -> list[Value]:
        return [anchor.value for anchor in within(self.anchors, span) if anchor.value]

    def _read(self, segment: Segment) -> None:
        text, spans = self.text, list(self._clause_spans(segment.span))
        quoted = [Span(*quote.span()) for quote in _QUOTED.finditer(text, *segment.span)][:_MOST_CLAUSES]
        believed = self._doubting.search(text, *segment.span)
        sentence: list[LinkedClause] = []
        for span in spans:
            if len(sentence) in (0, _MOST_CLAUSES):
                self.sentences.append(sentence := [])
            link, inside = _link(text, span, self.language), within(self.anchors, span)
            if believed and link is Link.CONTRAST and span.start > believed.end():
                believed = None
            asked = text[segment.span.end - 1] in "?？" and span == spans[-1]
            in_quotes = any(
                2 * (min(q.end, span.end) - max(q.start, span.start)) > span.end - span.start for q in quoted
            )
            clause = LinkedClause(
                source=text,
                span=span,
                language=self.language,
                values=tuple(anchor.value for anchor in inside if anchor.value),
                names=tuple(anchor for anchor in inside if anchor.term),
                index=len(self.clauses),
                link=link,
                form=segment.form,
                asked=asked,
                disowned=asked or in_quotes or bool(believed and span.end > believed.start()),
                sentence=sentence,
            )
            sentence.append(clause)
            self.clauses.append(clause)

    def _clause_spans(self, sentence: Span) -> Iterator[Span]:
        """Never cut inside a bracket, or a value such as "May 3, 2025"."""
        whole = [anchor.span for anchor in within(self.anchors, sentence)]
        whole += [Span(*bracket.span()) for bracket in _BRACKETED.finditer(self.text, *sentence)]
        cuts = {span.start for span in clauses(self.text, sentence)}
        cuts |= {mark.start() for mark in _links(self.language, "anywhere").finditer(self.text, *sentence)}
        cuts |= {mark.start() for mark in self.language.pattern("chains", "reported").finditer(self.text, *sentence)}
        cuts -= {place for span in whole for place in range(span.start + 1, span.end)}
        for start, end in pairwise(sorted({*sentence, *cuts})):
            for place in range(start, end, _LONGEST_CLAUSE):
                piece = self.text[place : min(end, place + _LONGEST_CLAUSE)].rstrip(" ，；;,:。.!！?？—–")
                if piece.strip():
                    yield trimmed(self.text, Span(place, place + len(piece)))

    def _disown_refuted(self) -> None:
        """A "that is wrong" takes back its sentence so far or, if it opens one, the sentence before."""
        if self.language.pattern("reasoning", "refutation").search(self.text):
            for clause in self.clauses:
                if clause.index and clause.says("reasoning", "refutation"):
                    for taken_back in self.clauses[clause.index - 1].sentence:
                        taken_back.disowned |= taken_back.index <= clause.index
