from collections.abc import Iterator

from verification.checks.reasoned import ReasonedCheck, own_words
from verification.findings import Kind, Outcome
from verification.inquiry import Inquiry
from verification.reasoning.steps import Certainty


class ComparisonsCheck(ReasonedCheck):
    """Above and below, before and after, inside and outside a range."""

    id = "comparisons"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        for comparison in inquiry.reasoning.comparisons:
            left, right, edit = comparison.left.text, comparison.right.text, comparison.reversal
            evidence = own_words(inquiry, f"{left}; {right}")
            if comparison.holds:
                yield from self.support(inquiry, edit.span, evidence)
            else:
                words = inquiry.response.quote(edit.span)
                message = inquiry.language.message(
                    "reasoning", "messages.comparison", words=words, left=left, right=right
                )
                # Never safe: the advice around a comparison was written for the wrong one.
                yield self.finding(inquiry, edit, Kind.WRONG_REASONING, Certainty.PROVEN, message, evidence)
