"""A statement among all that can tell what it is about: its sentence, the sentences before it, and the query."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from verification.anchoring.anchors import Anchor, find_terms
from verification.factual.known import Known, by_attribute
from verification.inquiry import Inquiry
from verification.parsing.clauses import Clause
from verification.parsing.cues import Bag
from verification.parsing.statements import Statement
from verification.text.normalise import fold

_MEMORY = 8  # Earlier clauses that may hold a statement's condition.


@dataclass(frozen=True, slots=True)
class Subject:
    anchor: Anchor
    groups: list[list[Known]]  # Its facts by attribute, in force or not.
    named: bool  # In the statement's own sentence.
    alone: bool = True  # No other subject of its type could as well be meant.


@dataclass(eq=False)
class Conversation:
    """What the statements of one answer share."""

    inquiry: Inquiry

    def __post_init__(self) -> None:
        self._groups: dict[str, list[list[Known]]] = {}

    @cached_property
    def query(self) -> list[Clause]:
        return clauses_of(self.inquiry.query_statements)

    @cached_property
    def query_bag(self) -> Bag:
        return Bag(cue for clause in self.query for cue in clause.cues)

    @cached_property
    def opening_names(self) -> list[Anchor]:
        """Those of the query or, if it has none, of the latest turn that has."""
        inquiry = self.inquiry
        turns = (
            find_terms(fold(t.content), inquiry.knowledge, inquiry.tools.as_of)
            for t in reversed(inquiry.answer.history)
        )
        return [anchor for anchor in inquiry.query_anchors if anchor.term] or next(filter(None, turns), [])

    def groups(self, anchor: Anchor) -> list[list[Known]]:
        if anchor.normal not in self._groups:
            names = (anchor.normal, anchor.term.term, *anchor.term.aliases) if anchor.term else ()
            self._groups[anchor.normal] = by_attribute(self.inquiry.knowledge.facts.about(names))
        return self._groups[anchor.normal]

    def scenes(self) -> Iterator[list[Scene]]:
        """For each claim."""
        inquiry = self.inquiry
        terms = [anchor for anchor in inquiry.anchors if anchor.term]
        recent: dict[str, list[Anchor]] = {}
        _remember(recent, self.opening_names)
        earlier: list[Clause] = []
        for claim, statements in zip(inquiry.claims, inquiry.statements, strict=True):
            inquiry.tools.check_deadline()
            while terms and terms[0].span.start < claim.span.start:  # In a heading.
                _remember(recent, [terms.pop(0)])
            yield [
                Scene(self, statement, tuple(earlier), self._subjects(statement, recent)) for statement in statements
            ]
            clauses = clauses_of(statements)
            _remember(recent, [name for clause in clauses for name in clause.names if not _is_foil(name, clause)])
            terms = terms[sum(len(clause.names) for clause in clauses) :]
            earlier = [*reversed(clauses), *earlier][:_MEMORY]

    def _subjects(self, statement: Statement, recent: dict[str, list[Anchor]]) -> list[Subject]:
        """The nearest name of each type, since a sentence can be about a product and a shop at once."""
        clause = statement.clause
        if statement.value and clause.has("parallel"):
            found = [(statement.subject, True, True)] if statement.subject else []
        else:
            own = {a.type: names for a, names in reversed(list(_nearest(statement)))}
            found = [(name, True, True) for names in own.values() for name in names]
            found += [(n, False, len(names) == 1) for kind, names in recent.items() if kind not in own for n in names]
        return [
            Subject(anchor, groups, named, alone) for anchor, named, alone in found if (groups := self.groups(anchor))
        ]


def _nearest(statement: Statement) -> Iterator[tuple[Anchor, list[Anchor]]]:
    clause = statement.clause
    parts = (clause, *statement.before, *(part for part in statement.after if not part.values))
    names = [
        name
        for part in parts
        for name in reversed(part.names)
        if not _is_foil(name, part) or (name is statement.subject and part is clause)
    ]
    for name in sorted(names, key=lambda name: name is not statement.subject):
        shared = clause.has("both") and name in clause.names
        yield name, [other for other in clause.names if other.type == name.type] if shared else [name]


def _is_foil(name: Anchor, clause: Clause) -> bool:
    """The other in "unlike the other" and "longer than the other"."""
    mark = clause.has("comparing")
    return bool(mark and (mark.start() < name.span.start or (len(clause.names) == 1 and mark.end() == clause.span.end)))


def _remember(recent: dict[str, list[Anchor]], names: Sequence[Anchor]) -> None:
    for kind in {name.type for name in names}:
        recent[kind] = list({name.normal: name for name in names if name.type == kind}.values())


def clauses_of(statements: Iterable[Statement]) -> list[Clause]:
    return list(dict.fromkeys(statement.clause for statement in statements))


@dataclass(eq=False)
class Scene:
    conversation: Conversation
    statement: Statement
    earlier: tuple[Clause, ...]  # Of the sentences before, the nearest first.
    subjects: list[Subject]

    @property
    def inquiry(self) -> Inquiry:
        return self.conversation.inquiry

    @property
    def sentence(self) -> tuple[Clause, ...]:
        return (self.statement.clause, *self.statement.before, *self.statement.after)

    @cached_property
    def around(self) -> Bag:
        return Bag(cue for clause in self.statement.condition for cue in clause.cues)

    @cached_property
    def echoes_query(self) -> bool:
        value = self.statement.value
        return value is not None and any(value.relation(asked).agrees for asked in self.inquiry.query_values)
