from verification.assessment import Assessment
from verification.findings import Verdict
from verification.quality.scores import BEST, LEAST

_POINTS = {Verdict.SUPPORTED: BEST, Verdict.PARTIAL: 4, Verdict.UNVERIFIED: 3}
_WITH_A_PROVEN_ERROR, _WITH_AN_ESTIMATED_ERROR = 2, 4  # At most, however many claims are right.


def groundedness(assessment: Assessment) -> float | None:
    """The mean over the claims. None if nothing was checked, or a check did not finish."""
    verdicts = [claim.verdict for claim in assessment.claims]
    if assessment.incomplete or set(verdicts) <= {Verdict.UNVERIFIED}:
        return None
    errors = (finding for finding in assessment.findings if finding.verdict.is_error)
    ceilings = [_WITH_A_PROVEN_ERROR if error.proven else _WITH_AN_ESTIMATED_ERROR for error in errors]
    return min([sum(_POINTS.get(verdict, LEAST) for verdict in verdicts) / len(verdicts), *ceilings])
