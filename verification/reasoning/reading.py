"""All that an answer reasons, each part read once and on demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from verification.reasoning.at_hand import AtHand, gives
from verification.reasoning.calculations import CalculationReader
from verification.reasoning.chains import Argument, Chain, ChainKind, Standing, chains_of, find_arguments
from verification.reasoning.comparisons import Comparison, ComparisonReader
from verification.reasoning.discourse import Discourse
from verification.reasoning.steps import Calculation
from verification.text.normalise import Text
from verification.text.spans import Span
from verification.values import Value


@dataclass
class Reasoning:
    answer: Discourse
    at_hand: AtHand

    @property
    def query(self) -> Discourse:
        return self.at_hand.query

    @cached_property
    def arguments(self) -> list[Argument]:
        return find_arguments(self.answer)

    @cached_property
    def calculations(self) -> list[Calculation]:
        return list(CalculationReader(self.answer, self.at_hand).read())

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return list(ComparisonReader(self.answer, self.query).read())

    @cached_property
    def chains(self) -> list[Chain]:
        numeric = [Chain(ChainKind.NUMERIC, self._placed(c.operands), c.stated.span) for c in self.calculations]
        numeric += [Chain(ChainKind.NUMERIC, self._placed((c.left, c.right)), c.clause.span) for c in self.comparisons]
        return [*chains_of(self.answer, self.arguments), *numeric]

    @cached_property
    def _worked_out(self) -> set[str]:
        return {c.stated.normal for c in self.calculations if not c.correction}

    def is_established(self, value: Value) -> bool:
        """The user gave it, or the answer worked it out rightly."""
        return value.normal in self._worked_out or gives(self.at_hand.asked, value)

    def _placed(self, values: Sequence[Value]) -> tuple[Span, ...]:
        """Where they stand in the answer. Those from the query or the context stand nowhere in it."""
        return tuple(sorted(value.span for value in values if value in self.answer.values_in(value.span)))

    @cached_property
    def _grounds(self) -> set[int]:
        chains = (c for c in self.chains if c.kind is not ChainKind.CITATION and c.standing is not Standing.METAPHOR)
        return {place for span in {span for chain in chains for span in chain.premises} for place in range(*span)}

    def rests_on(self, span: Span) -> bool:
        """Is a conclusion drawn from these words, so that changing them alone would leave the answer wrong?"""
        return not self._grounds.isdisjoint(range(*span))

    def trace(self, text: Text) -> list[dict[str, Any]]:
        """The chains, in the answer's own words."""
        return [
            {
                "kind": chain.kind.value,
                "standing": chain.standing.value,
                "premises": [text.quote(span) for span in chain.premises],
                "concessions": [text.quote(span) for span in chain.concessions],
                "conclusion": text.quote(chain.conclusion) if chain.conclusion else None,
                "spans": [list(text.to_original(span)) for span in (*chain.premises, chain.conclusion) if span],
            }
            for chain in self.chains
        ]
