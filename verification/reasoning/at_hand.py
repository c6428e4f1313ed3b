"""The figures that an answer did not have to work out: the user's, and the context's."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from verification.evidence.passages import Line, Passage
from verification.parsing.cues import Bag, cues_of, share_held
from verification.reasoning.discourse import Discourse, LinkedClause
from verification.text.languages import Language
from verification.text.normalise import normalise
from verification.values import Quantity, Relation, Value, read_values
from verification.values.fields import with_header

_MOST_IN_QUERY = 40
_MOST_LINES = 60


def gives(known: Iterable[Value], stated: Value) -> bool:
    return any(stated.relation(value).agrees or _is_an_end_of(stated, value) for value in known)


def _is_an_end_of(stated: Value, known: Value) -> bool:
    if isinstance(stated, Quantity) and isinstance(known, Quantity):
        return known.dimension in ("", stated.dimension) and stated.amount in (known.amount, known.high)
    return stated.relation(known) is Relation.WITHIN


class AtHand:
    def __init__(
        self, query: Discourse, turns: Sequence[str], passages: Callable[[], Sequence[Passage]], has_context: bool
    ) -> None:
        self.query, self.has_context = query, has_context
        self.asked = query.values[:_MOST_IN_QUERY]
        self.has_history, self._turns, self._passages = bool(turns), turns, passages

    @cached_property
    def said_before(self) -> list[Value]:
        """In the conversation's last turns, the latest first."""
        return [v for turn in reversed(self._turns[-6:]) for v in read_values(normalise(turn[:4000]).normal)][
            :_MOST_IN_QUERY
        ]

    @cached_property
    def _lines(self) -> list[tuple[Line, list[Value]]]:
        lines = (line for passage in self._passages() for line in passage.lines)
        return [(line, values) for line in lines if (values := _values_of(line, self.query.language))]

    @cached_property
    def _by_kind(self) -> dict[str, list[Value]]:
        found: dict[str, dict[str, Value]] = {}
        for value in (value for _, values in self._lines for value in values):
            found.setdefault(value.kind, {}).setdefault(value.normal, value)
        return {kind: list(values.values()) for kind, values in found.items()}

    @cached_property
    def _normals(self) -> set[str]:
        return {value.normal for values in self._by_kind.values() for value in values}

    def in_conversation(self, stated: Value) -> bool:
        return gives(self.asked, stated) or gives(self.said_before, stated)

    def in_context(self, stated: Value) -> bool:
        if not self.has_context:
            return False
        kinds = (stated.kind, "number", "quantity") if stated.kind != "number" else tuple(self._by_kind)
        return stated.normal in self._normals or any(gives(self._by_kind.get(kind, ())[:400], stated) for kind in kinds)

    def from_context(self, clause: LinkedClause) -> list[Value]:
        """The context's values, first those in the lines that share most with this sentence and the question."""
        if not self.has_context:
            return []
        bag = Bag(cue for part in (*clause.sentence, *self.query.clauses[:8]) for cue in part.topic)
        lines = self._lines[:_MOST_LINES]
        ranked = sorted(lines, key=lambda pair: -share_held(cues_of(pair[0].text, clause.language), (bag, 1.0)))
        return [value for _, values in ranked for value in values]


def _values_of(line: Line, language: Language) -> list[Value]:
    if line.fields:
        return [with_header(value, header) for header, cell in line.fields for value in read_values(cell, language)]
    return read_values(line.text)
