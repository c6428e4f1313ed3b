from collections.abc import Iterator

from verification.checks.base import Check
from verification.findings import Chatter, Finding, Origin, Outcome, Support
from verification.inquiry import Inquiry
from verification.models.scorer import chance
from verification.parsing.claims import Claim
from verification.scoring.estimate import measure, read_doubtful
from verification.scoring.placing import finding_for
from verification.text.spans import touching

FLAGGED = 0.5  # The chance of an error from which an answer's worst claim is a finding.
_ALSO_MARKED = 0.35  # Once it is, so is any other claim with this chance of its own.


class GroundingCheck(Check):
    """Estimates whether the context bears out each claim that no exact check has settled."""

    id = "grounding"

    def applies(self, inquiry: Inquiry) -> bool:
        return bool(inquiry.answer.context)

    def run(self, inquiry: Inquiry) -> Iterator[Outcome]:
        claims = open_claims(inquiry) if inquiry.passages else []
        if not claims:
            return
        scorer = inquiry.tools.models.scorer
        estimates = measure(inquiry, claims)
        read_doubtful(inquiry, estimates, scorer.triage)
        odds = scorer.claim.odds([estimate.features for estimate in estimates])
        overall, worst = scorer.answer_chance(odds), estimates[int(odds.argmax())]
        for estimate, own in zip(estimates, chance(odds).tolist(), strict=True):
            doubt = overall if estimate is worst else min(own, overall)
            if overall >= FLAGGED and doubt >= _ALSO_MARKED:
                yield finding_for(self.id, estimate, doubt, inquiry)
            else:
                yield Support(self.id, estimate.claim.span, proven=False, doubt=doubt)


def open_claims(inquiry: Inquiry) -> list[Claim]:
    settled = touching([claim.span for claim in inquiry.claims], (o.span for o in inquiry.outcomes if _settles(o)))
    return [claim for claim in inquiry.claims if claim.span not in settled]


def _settles(outcome: Outcome) -> bool:
    """Curated knowledge outranks the context. A value found in the context leaves the rest of its claim open."""
    if isinstance(outcome, Finding):
        return outcome.proven and outcome.verdict.is_error
    return isinstance(outcome, Chatter) or any(e.origin in (Origin.FACT, Origin.DOCUMENT) for e in outcome.evidence)
