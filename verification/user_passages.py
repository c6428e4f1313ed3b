"""Passages in a user's message. The application may have retrieved them, or the user may have made them up.

So they can put a claim in doubt, and can never bear one out, rewrite one, or outweigh a source of the organisation's.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from verification.answer import Answer
from verification.assessment import Assessment, JudgedClaim
from verification.findings import Finding, Kind, Origin, Verdict, worst
from verification.text.languages import language
from verification.text.spans import Span, touching, without_overlaps
from verification.verdicts import confidence_in, error_chance, verdict_of

USER_PASSAGE = "user_passage"  # The role of such a turn in the history.

_MOST_CHANCE = 0.6  # Enough for a notice, and too little for a hold.
_NOT_FOUND = (Kind.NOT_IN_CONTEXT, Kind.INVENTED_VALUE, Kind.UNKNOWN_SOURCE)


def user_passages(answer: Answer) -> list[str]:
    return [turn.content for turn in answer.history if turn.role == USER_PASSAGE]


def weigh_user_passages(answer: Answer, trusted: Assessment, assess: Callable[[Answer], Assessment]) -> Assessment:
    """`trusted` was made without them. `assess` makes another, as if they were context."""
    if not (passages := user_passages(answer)):
        return trusted
    history = [turn for turn in answer.history if turn.role != USER_PASSAGE]
    believing = assess(replace(answer, context=[*answer.context, *passages], history=history))
    standing = [finding for finding in trusted.findings if not _accounted_for(finding, believing)]
    claims = _rejudged(trusted.claims, standing, among=[f for f in trusted.findings if f not in standing])
    doubts = _doubts(believing, [claim.span for claim in claims if claim.verdict is Verdict.UNVERIFIED])
    findings = without_overlaps([*standing, *doubts])
    claims = _rejudged(claims, findings, among=doubts)
    incomplete = tuple(dict.fromkeys([*trusted.incomplete, *believing.incomplete]))
    verdict = verdict_of(claims, findings, finished=not incomplete)
    unchanged = (verdict, tuple(findings)) == (trusted.verdict, trusted.findings)
    score = trusted.hallucination_score if unchanged else error_chance(verdict, (), findings)
    step = {"step": "user_passages", "ms": round(sum(step["ms"] for step in believing.audit_log), 2)}
    return replace(
        trusted,
        verdict=verdict,
        claims=tuple(claims),
        findings=tuple(findings),
        hallucination_score=score,
        confidence=confidence_in(verdict, score),
        corrections_hold=trusted.corrections_hold and not incomplete and _fixes(trusted) <= _fixes(believing),
        incomplete=incomplete,
        audit_log=(*trusted.audit_log, step),
    )


def _accounted_for(finding: Finding, believing: Assessment) -> bool:
    """It says only that no source has these words, and the passages have them. A promise is never let off so."""
    curated = any(evidence.origin in (Origin.FACT, Origin.DOCUMENT) for evidence in finding.evidence)
    missing = finding.kind in _NOT_FOUND and finding.verdict is not Verdict.CONTRADICTED and not curated
    return missing and not believing.incomplete and not any(f.span.overlaps(finding.span) for f in believing.findings)


def _rejudged(claims: Sequence[JudgedClaim], findings: Sequence[Finding], among: list[Finding]) -> list[JudgedClaim]:
    """Each claim that `among` touches is unverified, or as bad as its worst finding."""
    changed = touching([claim.span for claim in claims], (finding.span for finding in among))

    def verdict(span: Span) -> Verdict:
        return worst([Verdict.UNVERIFIED, *(finding.verdict for finding in findings if finding.span.overlaps(span))])

    return [JudgedClaim(claim.span, verdict(claim.span)) if claim.span in changed else claim for claim in claims]


def _doubts(believing: Assessment, unverified: Sequence[Span]) -> list[Finding]:
    message = language(believing.language).message("grounding", "messages.user_passages")
    return [
        replace(
            finding,
            message=message,
            evidence=tuple(replace(e, origin=Origin.QUERY) for e in finding.evidence if e.origin is Origin.CONTEXT),
            proven=False,
            probability=min(finding.probability, _MOST_CHANCE),
            correction=None,
            alternatives=(),
            safe=False,
        )
        for finding in believing.findings
        if finding.verdict is not Verdict.UNVERIFIED and touching(unverified, [finding.span])
    ]


def _fixes(assessment: Assessment) -> set[tuple[Span, str | None]]:
    return {(finding.span, finding.correction) for finding in assessment.findings if finding.safe}
