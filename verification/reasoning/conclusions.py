"""Conclusions that go against their own premises: the requirement is not met, "so you qualify"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verification.parsing.cues import Bag
from verification.reasoning.at_hand import gives
from verification.reasoning.chains import Argument, ChainKind
from verification.reasoning.comparisons import Comparison, Placed, distinct, placed_values, same
from verification.reasoning.discourse import Discourse, Link, LinkedClause
from verification.reasoning.order import is_range, order
from verification.reasoning.steps import Certainty
from verification.reasoning.valence import outcome_of, reversal, valence
from verification.values import Edit, Quantity

_SHORT_ANSWER = 12  # In clauses. One so short is about one thing, so its verdict needs no "therefore".
_MOST_IN_QUERY = 12
_MOST_ARGUMENTS = 40


@dataclass(frozen=True, slots=True)
class NonSequitur:
    premise: LinkedClause
    conclusion: LinkedClause
    correction: Edit | None
    certainty: Certainty


@dataclass(frozen=True, slots=True)
class Expectation:
    valence: int
    premise: LinkedClause
    rule: Sequence[LinkedClause] = ()  # Set where only a conclusion in the rule's own words can be judged.


class ConclusionReader:
    def __init__(self, answer: Discourse, query: Discourse, comparisons: Sequence[Comparison]) -> None:
        self._answer, self._asked = answer, query.clauses[:_MOST_IN_QUERY]
        self._comparisons = {comparison.clause: comparison for comparison in comparisons}

    def read(self, arguments: Sequence[Argument]) -> Iterator[NonSequitur]:
        causal = [a for a in arguments if a.kind is ChainKind.CAUSAL][:_MOST_ARGUMENTS]
        for argument in causal:
            verdicts = [clause for clause in argument.conclusion[:2] if self._is_verdict(clause)]
            if verdicts and not argument.is_metaphor:
                yield from self._judge(verdicts[0], argument.premises, argument.grounds, Certainty.PROVEN)
        if not causal and 1 < len(self._answer.clauses) <= _SHORT_ANSWER:
            yield from self._unmarked()

    def _unmarked(self) -> Iterator[NonSequitur]:
        clauses = self._answer.clauses
        for clause in clauses:
            if clause.says("concluding", "addressed") and not clause.values and self._is_verdict(clause):
                others = [other for other in clauses if other is not clause and other.asserted]
                if clause.link is Link.NONE and not any(
                    other.link is Link.CONTRAST and other.index == clause.index + 1 for other in others
                ):
                    yield from self._judge(clause, others, others, Certainty.LIKELY)
                return

    def _is_verdict(self, clause: LinkedClause) -> bool:
        if not clause.asserted or clause.supposed or clause in self._comparisons:
            return False
        asked = " ".join(part.text for part in self._asked).lower()
        if any(
            span.of(clause.source).lower() not in asked
            for span in clause.find(clause.language.pattern("concluding", "detours"))
        ):
            return False
        return any(clause.says("concluding", key) for key in ("outcomes", "adverse", "obliging", "waiving"))

    def _judge(
        self,
        verdict: LinkedClause,
        premises: Sequence[LinkedClause],
        grounds: Sequence[LinkedClause],
        certainty: Certainty,
    ) -> Iterator[NonSequitur]:
        premises = [clause for clause in premises if clause.asserted]
        before = [*self._answer.earlier(grounds[0], 4), *grounds] if grounds else []
        by_figures, by_words = self._by_figures(premises, before), self._by_words(premises, before)
        if by_figures and by_words and by_figures.valence != by_words.valence:
            return
        expected = by_figures or by_words
        if expected and expected.valence != valence(verdict) and self._is_about(verdict, expected, before):
            yield NonSequitur(expected.premise, verdict, reversal(verdict), certainty)

    def _is_about(self, verdict: LinkedClause, expected: Expectation, grounds: Sequence[LinkedClause]) -> bool:
        """It speaks of what was asked, and brings in no new matter."""
        known = expected.rule or [*self._asked, *grounds]
        if not all(
            gives([v for c in (*self._asked, *grounds) for v in c.values], value)
            for value in verdict.values
            if value.confidence > 0.9
        ):
            return False
        bag = Bag(cue for clause in known for cue in clause.topic)
        patterns = [
            verdict.language.pattern("concluding", key) for key in ("outcomes", "adverse", "obliging", "manner")
        ]
        settled = [span for pattern in patterns for span in verdict.find(pattern)]
        matter = [
            cue for cue in verdict.topic if not cue.light and not any(span.overlaps(cue.span) for span in settled)
        ]
        new = sum(bag.holds(cue) < 0.3 for cue in matter)
        if expected.rule:
            return bool(matter) and 2 * new < len(matter)
        return new == 0 or (2 * new <= len(matter) and new < 3)

    def _by_words(self, premises: Sequence[LinkedClause], grounds: Sequence[LinkedClause]) -> Expectation | None:
        stated = [(outcome_of(clause), clause) for clause in premises if not clause.supposed]
        stated = [(outcome, clause) for outcome, clause in stated if outcome] or self._lacking(premises, grounds)
        if len({outcome for outcome, _ in stated}) != 1:
            return None
        outcome, premise = stated[-1]
        # What is met may be the condition for a penalty.
        burdened = any(
            c.says("concluding", "adverse") and not c.says("concluding", "waiving") for c in (*self._asked, *grounds)
        )
        if burdened and premise.says("concluding", "met"):
            return None
        return Expectation(outcome, premise)

    def _lacking(
        self, premises: Sequence[LinkedClause], grounds: Sequence[LinkedClause]
    ) -> list[tuple[int, LinkedClause]]:
        """ "Only members may, and you are not a member"."""
        if not premises or (last := premises[-1]).polarity or last.values or last.says("concluding", "waiving"):
            return []
        rules = [
            c
            for c in (*self._asked, *grounds)
            if c is not last and c.polarity and not c.asked and c.says("concluding", "requiring")
        ]
        named = [cue for cue in last.topic if not cue.light]
        return [(-1, last)] if any(rule.bag.holds(cue) == 1 for rule in rules for cue in named[-2:]) else []

    def _by_figures(self, premises: Sequence[LinkedClause], grounds: Sequence[LinkedClause]) -> Expectation | None:
        compared = [self._comparisons[clause] for clause in premises if clause in self._comparisons]
        if len(compared) > 1 or any(not comparison.holds for comparison in compared):
            return None
        figures = placed_values([*self._asked, *(clause for clause in grounds if clause not in self._comparisons)])
        limits = distinct([placed for placed in figures if placed.direction or is_range(placed.value)])
        if compared:
            limits = [limit for limit in limits if same(limit.value, compared[0].right)]
            limits = limits or [p for p in [Placed(compared[0].right, compared[0].clause)] if p.named_direction]
        if len(limits) != 1 or not premises:
            return None
        limit = limits[0]
        readings = distinct(
            [p for p in figures if order(p.value, limit.value) is not None and not same(p.value, limit.value)]
        )
        own = [p for p in readings if any(same(p.value, value) for clause in premises for value in clause.values)]
        if not compared and (len(readings) != 1 or not own):
            return None
        position = order(compared[0].left if compared else readings[0].value, limit.value)
        direction = limit.named_direction if limit.clause in self._comparisons else limit.direction
        if position is None or (position == 0 and not is_range(limit.value)):
            return None
        satisfied = position == (0 if is_range(limit.value) else direction)
        return self._by_rule(limit, 1 if satisfied else -1, compared[0].clause if compared else premises[-1])

    def _by_rule(self, limit: Placed, outcome: int, premise: LinkedClause) -> Expectation:
        clause = limit.clause
        if clause in self._comparisons:
            return Expectation(outcome, premise)
        following = clause.sentence[clause.sentence.index(clause) + 1 :][:1]
        unfinished = clause.link is Link.CONDITION or not any(cue.span > limit.value.span for cue in clause.topic)
        rule = [clause, *(c for c in following if unfinished and not c.values and not c.asked and c.link is Link.NONE)]
        sign = valence(clause, limit.value.span.end) * (valence(rule[1], 0) if rule[1:] else 1)
        bounded = isinstance(limit.value, Quantity) and bool(limit.value.bound)
        evident = (
            sign < 0 or not bounded or limit.named_direction or any(c.says("concluding", "enabling") for c in rule)
        )
        return Expectation(outcome * sign, premise, () if evident else rule)
