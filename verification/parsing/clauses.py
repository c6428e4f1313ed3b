"""A sentence cut into pieces that each give at most one value of a kind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from verification.anchoring.anchors import Anchor, within
from verification.parsing.cues import Bag, Cue, cues_of, read_cues
from verification.parsing.grammar import Force, Mood, force_of, marks, mood_of, negations
from verification.text.languages import Language
from verification.text.sentences import clauses, trimmed
from verification.text.spans import Span
from verification.values import Quantity, Value
from verification.values.vocabulary import vocabulary

_LONGEST_BYTES = 600  # About 100 English words, or 200 Chinese characters.


@dataclass(eq=False)
class Clause:
    source: str  # The whole normalised text that `span` lies in.
    span: Span
    language: Language
    values: tuple[Value, ...] = ()
    names: tuple[Anchor, ...] = ()  # Dictionary terms and the subjects of facts.
    header: str = ""  # Of a table's cell or a JSON field.

    @property
    def text(self) -> str:
        return self.span.of(self.source)

    @cached_property
    def words(self) -> tuple[Cue, ...]:
        """Its own cues, in order, apart from those inside a measure or a date."""
        cues = read_cues(self.source, self.language, self.span)
        for value in self.values:
            cues = [cue for cue in cues if not _is_part_of(value, cue)]
            if verb := self._verb_of_lasting(value):
                cues = [Cue(cue.span, cue.stem, light=True) if verb.covers(cue.span) else cue for cue in cues]
        return tuple(cues)

    def _verb_of_lasting(self, value: Value) -> Span | None:
        """In "delivery takes 3 days" nothing is taken, as it is in "take 2 hours before a meal"."""
        if value.kind != "duration":
            return None
        words = vocabulary(self.language)
        lead = words.before("grammar", "lasting")(self.source, value.span.start)
        if not lead or words.after("grammar", "offset").match(self.source, value.span.end):
            return None
        return Span(value.span.start - len(lead), value.span.start)

    @cached_property
    def cues(self) -> tuple[Cue, ...]:
        return (*cues_of(self.header, self.language), *self.words) if self.header else self.words

    @cached_property
    def bag(self) -> Bag:
        return Bag(self.cues)

    @cached_property
    def negations(self) -> list[Span]:
        """Not those that belong to a bound (不超过), a value or a name."""
        bounds = [value.bound_span for value in self.values if isinstance(value, Quantity) and value.bound_span]
        return negations(
            self.source,
            self.span,
            self.language,
            [*bounds, *(n.span for n in self.names), *(v.span for v in self.values)],
        )

    @property
    def polarity(self) -> bool:
        return len(self.negations) % 2 == 0

    def polarity_at(self, span: Span) -> bool:
        """A negation after the words counts only if none is before them: "refunds are not given"."""
        earlier = [negation for negation in self.negations if negation.start < span.end]
        aside = marks(self.language, "aside")
        later = [negation for negation in self.negations if not aside.match(self.source, negation.start)]
        return len(earlier or later) % 2 == 0

    @cached_property
    def force(self) -> tuple[Force, Span | None]:
        return force_of(self.source, self.span, self.language)

    @cached_property
    def mood(self) -> Mood:
        return mood_of(self.source, self.span, self.language)

    @cached_property
    def is_parallel(self) -> bool:
        """Each of its values asks, so the answer is kept."""
        return bool(self.has("parallel"))

    def has(self, key: str) -> re.Match[str] | None:
        """The first word in it from one of the `grammar` lists."""
        return marks(self.language, key).search(self.source, *self.span)


def _is_part_of(value: Value, cue: Cue) -> bool:
    """In "60 requests a minute" the noun lies inside the value, and still says what it is about."""
    if not value.span.overlaps(cue.span) or value.kind == "identifier":
        return False
    counts = (
        isinstance(value, Quantity) and value.per and not value.unit_span and value.number_span.end <= cue.span.start
    )
    return value.span.covers(cue.span) and not (counts and cue.span.end < value.span.end)


def read_clauses(text: str, sentence: Span, anchors: Sequence[Anchor], language: Language) -> list[Clause]:
    """`anchors` are those inside the sentence, in order."""
    spans = [
        piece for whole in _whole_clauses(text, sentence, anchors) for piece in _cut(text, whole, anchors, language)
    ]
    return [clause_at(text, part, anchors, language) for span in spans for part in _bounded(text, span, anchors)]


def clause_at(text: str, span: Span, anchors: Sequence[Anchor], language: Language, header: str = "") -> Clause:
    inside = within(anchors, span)
    values = tuple(anchor.value for anchor in inside if anchor.value)
    return Clause(text, span, language, values, tuple(anchor for anchor in inside if anchor.term), header)


def _whole_clauses(text: str, sentence: Span, anchors: Sequence[Anchor]) -> list[Span]:
    """The comma in "March 14, 2025" ends nothing."""
    spans: list[Span] = []
    unbroken = _inner_places(anchors)
    for span in clauses(text, sentence):
        if spans and spans[-1].end in unbroken:
            spans[-1] = Span(spans[-1].start, span.end)
        else:
            spans.append(span)
    return spans


def _inner_places(anchors: Sequence[Anchor]) -> set[int]:
    """Where a cut would split an anchor. Anchors may overlap, as a name inside a rate does."""
    return {place for anchor in anchors for place in range(anchor.span.start + 1, anchor.span.end)}


def _cut(text: str, clause: Span, anchors: Sequence[Anchor], language: Language) -> Iterator[Span]:
    inside = [anchor for anchor in within(anchors, clause) if clause.covers(anchor.span)]
    cuts = {mark.start() for mark in marks(language, "contrast").finditer(text, *clause)}
    if not marks(language, "parallel").search(text, *clause):
        values = [anchor.value for anchor in inside if anchor.value and anchor.type != "identifier"]
        for first, second in pairwise(values):
            if cuts.isdisjoint(range(first.span.end, second.span.start + 1)):
                cuts.update(_between(text, first, second, language))
    places = sorted(cuts - _inner_places(inside))
    pieces = (trimmed(text, Span(*ends)) for ends in pairwise((clause.start, *places, clause.end)))
    return (piece for piece in pieces if any(map(str.isalnum, piece.of(text))))


def _bounded(text: str, clause: Span, anchors: Sequence[Anchor]) -> list[Span]:
    """Checks compare all of a clause's words and names with each other, so one that runs on is read in parts."""
    parts = len(clause.of(text).encode(errors="replace")) // _LONGEST_BYTES + 1
    if parts == 1:
        return [clause]
    step = (clause.end - clause.start) // parts + 1
    places = {text.rfind(" ", place - 20, place) + 1 or place for place in range(clause.start + step, clause.end, step)}
    inside = {place: anchor.span.start for anchor in within(anchors, clause) for place in range(*anchor.span)}
    cuts = sorted({clause.start, *(inside.get(place, place) for place in places), clause.end})
    return [part for ends in pairwise(cuts) if (part := trimmed(text, Span(*ends))).start < part.end]


def _between(text: str, first: Value, second: Value, language: Language) -> list[int]:
    """Where to part two values. Those side by side, as in "21:00 and 06:00", share their words."""
    gap = Span(first.span.end, second.span.start)
    joints = [mark.start() for mark in marks(language, "coordination").finditer(text, *gap)]
    if first.kind == second.kind and gap.end - gap.start <= (len(" and ") if text[gap.start] == " " else 2):
        return joints[-1:] if len(gap.of(text).strip()) == 2 and not gap.of(text).isascii() else []
    alike = isinstance(first, Quantity) and isinstance(second, Quantity) and first.dimension == second.dimension != ""
    return joints[-1:] or ([gap.start] if alike else [])
