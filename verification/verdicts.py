"""From what the checks reported to one verdict for each claim, and one for the answer."""

from collections.abc import Sequence

from verification.assessment import JudgedClaim
from verification.findings import Chatter, Finding, Outcome, Support, Verdict, worst
from verification.parsing.claims import Claim
from verification.text.spans import touched, without_overlaps

# Nothing is known of an unverified answer, so its score sits between the clean and the flagged.
_UNVERIFIED_CHANCE = 0.2
_LEAST_CHANCE = 0.01


def distinct_findings(outcomes: Sequence[Outcome]) -> list[Finding]:
    """In text order, none overlapping: of two on the same words, the proven, worse or earlier check's stands."""
    found = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    found.sort(key=lambda f: (not f.verdict.is_error, not f.proven, list(Verdict).index(f.verdict)))
    return without_overlaps(found)


def judge_claims(
    claims: Sequence[Claim], outcomes: Sequence[Outcome], findings: Sequence[Finding]
) -> list[JudgedClaim]:
    spans = [claim.span for claim in claims]
    verdicts: list[list[Verdict]] = [[] for _ in claims]
    for finding in findings:
        for index in touched(spans, finding.span):
            verdicts[index].append(finding.verdict)
    for outcome in outcomes:
        if isinstance(outcome, Support | Chatter):
            for index in touched(spans, outcome.span):
                verdicts[index].append(Verdict.SUPPORTED if isinstance(outcome, Support) else Verdict.NO_CLAIMS)
    judged = (JudgedClaim(c.span, worst(v or [Verdict.UNVERIFIED])) for c, v in zip(claims, verdicts, strict=True))
    return [claim for claim in judged if claim.verdict is not Verdict.NO_CLAIMS]


def verdict_of(claims: Sequence[JudgedClaim], findings: Sequence[Finding], *, finished: bool) -> Verdict:
    verdicts = [claim.verdict for claim in claims] + [finding.verdict for finding in findings]
    return worst(verdicts if finished else [*verdicts, Verdict.UNVERIFIED])


def error_chance(verdict: Verdict, outcomes: Sequence[Outcome], findings: Sequence[Finding]) -> float:
    chances = [finding.probability for finding in findings if finding.verdict.is_error]
    chances += [outcome.doubt for outcome in outcomes if isinstance(outcome, Support)]
    unchecked = verdict in (Verdict.UNVERIFIED, Verdict.PARTIAL)
    return round(max([_UNVERIFIED_CHANCE if unchecked else _LEAST_CHANCE, *chances]), 4)


def confidence_in(verdict: Verdict, score: float) -> float:
    return round(score if verdict.is_error else 1 - score, 4)
