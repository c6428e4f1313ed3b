from collections.abc import Iterator

from verification.checks.reasoned import ReasonedCheck, is_vouched_for, own_words
from verification.findings import Kind, Outcome
from verification.inquiry import Inquiry
from verification.reasoning.changes import wrong_direction
from verification.reasoning.steps import Certainty


class ArithmeticCheck(ReasonedCheck):
    """Sums, products, percentages, changes, and days counted from a date."""

    id = "arithmetic"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        say = inquiry.language.message
        for step in inquiry.reasoning.calculations:
            stated, edit, working = step.stated, step.correction, own_words(inquiry, step.formula)
            if edit is None:
                if all(map(inquiry.reasoning.is_established, step.operands)):
                    yield from self.support(inquiry, stated.span, working)
            elif not is_vouched_for(inquiry, stated.span):
                text = inquiry.response.normal
                right = text[stated.span.start : edit.span.start] + edit.text + text[edit.span.end : stated.span.end]
                message = say(
                    "reasoning", "messages.calculation", formula=step.formula, right=right, stated=stated.text
                )
                yield self.finding(inquiry, edit, Kind.WRONG_CALCULATION, step.certainty, message, working)
        for clause in inquiry.reasoning.answer.clauses:
            for word, (start, end) in wrong_direction(clause) if clause.asserted else ():
                message = say("reasoning", "messages.direction", start=start.text, end=end.text)
                yield self.finding(
                    inquiry, word, Kind.WRONG_REASONING, Certainty.PROVEN, message, own_words(inquiry, clause.text)
                )
