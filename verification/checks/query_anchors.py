from collections.abc import Iterator

from verification.checks.reasoned import ReasonedCheck, is_vouched_for
from verification.findings import Evidence, Finding, Kind, Origin
from verification.inquiry import Inquiry
from verification.reasoning.misquotes import MisquoteReader


class QueryAnchorsCheck(ReasonedCheck):
    """The answer must be about the year, place, product and figures that the question gave."""

    id = "query_anchors"

    def run(self, inquiry: Inquiry) -> Iterator[Finding]:
        reasoning, say = inquiry.reasoning, inquiry.language.message
        for found in MisquoteReader(reasoning.answer, reasoning.at_hand, inquiry.tools.anchor_confidence).read():
            if found.stated.value and is_vouched_for(inquiry, found.stated.span):
                continue
            stated, right = inquiry.response.quote(found.stated.span), inquiry.query.quote(found.asked.span)
            message = say("reasoning", "messages.misquoted", stated=stated, right=right)
            evidence = Evidence(Origin.QUERY, say("reasoning", "messages.query"), inquiry.query.quote(found.quote.span))
            where = found.correction or found.stated.span
            yield self.finding(inquiry, where, Kind.MISQUOTED_QUERY, found.certainty, message, evidence)
