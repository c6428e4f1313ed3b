from collections.abc import Iterator

from verification.checks.reasoned import ReasonedCheck, own_words
from verification.findings import Kind, Outcome
from verification.inquiry import Inquiry
from verification.reasoning.steps import Certainty
from verification.reasoning.weekdays import NamedDay, named_days


class WeekdaysCheck(ReasonedCheck):
    """A weekday against the calendar."""

    id = "weekdays"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        reasoning = inquiry.reasoning
        for named in named_days(reasoning.answer, reasoning.query):
            edit = named.weekday.with_weekday(named.right)
            message = inquiry.language.message("reasoning", "messages.weekday", date=named.date.text, right=edit.text)
            evidence = own_words(inquiry, message)
            if named.holds:
                yield from self.support(inquiry, named.weekday.span, evidence)
            elif named.year_is_stated or not inquiry.answer.context:
                yield self.finding(inquiry, edit, Kind.WRONG_CALCULATION, _certainty(inquiry, named), message, evidence)


def _certainty(inquiry: Inquiry, named: NamedDay) -> Certainty:
    asked, answer = inquiry.reasoning.at_hand.asked, inquiry.reasoning.answer
    date_is_the_users = any(value.normal == named.date.normal for value in asked) and named.year_is_stated
    # An answer that goes on to speak of weekends, or of other days, has built on the wrong one.
    builds_on_it = answer.language.pattern("calculating", "calendar.kinds_of_day").search(answer.text)
    alone = len(answer.values) <= 2 and all(value.kind != "weekday" for value in asked)
    return Certainty.BEYOND_DOUBT if date_is_the_users and alone and not builds_on_it else Certainty.PROVEN
