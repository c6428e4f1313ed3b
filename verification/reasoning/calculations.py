"""The figures that an answer presents as worked out, and whether they are."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from verification.reasoning.at_hand import AtHand, gives
from verification.reasoning.changes import read_change
from verification.reasoning.derivation import Reckoning, derive, distinct_operands
from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.reasoning.equations import is_in_a_code, is_in_a_sum, read_equation
from verification.reasoning.formulas import compounds, in_unit_of, sums_a_run
from verification.reasoning.intent import EVERYDAY, Intent, is_sensible, likeliest, obeys, unhinted_steps
from verification.reasoning.operands import is_operand
from verification.reasoning.operations import OPERATIONS, Term
from verification.reasoning.periods import read_period
from verification.reasoning.steps import Calculation, Certainty, rounded_like
from verification.text.spans import Span
from verification.values import Quantity, Value, read_values
from verification.values.vocabulary import vocabulary

_CLAUSES_BACK = 12
_MOST_NEARBY = 16
_MOST_WANTED = 4
_MOST_SEARCHES = 40  # An answer's figures past this many are checked only where the sum is written out.
_SIGN_REACH = 28
_VALUE_REACH = 120  # A value that starts further back ends before a sign's reach.
_SURE = 0.9
_PLAIN, _DEAREST = 0.45, 1.0  # What a reading may cost if some calculation does give the figure, and if none does.
_Key = tuple[Fraction, str]


def _key(value: Quantity) -> _Key:
    return value.amount, "" if value.unit.is_count else value.dimension


class CalculationReader:
    def __init__(self, answer: Discourse, at_hand: AtHand) -> None:
        self._answer, self._at_hand, self._language = answer, at_hand, answer.language
        query = at_hand.query
        self._asked = [value for value in at_hand.asked if isinstance(value, Quantity)]
        self._asked = [value for value in self._asked if not is_in_a_code(query.text, value)]
        self._is_asked_for = bool(self._asked and query.language.pattern("calculating", "asking").search(query.text))
        self._spent: set[_Key] = set()  # Figures that an earlier result has taken in.
        self._worked_out: set[_Key] = set()
        self._searches_left = _MOST_SEARCHES

    def read(self) -> Iterator[Calculation]:
        for clause in self._answer.clauses:
            for value in clause.values if not clause.disowned else ():
                if value.confidence >= _SURE and (found := self._read(value, clause)):
                    self._spent |= {_key(q) for q in found.operands if isinstance(q, Quantity)}
                    self._worked_out |= {_key(value)} if isinstance(value, Quantity) else set()
                    yield found

    def _read(self, value: Value, clause: LinkedClause) -> Calculation | None:
        clauses = (clause, *(c for c in self._answer.earlier(clause, _CLAUSES_BACK) if not c.disowned))
        earlier = list(islice((v for c in clauses for v in reversed(c.values) if v.span < value.span), _MOST_NEARBY))
        if vocabulary(self._language).before("grammar", "denial")(self._answer.text, value.span.start):
            return None
        if by_calendar := read_period(value, clause, earlier, self._at_hand):
            return by_calendar
        if not isinstance(value, Quantity) or not is_operand(value):
            return None
        figures = [v for v in earlier if isinstance(v, Quantity) and not is_in_a_code(self._answer.text, v)]
        found = self._equation(value, clause) or read_change(value, clause, figures, self._at_hand)
        return found or (self._result(value, clause, figures) if clause.asserted and self._searches_left else None)

    def _equation(self, stated: Quantity, clause: LinkedClause) -> Calculation | None:
        figures = [q for q in clause.quantities if q.span <= stated.span]
        operands, results = read_equation(self._answer.text, figures, self._language) if len(figures) > 2 else ([], [])
        if not operands:
            return None
        formula = self._answer.text[operands[0].span.start : operands[-1].span.end]
        formula = (
            "(" * (formula.count(")") - formula.count("(")) + formula + ")" * (formula.count("(") - formula.count(")"))
        )
        if any(stated.is_rounding_of(r) or (abs(stated.amount - r) < stated.step and r % stated.step) for r in results):
            return Calculation(stated, tuple(operands), formula)
        plain = len(set(results)) == 1 and all(self._is_given(operand) for operand in operands)
        certainty = Certainty.BEYOND_DOUBT if plain and results[0] > 0 else Certainty.PROVEN
        return Calculation(stated, tuple(operands), formula, rounded_like(stated, results[0]), certainty)

    def _is_given(self, value: Quantity) -> bool:
        return (
            _key(value) in self._worked_out or self._at_hand.in_conversation(value) or self._at_hand.in_context(value)
        )

    def _result(self, stated: Quantity, clause: LinkedClause, earlier: list[Quantity]) -> Calculation | None:
        if is_in_a_sum(self._answer.text, stated) or is_in_a_code(self._answer.text, stated):
            return None
        if stated.unit.is_count and stated.amount == sum(q.span < stated.span for q in clause.quantities) > 1:
            return None  # It counts the figures before it: 50mg和150mg两种规格.
        start = clause.sentence[0].span.start
        own = [q for q in earlier if q.span.start >= start]
        announced = self._is_announced(stated, clause, own)
        if stated.bound or not (announced or self._is_asked_for) or not (earlier or self._asked):
            return None
        signs = self._signs(stated, own, start) if announced else {}
        if not signs and (gives(earlier, stated) or self._at_hand.in_conversation(stated)):
            return None
        if self._signs(stated, [stated], start) or (not signs and self._at_hand.in_context(stated)):
            return None
        self._searches_left -= 1
        after = [q for c in clause.sentence for q in c.quantities if q.span > stated.span]
        known = [*own, *self._asked, *earlier, *after, *self._at_hand.said_before, *self._implied(clause)]
        term, strained = self._derived(stated, distinct_operands(known), signs, clause)
        right = term and Calculation(stated, tuple(leaf.source for leaf in term.leaves if leaf.source), term.formula)
        if term and not strained:
            return right
        context = self._at_hand.from_context(clause)
        if self._is_explained(stated, clause, [*own, *self._asked, *context, *earlier], earlier, bool(signs)):
            return right
        return self._mistake(stated, clause, own, earlier, signs, announced, _PLAIN if term else _DEAREST) or right

    def _is_announced(self, stated: Quantity, clause: LinkedClause, own: Sequence[Quantity]) -> bool:
        """Do the words around it present it as a result?"""
        alike = [q.span for q in clause.quantities if q.dimension == stated.dimension and q is not stated]
        start = max([clause.span.start, *(span.end for span in alike if span < stated.span)])
        end = min([clause.span.end, stated.span.end + 16, *(span.start for span in alike if span > stated.span)])
        words = self._answer.text[start : stated.span.start], self._answer.text[stated.span.end : end]
        result, copula = (self._language.pattern("calculating", key) for key in ("result", "copula"))
        concluded = clause.link is Link.RESULT or (len(own) > 1 and copula.search(words[0][-12:]))
        return bool(concluded or any(map(result.search, words)))

    def _signs(self, stated: Quantity, own: Sequence[Quantity], start: int) -> dict[Quantity, int]:
        """The figures since the last result that the sentence says in so many words to add or take away."""
        signs = {}
        for figure in own:
            if _key(figure) in self._worked_out:
                break
            near = Span(max(start, figure.span.start - _VALUE_REACH), figure.span.start)
            before = self._answer.values_in(near)[-1:]
            floor = max(start, figure.span.start - _SIGN_REACH, *(value.span.end for value in before))
            words = self._answer.text[floor : figure.span.start].replace("，", ",").rpartition(",")[2]
            for key, sign in (("adding", 1), ("subtracting", -1)):
                mark = self._language.pattern("calculating", key).search(words)
                announced = mark and self._language.pattern("calculating", "result").search(words, mark.start())
                if mark and not announced and figure.dimension == stated.dimension and not figure.per:
                    signs[figure] = sign
        return signs

    def _implied(self, clause: LinkedClause) -> list[Value]:
        doubling = self._language.pattern("calculating", "doubling")
        return read_values("2") if doubling.search(self._wording(clause)) else []

    def _wording(self, clause: LinkedClause) -> str:
        sentence = self._answer.text[clause.sentence[0].span.start : clause.sentence[-1].span.end]
        return f"{self._at_hand.query.text[:600]}\n{sentence}"

    def _derived(
        self, stated: Quantity, known: Sequence[Quantity], signs: dict[Quantity, int], clause: LinkedClause
    ) -> tuple[Term | None, bool]:
        """A calculation that gives it, and whether that is so far-fetched that it may be chance."""
        strained = None
        for steps, most in ((1, 16), (2, 9), (3, 6)):
            reckoning = Reckoning(stated, known[:most], EVERYDAY if steps == 3 else OPERATIONS)
            for term in islice((t for t in reckoning.giving(stated, steps) if obeys(t, signs)), _MOST_NEARBY):
                if not self._is_strained(term, clause):
                    return term, False
                strained = strained or term
        return strained, True

    def _is_strained(self, term: Term, clause: LinkedClause) -> bool:
        """It takes a count for an amount, counts a figure twice, or takes steps that the wording gives no hint of."""
        leaves = [(leaf.source, leaf.dimension) for leaf in term.leaves if leaf.source]
        spent = [(source, dimension) for source, dimension in leaves if _key(source) in self._spent]
        if not is_sensible(term) or any(dimension and not source.dimension for source, dimension in spent):
            return True
        if len(steps := term.operations) == 1:
            return False
        twice = spent and any(_key(source) in self._worked_out for source, _ in leaves)
        return bool(twice) or not unhinted_steps(self._wording(clause), self._language).isdisjoint(steps)

    def _is_explained(
        self, stated: Quantity, clause: LinkedClause, known: list[Value], earlier: list[Quantity], signed: bool
    ) -> bool:
        """By something that this reader cannot follow step by step."""
        if self._language.pattern("calculating", "involved").search(self._wording(clause)) and not signed:
            return True
        if any(part.says("calculating", "unstated") and not part.values for part in clause.sentence):
            return True
        if clause.says("calculating", "unstated") and len(clause.values) == 1 and len(self._asked) < 3:
            return True
        if (
            sums_a_run(stated, earlier[::-1])
            or sums_a_run(stated, self._asked)
            or compounds(stated, distinct_operands(known))
        ):
            return True
        return bool(not signed and self._at_hand.has_context and derive(stated, known))

    def _mistake(
        self,
        stated: Quantity,
        clause: LinkedClause,
        own: list[Quantity],
        earlier: list[Quantity],
        signs: dict[Quantity, int],
        announced: bool,
        dearest: float,
    ) -> Calculation | None:
        limits = any(clause.says(*key) for key in (("comparing", "ceilings"), ("reasoning", "advice")))
        if not announced and (limits or self._at_hand.has_context):
            return None
        to_come = {_key(q) for c in self._answer.later(clause, _CLAUSES_BACK) for q in c.quantities}
        to_come |= {_key(q) for q in clause.quantities if q.span > stated.span}
        here = self._unspent(own)
        wanted = self._unspent([*own, *(q for q in (*earlier, *self._asked) if _key(q) not in to_come)])
        if listed := self._listed_total(stated, wanted, signs):
            return listed
        pool = distinct_operands(
            [*wanted, *(q for q in (*own, *self._asked, *earlier) if q.confidence >= _SURE or q.kind == "duration")]
        )
        # The "one day" of 一天喝几次 only names what the stated rate is per.
        pool = [q for q in pool if not (q.amount == 1 and q.unit in stated.per and not q.per)]
        unhinted = unhinted_steps(self._wording(clause), self._language)
        intent = likeliest(stated, pool[: _MOST_WANTED + 1], wanted[:_MOST_WANTED], signs, unhinted)
        if len(here) > 1:
            narrow = likeliest(stated, here[:_MOST_WANTED], here, signs, unhinted)
            intent = narrow if narrow and (not intent or narrow.cost <= intent.cost) else intent
        if not intent or intent.cost > dearest or (self._at_hand.has_context and intent.unused):
            return None
        if stated.is_rounding_of(intent.amount):
            return None
        certainty = self._certainty(stated, intent, here, signs, announced and dearest == _DEAREST)
        return Calculation(stated, intent.operands, intent.term.formula, rounded_like(stated, intent.amount), certainty)

    def _unspent(self, figures: Sequence[Quantity]) -> list[Quantity]:
        sure = (q for q in figures if (q.confidence >= _SURE or q.amount > 2) and not q.bound and q.amount != 1)
        return [q for q in distinct_operands(sure) if _key(q) not in self._spent]

    def _listed_total(self, stated: Quantity, wanted: list[Quantity], signs: dict[Quantity, int]) -> Calculation | None:
        """A list too long for the search, whose sum is near the stated total."""
        amounts = in_unit_of(stated, wanted)
        if len(wanted) <= _MOST_WANTED or len(amounts) < len(wanted) or -1 in signs.values():
            return None
        if abs(sum(amounts) - stated.amount) > stated.amount / 5:
            return None
        items = sorted(wanted, key=lambda item: item.span)
        edit = rounded_like(stated, sum(amounts, Fraction(0)))
        return Calculation(stated, tuple(items), " + ".join(item.text for item in items), edit, Certainty.LIKELY)

    def _certainty(
        self, stated: Quantity, intent: Intent, here: list[Quantity], signs: dict[Quantity, int], announced: bool
    ) -> Certainty:
        self_contained = len(here) > 1 and set(intent.operands) == set(here)
        if intent.unused or stated.approximate or not announced or (self._at_hand.has_context and not self_contained):
            return Certainty.LIKELY
        spelled_out = self_contained and len(signs) == len(here) - 1 and all(map(self._is_given, here))
        nothing_else = not self._at_hand.has_context and not self._unspent(
            [q for q in self._asked if not gives(here, q)]
        )
        return Certainty.BEYOND_DOUBT if spelled_out and nothing_else else Certainty.PROVEN
