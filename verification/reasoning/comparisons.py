"""Comparisons that an answer states, each with the two values that it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verification.reasoning.comparators import Comparator, Side, find_comparators
from verification.reasoning.discourse import Discourse, LinkedClause
from verification.reasoning.order import around, is_range, named_direction, names_a_limit, order
from verification.text.spans import Span
from verification.values import Edit, Quantity, Relation, Value

_CLAUSES_BACK = 6
_MOST_IN_QUERY = 24
_OBJECT_REACH = 48
_SURE = 0.9


class Placed(NamedTuple):
    value: Value
    clause: LinkedClause

    @property
    def direction(self) -> int:
        """1 for a floor, -1 for a ceiling."""
        bound = self.value.bound.direction if isinstance(self.value, Quantity) else 0
        return bound or self.named_direction

    @property
    def named_direction(self) -> int:
        return named_direction(around(self.value, self.clause), self.clause)

    @property
    def is_limit(self) -> bool:
        return (
            is_range(self.value) or bool(self.direction) or names_a_limit(around(self.value, self.clause), self.clause)
        )


def placed_values(clauses: Sequence[LinkedClause]) -> list[Placed]:
    return [Placed(value, clause) for clause in clauses for value in clause.values if value.confidence >= _SURE]


def same(value: Value, other: Value) -> bool:
    return value.relation(other) in (Relation.EQUAL, Relation.CONVERTED)


def distinct(found: Sequence[Placed]) -> list[Placed]:
    kept: list[Placed] = []
    for placed in found:
        if not any(same(placed.value, other.value) for other in kept):
            kept.append(placed)
    return kept


@dataclass(frozen=True, slots=True)
class Comparison:
    clause: LinkedClause
    left: Value
    right: Value
    holds: bool
    reversal: Edit  # What would make it say the opposite.


class ComparisonReader:
    def __init__(self, answer: Discourse, query: Discourse) -> None:
        self._answer = answer
        self._asked = placed_values(query.clauses)[:_MOST_IN_QUERY]

    def read(self) -> Iterator[Comparison]:
        for clause in self._answer.clauses if self._asked or len(self._answer.values) > 1 else ():
            for comparator in find_comparators(clause) if clause.asserted else ():
                if comparison := self._bind(clause, comparator):
                    yield comparison

    def _bind(self, clause: LinkedClause, comparator: Comparator) -> Comparison | None:
        earlier = [p for c in self._answer.earlier(clause, _CLAUSES_BACK) for p in placed_values([c])[::-1]]
        own = placed_values([clause])
        subject = [placed for placed in own if comparator.subject.covers(placed.value.span)][::-1]
        named = None if "status" in comparator.senses else self._object(clause, comparator, own)
        if named:
            known = any(same(named.value, other.value) for other in (*self._asked, *earlier))
            lefts = self._lefts(clause, comparator, subject, earlier, named.value)
            if not (known or is_range(named.value) or names_a_limit(around(named.value, clause), clause)):
                return None
            pairs = [(left, named) for left in lefts]
        else:
            pairs = self._against_unnamed_limit(clause, comparator, subject, earlier)
        judged = [self._judge(clause, comparator, left, right) for left, right in pairs]
        # Where it is unclear which figure is meant, the comparison is wrong only if it is wrong of each.
        return None if None in judged else max(filter(None, judged), key=lambda c: c.holds, default=None)

    def _object(self, clause: LinkedClause, comparator: Comparator, own: Sequence[Placed]) -> Placed | None:
        start = comparator.object.start
        following = [p for p in own if start <= p.value.span.start < min(comparator.object.end, start + _OBJECT_REACH)]
        following = [placed for placed in following if placed.value.kind != "weekday"]
        if not following or _closes_a_rule(clause, comparator, following):
            return None
        return following[0]

    def _lefts(
        self, clause: LinkedClause, comparator: Comparator, subject: list[Placed], earlier: list[Placed], right: Value
    ) -> list[Value]:
        def fitting(found: Sequence[Placed]) -> list[Placed]:
            return distinct([p for p in found if order(p.value, right) is not None and not same(p.value, right)])

        if found := fitting(subject):
            return [placed.value for placed in found]
        if any(same(placed.value, right) for placed in subject) or (clause.supposed and not earlier):
            return []
        if clause.says("comparing", "cases"):
            return []
        topic = [cue for cue in clause.topic if comparator.subject.covers(cue.span)]
        readings = [placed for placed in fitting(earlier) if not _is_bounded(placed) and not placed.clause.disowned]
        if not topic or clause.says("comparing", "pronouns"):
            nearest = [p.value for p in readings if p.clause is readings[0].clause]
            if (nearest and readings[0].clause.sentence is clause.sentence) or (
                clause is clause.sentence[0] and nearest
            ):
                return nearest
        readings = distinct([*readings, *(placed for placed in fitting(self._asked) if not _is_bounded(placed))])
        others = [p for p in (*self._asked, *earlier) if p.value.kind in ("number", "percent") or _is_count(p.value)]
        if any(not same(p.value, right) and order(p.value, right) is None for p in others) or len(readings) > 1:
            # The subject may be a total that the answer never writes down.
            readings = [placed for placed in readings if topic and all(map(placed.clause.bag.holds, topic))]
        return [placed.value for placed in readings]

    def _against_unnamed_limit(
        self, clause: LinkedClause, comparator: Comparator, subject: list[Placed], earlier: list[Placed]
    ) -> list[tuple[Value, Placed]]:
        """ "It is within the limit", "that is normal": the limit is wherever the question or the answer gave it."""
        words = comparator.object.of(self._answer.text)[:_OBJECT_REACH]
        by_status = "status" in comparator.senses
        if not by_status and (not names_a_limit(words, clause) or self._answer.values_in(comparator.object)):
            return []
        following = [c for c in clause.sentence if c.index >= clause.index]
        nearby = [*self._asked, *earlier, *placed_values(following)]
        gap = Span(comparator.subject.end, comparator.span.start)  # "$76 more than normal" does not say what is normal.
        nearby = [p for p in nearby if p.clause is not clause or not gap.overlaps(p.value.span)]
        limits = distinct([p for p in nearby if (_is_normal_range(p) if by_status else p.is_limit)])
        limits = [limit for limit in limits if limit.direction * named_direction(words, clause) >= 0]
        if any(is_range(limit.value) for limit in limits):
            limits = [limit for limit in limits if is_range(limit.value)]
        pairs = [
            (left, limit)
            for limit in limits
            for left in self._lefts(clause, comparator, subject, earlier, limit.value)
            if not any(same(left, other.value) for other in limits) and _is_count(left) <= _is_count(limit.value)
        ]
        return [pair for pair in pairs if self._follows_in_query(*pair)] or pairs

    def _follows_in_query(self, reading: Value, limit: Placed) -> bool:
        """A lab report gives each reading, then its range."""
        neighbours = zip(self._asked, self._asked[1:], strict=False)
        return any(same(reading, a.value) and same(limit.value, b.value) for a, b in neighbours)

    def _judge(self, clause: LinkedClause, comparator: Comparator, left: Value, right: Placed) -> Comparison | None:
        position = order(left, right.value)
        twins = (placed.direction for placed in self._asked if same(placed.value, right.value))
        direction = named_direction(comparator.object.of(self._answer.text), clause) or next(filter(None, twins), 0)
        use = _use(comparator, left, right.value, direction or (right.direction if right.clause is not clause else 0))
        if use is None or position is None or (position == 0 and not is_range(right.value)):
            return None
        inside = position == 0 if is_range(right.value) else position == (direction or right.direction)
        truth = {Side.MORE: position > 0, Side.LESS: position < 0, Side.IN: inside, Side.OUT: not inside}
        holds = truth[comparator.senses[use].side] != bool(comparator.negation)
        reversal = comparator.reversed(use, self._answer.text)
        if use == "status" and not comparator.negation:
            state = Side.IN if inside else Side.MORE if position > 0 else Side.LESS
            reversal = Edit(comparator.span, clause.language.get("comparing", "status_words")[state])
        elif use == "amounts" and position == 0 and not comparator.negation:
            reversal = Edit(comparator.span, "")
        return Comparison(clause, left, right.value, holds, reversal)


def _use(comparator: Comparator, left: Value, right: Value, direction: int) -> str | None:
    ordering = "amounts" if isinstance(left, Quantity) and isinstance(right, Quantity) else "times"
    if is_range(right):
        uses = ("status", "fits", ordering)
    else:
        uses = ("status", ordering, "fits") if direction else (ordering, ordering, ordering)
    return next((use for use in uses if use in comparator.senses), None)


def _closes_a_rule(clause: LinkedClause, comparator: Comparator, following: Sequence[Placed]) -> bool:
    if comparator.reversals or not clause.language.words("comparing", "closing"):
        return False
    closing = clause.language.pattern("comparing", "closing")
    return not any(closing.match(clause.after(placed.value.span.end)) for placed in following)


def _is_bounded(placed: Placed) -> bool:
    return isinstance(placed.value, Quantity) and bool(placed.value.bound)


def _is_count(value: Value) -> bool:
    return isinstance(value, Quantity) and value.unit.is_count


def _is_normal_range(placed: Placed) -> bool:
    return is_range(placed.value) or (bool(placed.direction) and placed.clause.says("comparing", "references"))
