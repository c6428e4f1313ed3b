from collections.abc import Iterator

from verification.checks.base import Check
from verification.findings import Chatter, Outcome
from verification.inquiry import Inquiry
from verification.models.chatter import SURE
from verification.parsing.claims import Claim
from verification.text.keys import length_in_tokens
from verification.text.segments import Form
from verification.text.spans import touching

_LONGEST = 40
_RESTATED = 0.6


class ChatterCheck(Check):
    """Sets aside greetings, questions, refusals and plain advice."""

    id = "chatter"

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        figures = [value.span for value in inquiry.values if value.confidence >= inquiry.tools.anchor_confidence]
        busy = touching([claim.span for claim in inquiry.claims], [*figures, *(o.span for o in inquiry.outcomes)])
        for claim in inquiry.claims:
            inquiry.tools.check_deadline()
            if claim.span not in busy and _is_chatter(claim, inquiry):
                yield Chatter(self.id, claim.span)


def _is_chatter(claim: Claim, inquiry: Inquiry) -> bool:
    if claim.segment.form in (Form.ROW, Form.CODE) or length_in_tokens(claim.text) > _LONGEST:
        return False
    if inquiry.passages and inquiry.alignment.match(claim.text).shares.max() > _RESTATED:
        return False
    return inquiry.tools.models.chatter.chance(claim.text) > SURE
