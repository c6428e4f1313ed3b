from collections.abc import Iterator
from itertools import chain

from verification.checks.reasoned import ReasonedCheck, own_words
from verification.findings import Finding, Kind
from verification.inquiry import Inquiry
from verification.reasoning.choices import wrong_choices
from verification.reasoning.conclusions import ConclusionReader


class ConclusionsCheck(ReasonedCheck):
    """A conclusion against its own premises. Whether the premises are true is for the other checks."""

    id = "conclusions"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        reasoning, quote = inquiry.reasoning, inquiry.response.quote
        reader = ConclusionReader(reasoning.answer, reasoning.query, reasoning.comparisons)
        for found in chain(reader.read(reasoning.arguments), wrong_choices(reasoning.answer, reasoning.query)):
            premise, conclusion = quote(found.premise.span), quote(found.conclusion.span)
            message = inquiry.language.message(
                "reasoning", "messages.conclusion", premise=premise, conclusion=conclusion
            )
            where = found.correction or found.conclusion.span
            yield self.finding(
                inquiry, where, Kind.WRONG_REASONING, found.certainty, message, own_words(inquiry, premise)
            )
