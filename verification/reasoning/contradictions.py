"""Pairs of clauses in one answer that cannot both be true."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from verification.knowledge.conditions import Condition
from verification.knowledge.rules import Rule
from verification.parsing.cues import Bag, Cue
from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.reasoning.scope import Scope, same_scope
from verification.reasoning.steps import Certainty
from verification.text.segments import Form
from verification.text.spans import Span
from verification.values import Quantity, Relation

_CLAUSES_APART = 30
_STRETCH = 4000  # A pattern reports only so many matches, so a long answer is searched in parts.


@dataclass(frozen=True, slots=True)
class Contradiction:
    earlier: LinkedClause
    later: LinkedClause
    words: Span  # Of the later.
    certainty: Certainty
    rule: Rule | None = None


@lru_cache(maxsize=1024)
def _wording(when: Condition, against: Condition) -> str:
    return json.dumps([when.tree, against.tree], ensure_ascii=False).lower()


def _is_claim(clause: LinkedClause) -> bool:
    return clause.asserted and clause.link is not Link.CONCESSION and clause.form is not Form.ROW


class ContradictionReader:
    def __init__(self, answer: Discourse, query: Discourse) -> None:
        self._answer, self._query = answer, query

    def read(self, rules: Sequence[Rule]) -> Iterator[Contradiction]:
        if len(self._answer.clauses) > 1:
            for rule in rules:
                yield from self.by_rule(rule)
            yield from self._by_wording()

    def _asked(self) -> Bag:
        return Bag(cue for clause in self._query.clauses[:12] for cue in clause.topic)

    def by_rule(self, rule: Rule) -> Iterator[Contradiction]:
        assert rule.against
        if not (firsts := self._matches(rule.when)) or not (seconds := self._matches(rule.against)):
            return
        wording = _wording(rule.when, rule.against)
        # 不收费 holds 收费: where both match the same words, the wider match is the one that is meant.
        sides = [
            [
                self._scope(c, span, wording)
                for c, span in mine.items()
                if not _inside(span, theirs.get(c), ties=bool(side))
            ]
            for side, (mine, theirs) in enumerate(((firsts, seconds), (seconds, firsts)))
        ]
        asked = self._asked()
        for one in sides[0]:
            for other in sides[1]:
                earlier, later = sorted((one, other), key=lambda scope: scope.clause.index)
                if 0 < later.clause.index - earlier.clause.index <= _CLAUSES_APART and same_scope(
                    earlier, later, asked
                ):
                    yield Contradiction(earlier.clause, later.clause, later.point, Certainty.PROVEN, rule)
                    return

    def _matches(self, condition: Condition) -> dict[LinkedClause, Span]:
        """The clauses that assert it, and are not negated by a word outside the match."""
        found = {}
        for clause in dict.fromkeys(self._touched_by(condition)):
            if _is_claim(clause) and condition.holds({"sentence": clause.text}):
                spans = [span.shifted(clause.span.start) for span in condition.spans("sentence", clause.text)]
                denials = [n for n in clause.negations if not any(span.overlaps(n) for span in spans)]
                denials = [n for n in denials if "-" not in clause.source[n.start : n.end + 1]]  # Not "non-compete".
                if spans and not any(denial.start < spans[-1].end for denial in denials):
                    found[clause] = Span(spans[0].start, max(span.end for span in spans))
        return found

    def _touched_by(self, condition: Condition) -> Iterator[LinkedClause]:
        """A match in the whole text may run on into the next clause, and so hide that clause's own."""
        text = self._answer.text
        for start in range(0, len(text), _STRETCH):
            for hit in condition.spans("sentence", text[start : start + _STRETCH]):
                for place in (start + hit.start, start + hit.end - 1):
                    if clause := self._answer.clause_at(Span(place, place)):
                        yield clause

    def _scope(self, clause: LinkedClause, point: Span, wording: str) -> Scope:
        def makes_the_point(cue: Cue) -> bool:
            named = cue.stem in wording or cue.span.of(clause.source).lower() in wording
            if point.overlaps(cue.span) and not point.covers(cue.span):
                return True  # A word wrongly cut: 是非 in 是非处方药.
            return named and (point.overlaps(cue.span) or not clause.span.covers(cue.span))

        return Scope(clause, point, makes_the_point)

    def _by_wording(self) -> Iterator[Contradiction]:
        """The same words said again with the opposite sign, or with another figure."""
        claims = [clause for clause in self._answer.clauses if _is_claim(clause)]
        for place, later in enumerate(claims):
            for earlier in claims[max(0, place - _CLAUSES_APART) : place]:
                if (
                    earlier.sentence is not later.sentence
                    and (point := _clash(earlier, later))
                    and _alike(earlier, later)
                ):
                    scopes = (
                        Scope(earlier, _clash(later, earlier) or earlier.span, _never),
                        Scope(later, point, _never),
                    )
                    if same_scope(*scopes, self._asked()) and _same_setting(*scopes):
                        yield Contradiction(earlier, later, point, Certainty.LIKELY)
                        break


def _never(cue: Cue) -> bool:
    return False


def _inside(span: Span, other: Span | None, *, ties: bool) -> bool:
    if not other or not span.overlaps(other):
        return False
    return other.start < span.start or (other.start == span.start and (other.end > span.end or ties))


def _clash(earlier: LinkedClause, later: LinkedClause) -> Span | None:
    if len(earlier.values) == len(later.values) == 1:
        old, new = earlier.values[0], later.values[0]
        comparable = (
            isinstance(old, Quantity)
            and isinstance(new, Quantity)
            and (old.bound, old.per, old.dimension) == (new.bound, new.per, new.dimension)
        )
        sure = min(old.confidence, new.confidence) > 0.9 and earlier.form is later.form is Form.PROSE
        if comparable and sure and old.relation(new) is new.relation(old) is Relation.DIFFERENT:
            return new.span if earlier.polarity and later.polarity else None
    return later.span if earlier.polarity != later.polarity else None


def _alike(earlier: LinkedClause, later: LinkedClause) -> bool:
    mine, theirs = ({cue.stem for cue in clause.topic} for clause in (earlier, later))
    shared = len(mine & theirs)
    return shared >= 2 and min(len(mine), len(theirs)) == shared and max(len(mine), len(theirs)) <= 2 * shared + 1


def _same_setting(earlier: Scope, later: Scope) -> bool:
    """With no rule to say that the two conflict, the later may add nothing, and both must open their sentences."""
    opening = all(scope.clause.sentence.index(scope.clause) <= 1 and not scope.frames for scope in (earlier, later))
    same_values = later.point != later.clause.span or [v.normal for v in earlier.clause.values] == [
        v.normal for v in later.clause.values
    ]
    return (
        opening and same_values and later.clause.form is Form.PROSE and (earlier.is_universal or not later.own(earlier))
    )
