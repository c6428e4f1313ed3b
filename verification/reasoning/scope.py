"""Whether two clauses of one answer speak of the same subject under the same condition."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from verification.parsing.cues import Bag, Cue
from verification.reasoning.at_hand import gives
from verification.reasoning.discourse import Link, LinkedClause
from verification.text.spans import Span
from verification.values import Quantity, Value

_HELD = 0.6
_MOST_FRAMES = 3
_NEW_MATTER = 3  # With so many words of its own, a clause is about something else.


@dataclass(eq=False)
class Scope:
    """What a clause is about, once the words that make its point are set aside."""

    clause: LinkedClause
    point: Span
    makes_the_point: Callable[[Cue], bool]

    @cached_property
    def frames(self) -> list[LinkedClause]:
        """The clauses of its sentence that say when or for whom it holds."""
        sentence = self.clause.sentence
        place = sentence.index(self.clause)
        near = [*sentence[max(0, place - _MOST_FRAMES) : place], *sentence[place + 1 : place + 2]]
        return [
            part
            for part in near
            if part.link is Link.CONDITION or (part.index < self.clause.index and part.says("scope", "frames"))
        ]

    @cached_property
    def cues(self) -> list[Cue]:
        idle = self.clause.find(self.clause.language.pattern("scope", "idle"))
        own = [c for c in self.clause.topic if not self.makes_the_point(c) and not any(s.covers(c.span) for s in idle)]
        return [*own, *(cue for frame in self.frames for cue in frame.topic)]

    @cached_property
    def inherited(self) -> list[Cue]:
        """A clause that names no subject carries on with that of the clauses before it."""
        if any(cue.span < self.point and not cue.light for cue in self.cues):
            return []
        before = self.clause.sentence[: self.clause.sentence.index(self.clause)]
        return [cue for part in before[-_MOST_FRAMES:] for cue in part.topic if not self.makes_the_point(cue)]

    @cached_property
    def bag(self) -> Bag:
        return Bag([*self.cues, *self.inherited])

    @cached_property
    def is_universal(self) -> bool:
        return any(part.says("scope", "universal") for part in self.clause.sentence)

    @cached_property
    def limits(self) -> list[Value]:
        """Figures that narrow it, such as "within 7 days", as against the price or dose that it states."""
        values = [value for part in (self.clause, *self.frames) for value in part.values if value.confidence > 0.9]
        framing = [value for frame in self.frames for value in frame.values]
        values = [v for v in values if not 0 <= v.span.start - self.point.end <= 1]  # "Capped at 50 GB" is one point.
        return [v for v in values if not self.point.covers(v.span) and (v in framing or _narrows(v))]

    @cached_property
    def allows_exceptions(self) -> bool:
        marks = (part.find(part.language.pattern("scope", "exceptions")) for part in self.clause.sentence)
        whole = self.point == self.clause.span
        return any(whole or not self.point.covers(mark) for found in marks for mark in found)

    @cached_property
    def means(self) -> list[Span]:
        """The words that say by what way or where it is done."""
        return self.clause.find(self.clause.language.pattern("scope", "means"))

    def only_says_when(self, cues: Sequence[Cue]) -> bool:
        """These words all stand in a clause such as "once it has arrived", which names no other subject."""
        sequels = [part.span for part in self.clause.sentence if part.says("scope", "sequels") and not part.values]
        return bool(cues) and all(any(span.covers(cue.span) for span in sequels) for cue in cues)

    def own(self, other: Scope) -> list[Cue]:
        return [cue for cue in (*self.cues, *self.inherited) if not cue.light and not _held(cue, other.bag)]

    def distinguishing(self, other: Scope, asked: Bag) -> list[Cue]:
        """Of the words that the other lacks, those that pick out a kind, a group or an occasion."""
        source, own = self.clause.source, self.own(other)
        heads = [cue.span.start for cue in self.clause.topic if cue not in own] + [self.point.start]
        groups = self.clause.find(self.clause.language.pattern("scope", "groups"))
        groups = [group for group in groups if not any(group.covers(cue.span) for cue in self.cues if cue not in own)]
        subject = None if self.clause.says("scope", "pronouns") else next(iter(self.clause.topic), None)
        # "The notes" and "the card" are other things, however slight the word or like another it is.
        definite = self.clause.language.pattern("scope", "definite")
        others = [
            cue
            for cue in self.cues
            if (cue.light or cue is subject or cue in own) and cue.stem not in other.bag.stems
            if definite.search(self.clause.before(cue.span.start))
        ]
        return others + [
            cue
            for cue in own
            if cue.stem in asked.stems
            or any(cue in frame.topic for frame in self.frames)
            or cue in (subject, *self.inherited[:1])
            or source[cue.span.start].isupper()
            or other.bag.rules_out(cue)
            or any(0 <= head - cue.span.end <= 1 and (head > cue.span.end or cue.is_chinese) for head in heads)
            or any(group.covers(cue.span) for group in groups)
        ]


def _held(cue: Cue, bag: Bag) -> bool:
    compound = cue.is_chinese and len(cue.stem) > 2 and not bag.stems.isdisjoint((cue.stem[:-1], cue.stem[1:]))
    return compound or cue.stem in bag.stems or (bag.holds(cue) >= _HELD and not bag.rules_out(cue))


def _narrows(value: Value) -> bool:
    if isinstance(value, Quantity):
        return bool(value.bound) or value.ordinal or value.kind not in ("money", "percent")
    return bool(value.kind != "date" or value.normal[0] != "-")


def _same_limits(mine: Sequence[Value], theirs: Sequence[Value]) -> bool:
    bounds = [[getattr(value, "bound", "") for value in values] for values in (mine, theirs)]
    return len(mine) == len(theirs) and all(gives(theirs, value) for value in mine) and bounds[0] == bounds[1]


def same_scope(earlier: Scope, later: Scope, asked: Bag) -> bool:
    pair = (earlier, later)
    if earlier.allows_exceptions or later.allows_exceptions:
        return False
    if any(not frame.polarity for scope in pair for frame in scope.frames):
        return False
    if all(any(c.span < a.point and not c.is_chinese for c in a.own(b)) for a, b in (pair, pair[::-1])):
        return False  # "Tavrenol tablets are…", "Tavrenol cream is…".
    names = [{name.normal for name in scope.clause.names} for scope in pair]
    if names[0] - names[1] and names[1] - names[0]:
        return False
    first, second = earlier.distinguishing(later, asked), later.distinguishing(earlier, asked)
    if not (earlier.means or earlier.clause.polarity or any(map(_turns, later.clause.sentence))):
        # What cannot be done at all cannot be done in some way.
        second = [cue for cue in second if not any(span.covers(cue.span) for span in later.means)]
    if earlier.is_universal and later.only_says_when(second):
        first = [cue for cue in first if cue.stem not in asked.stems]  # The subject's full name is given but once.
    shared = any(_held(cue, earlier.bag) for cue in later.cues)
    carries_on = later.clause.index - earlier.clause.index < 4 and (
        not later.own(earlier) or (later.clause.says("scope", "pronouns") and len(later.own(earlier)) < _NEW_MATTER)
    )
    if not (shared or carries_on) or (first and second):
        return False
    same_limits = _same_limits(earlier.limits, later.limits)
    # What is said of all holds of each: a narrower case conflicts with it, and with nothing weaker.
    if second or (later.limits and not same_limits):
        told_apart = any(cue.stem in asked.stems for cue in second)
        return earlier.is_universal and not told_apart and not earlier.limits and not earlier.frames
    narrowed = bool(earlier.frames and first) or (bool(earlier.limits) and not same_limits)
    return later.is_universal and not later.frames if narrowed else not _opposed(earlier, later, first)


def _opposed(earlier: Scope, later: Scope, first: Sequence[Cue]) -> bool:
    """ "Members ship free, while shipping costs $5": the turn itself says that the second is another case."""
    return bool(first) and _turns(later.clause) and not (earlier.is_universal or later.is_universal)


def _turns(clause: LinkedClause) -> bool:
    return clause.link is Link.CONTRAST or clause.says("scope", "turns")
