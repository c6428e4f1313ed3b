"""Places where an answer repeats the question's figure, date or name as another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from verification.anchoring.anchors import Anchor, within
from verification.anchoring.names import is_name
from verification.parsing.cues import Bag, Cue
from verification.reasoning.at_hand import AtHand, gives
from verification.reasoning.derivation import derive
from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.reasoning.order import around, names_a_limit
from verification.reasoning.steps import Certainty
from verification.values import Edit, Moment, Quantity, Relation, Value

_MOST_IN_QUERY = 12
_LONGEST_QUERY = 1500  # Past this it holds a document, and the answer need not repeat any of it.
_CLAUSES_READ = 60
_ENOUGH, _ENOUGH_WITH_CONTEXT, _AMPLE = 2, 3, 4
_COMMON_KINDS = ("number", "money", "duration", "percent", "date", "time", "weekday")
_ALIKE = 0.7
_ANOTHER_SCALE = 1000


@dataclass(frozen=True, slots=True)
class Misquote:
    stated: Anchor
    asked: Anchor
    quote: LinkedClause  # Of the query.
    correction: Edit | None
    certainty: Certainty


def _rivals(stated: Anchor, asked: Anchor) -> bool:
    """Could one stand in the other's place?"""
    a, b = stated.value, asked.value
    if not (a and b):
        if (is_name(stated) or is_name(asked)) and any(map(_shortens, permutations((stated.normal, asked.normal)))):
            return False
        return not (a or b) and stated.type == asked.type != "term" and stated.normal != asked.normal
    if isinstance(a, Quantity) and isinstance(b, Quantity):
        alike = a.dimension == b.dimension or (not b.dimension and a.kind in ("quantity", "money"))
        shaped = (a.high is None) == (b.high is None) and a.bound.direction == b.bound.direction
        if _measures_another_thing(a, b):
            return False
        if not (alike and shaped and a.ordinal == b.ordinal and (a.per == b.per or not (a.per and b.per))):
            return False
        return a.amount != b.amount if not b.dimension else a.relation(b) is Relation.DIFFERENT or a.amount == b.amount
    if a.kind == "identifier" and b.kind == "identifier" and _shape(a.text) != _shape(b.text):
        return False
    if isinstance(a, Moment) and isinstance(b, Moment) and bool(a.day) != bool(b.day):
        return False
    return a.kind == b.kind != "locator" and a.relation(b) is Relation.DIFFERENT


def _measures_another_thing(stated: Quantity, asked: Quantity) -> bool:
    """Neither 6 mg/kg nor 400 mg retells a weight of 70 kg, though all three are masses."""
    if not asked.dimension:
        return False
    if any(unit.dimension in ("mass", "volume", "area") for unit in {*stated.per} ^ {*asked.per}):
        return not stated.unit.is_money  # A price is often retold with what it buys.
    small, large = sorted((abs(stated.base), abs(asked.base)))
    return stated.unit != asked.unit and stated.amount != asked.amount and large > small * _ANOTHER_SCALE


def _shortens(names: tuple[str, ...]) -> bool:
    """Is the first a short form of the second, as 北京一中 is of 北京市第一中学?"""
    rest = iter(names[1])
    return all(character in rest for character in names[0])


def _shape(code: str) -> str:
    return (
        "".join(character for character in code.lower() if not character.isdigit())
        if any(map(str.isdigit, code))
        else code
    )


def _beside(anchor: Anchor, clause: LinkedClause) -> tuple[list[Cue], list[Cue]]:
    """The words before and after it, the nearest first."""
    before = [cue for cue in clause.topic if cue.span.end <= anchor.span.start]
    return before[::-1][:4], [cue for cue in clause.topic if cue.span.start >= anchor.span.end][:3]


class MisquoteReader:
    def __init__(self, answer: Discourse, at_hand: AtHand, least_confidence: float) -> None:
        self._answer, self._at_hand, self._query = answer, at_hand, at_hand.query
        self._least_confidence = least_confidence

    def read(self) -> Iterator[Misquote]:
        if len(self._query.text) > _LONGEST_QUERY:
            return
        sure = [anchor for anchor in self._query.anchors if anchor.confidence >= self._least_confidence]
        for asked in sure[:_MOST_IN_QUERY]:
            quote = self._query.clause_at(asked.span)
            if quote and not self._is_repeated(asked):
                found = filter(None, (self._weigh(*place, asked, quote) for place in self._stand_ins(asked)))
                if best := max(found, key=lambda misquote: misquote.certainty, default=None):
                    yield best

    def _is_repeated(self, asked: Anchor) -> bool:
        if asked.value is None:
            return (
                any(anchor.normal == asked.normal for anchor in self._answer.anchors)
                or asked.normal in self._answer.text
            )
        return any(gives([asked.value], value) for value in self._answer.values)

    def _stand_ins(self, asked: Anchor) -> Iterator[tuple[Anchor, LinkedClause]]:
        for clause in self._answer.clauses[:_CLAUSES_READ]:
            for anchor in within(self._answer.anchors, clause.span):
                if anchor.confidence >= self._least_confidence and _rivals(anchor, asked) and self._is_new(anchor):
                    yield anchor, clause

    def _is_new(self, stated: Anchor) -> bool:
        if stated.value:
            return not self._at_hand.in_conversation(stated.value)
        return (
            not any(anchor.normal == stated.normal for anchor in self._query.anchors) and not self._at_hand.has_history
        )

    def _weigh(self, stated: Anchor, clause: LinkedClause, asked: Anchor, quote: LinkedClause) -> Misquote | None:
        if (
            not clause.asserted
            or (clause.supposed and not quote.supposed)
            or self._departs(stated, clause, asked, quote)
        ):
            return None
        weight = self._likeness(stated, clause, asked, quote)
        names_a_subject = not stated.value or stated.type in ("identifier", "version") or _is_year(stated.value)
        if is_name(stated) and (weight == _ENOUGH or self._offers_another(stated, clause)):
            return None
        if names_a_subject:
            if weight < _ENOUGH or not self._is_what_it_speaks_of(stated, clause):
                return None
        elif weight < (_ENOUGH_WITH_CONTEXT if self._at_hand.has_context else _ENOUGH) or (
            stated.value and (self._at_hand.in_context(stated.value) or self._follows(stated.value, clause))
        ):
            return None
        if stated.value and asked.value:
            edit = stated.value.restate(asked.value)
        else:
            edit = Edit(stated.span, asked.span.of(self._query.text))
        certainty = Certainty.LIKELY if weight == _ENOUGH or names_a_subject else Certainty.PROVEN
        alone = all(value is stated.value or self._at_hand.in_conversation(value) for value in self._answer.values)
        if certainty is Certainty.PROVEN and weight > _AMPLE and alone and not self._at_hand.has_context:
            certainty = Certainty.BEYOND_DOUBT
        return Misquote(stated, asked, quote, edit, certainty)

    def _departs(self, stated: Anchor, clause: LinkedClause, asked: Anchor, quote: LinkedClause) -> bool:
        """Its words make it a suggestion, a limit or a result, which the user's figure was not."""
        before, language = clause.before(stated.span.start), clause.language
        for key in (("reasoning", "advice"), ("quoting", "departing"), ("calculating", "result")):
            if (mark := language.pattern(*key).search(before)) and mark[0].lower() not in self._query.text.lower():
                return True
        if not (stated.value and asked.value):
            return False
        if stated.type == "weekday" and any(value.kind == "date" for c in clause.sentence for value in c.values):
            return True  # It belongs to that date, and the calendar judges it.
        limits = (names_a_limit(around(v, part), part) for v, part in ((stated.value, clause), (asked.value, quote)))
        left_over = language.pattern("calculating", "result").match(clause.after(stated.span.end).lstrip())
        return (
            clause.link is Link.RESULT
            or next(limits) > next(limits)
            or bool(left_over and not quote.says("calculating", "result"))
        )

    def _likeness(self, stated: Anchor, clause: LinkedClause, asked: Anchor, quote: LinkedClause) -> int:
        """How much speaks for the two standing in the same place."""
        (before, after), (asked_before, asked_after) = _beside(stated, clause), _beside(asked, quote)
        theirs = Bag(quote.topic)
        shared = sum(theirs.holds(cue) >= _ALIKE for cue in (*before, *after))
        neighbours = ((before, asked_before), (after, asked_after), (after, asked_before), (before, asked_after))
        adjacent = any(a and b and Bag(b[:1]).holds(a[0]) >= _ALIKE for a, b in neighbours)
        weight = min(shared, 2) + adjacent + 2 * clause.says("quoting", "retelling")
        if not stated.value:
            return weight
        opens = clause.sentence is self._answer.sentences[0]
        framed = opens and clause.language.pattern("quoting", "framing").match(clause.before(stated.span.start))
        personal = any(
            part.says("quoting", "personal") for part in clause.sentence[: clause.sentence.index(clause) + 1]
        )
        company = any(
            gives(self._at_hand.asked, v) for part in clause.sentence for v in part.values if v.confidence > 0.9
        )
        rare_unit = stated.type not in _COMMON_KINDS
        if not (shared or framed or weight) and not (personal and opens and (company or rare_unit)):
            return 0
        return weight + 2 * bool(framed) + personal + (company or rare_unit)

    def _is_what_it_speaks_of(self, stated: Anchor, clause: LinkedClause) -> bool:
        """It is the first of its kind, at the start of an answer that never says why it has changed the subject."""
        first = next(anchor for anchor in self._answer.anchors if anchor.type == stated.type)
        opening = self._answer.sentences[0]
        excused = any(part.says("quoting", "excusing") for part in (*self._answer.clauses[:8], *self._query.clauses))
        return first is stated and clause in opening and not excused

    def _offers_another(self, stated: Anchor, clause: LinkedClause) -> bool:
        """ "Do you ship to Spain?" "We ship to France and Italy." "We ship only to France"."""
        several = len({anchor.normal for anchor in self._answer.anchors if anchor.type == stated.type}) > 1
        return several or any(not part.polarity or part.says("scope", "turns") for part in clause.sentence)

    def _follows(self, stated: Value, clause: LinkedClause) -> bool:
        own = [value for part in (clause, *self._answer.earlier(clause, 4)) for value in part.values]
        earlier = [value for value in own if value.span < stated.span]
        found = derive(stated, [*self._at_hand.asked, *earlier, *self._at_hand.from_context(clause)], steps=2)
        # A figure that opens the answer is seldom a result, so a sum that gives it is likelier to be chance.
        return bool(found and (found.steps == 1 or earlier or self._at_hand.has_context))


def _is_year(value: Value) -> bool:
    return isinstance(value, Moment) and bool(value.year) and not value.day
