"""The stages of a check, in order."""

from dataclasses import replace
from typing import Any

from verification.answer import Answer
from verification.assessment import Assessment
from verification.checks.registry import CHECKS
from verification.checks.sifting import sift
from verification.citations.applying import applied_articles
from verification.corrections import corrected
from verification.findings import Finding
from verification.inquiry import Inquiry
from verification.knowledge.approved import approved_answer
from verification.knowledge.base import Knowledge
from verification.tools import Tools
from verification.trace import Trace
from verification.user_passages import weigh_user_passages
from verification.verdicts import confidence_in, distinct_findings, error_chance, judge_claims, verdict_of


def assess(answer: Answer, knowledge: Knowledge, tools: Tools) -> Assessment:
    first = _assess_once(Inquiry(answer, knowledge, tools))
    trusted = replace(first, corrections_hold=_corrections_hold(first, answer, knowledge, tools))
    return weigh_user_passages(answer, trusted, lambda believed: _assess_once(Inquiry(believed, knowledge, tools)))


def _assess_once(inquiry: Inquiry) -> Assessment:
    trace = Trace()
    anchors: list[str] = []
    chains: list[Any] = []
    articles: list[Any] = []
    with trace.step("input_anchoring", anchors=anchors), trace.attempt("anchoring"):
        anchors += (anchor.normal for anchor in inquiry.all_anchors)
    with trace.step("reasoning_parse", chains=chains, articles=articles), trace.attempt("reasoning"):
        chains += inquiry.reasoning.trace(inquiry.response)
    _run_checks(inquiry, trace)
    with trace.attempt("articles"):
        articles += applied_articles(inquiry)
    rule_hits = sift(inquiry)
    approved = approved_answer(inquiry.answer, inquiry.knowledge.rules)
    findings = [_unless_relied_on(finding, inquiry) for finding in distinct_findings(inquiry.outcomes)]
    claims = judge_claims(inquiry.claims, inquiry.outcomes, findings)
    verdict = verdict_of(claims, findings, finished=not trace.incomplete)
    score = error_chance(verdict, inquiry.outcomes, findings)
    as_sent = inquiry.response.to_original
    return Assessment(
        language=inquiry.language.code,
        verdict=verdict,
        claims=tuple(replace(claim, span=as_sent(claim.span)) for claim in claims),
        findings=tuple(replace(finding, span=as_sent(finding.span)) for finding in findings),
        anchors=tuple(dict.fromkeys(anchors)),
        hallucination_score=score,
        confidence=confidence_in(verdict, score),
        corrections_hold=False,
        incomplete=tuple(trace.incomplete),
        audit_log=tuple(trace.steps),
        rule_hits=(*rule_hits, approved.reference) if approved else rule_hits,
        approved_answer=approved.text if approved else None,
    )


def _unless_relied_on(finding: Finding, inquiry: Inquiry) -> Finding:
    """No correction is safe while a conclusion rests on the old words."""
    return replace(finding, safe=False) if finding.safe and inquiry.reasoning.rests_on(finding.span) else finding


def _run_checks(inquiry: Inquiry, trace: Trace) -> None:
    """What a check found before it failed or ran late stands."""
    finished: list[str] = []
    with trace.step("fact_check", checks=finished, check_ms=trace.ms):
        for check in (check for check in CHECKS if check.applies(inquiry)):
            with trace.attempt(check.id):
                inquiry.tools.check_deadline()
                for outcome in check.run(inquiry):
                    inquiry.outcomes.append(outcome)
                finished.append(check.id)


def _corrections_hold(first: Assessment, answer: Answer, knowledge: Knowledge, tools: Tools) -> bool:
    errors: list[Finding] = [finding for finding in first.findings if finding.verdict.is_error]
    text = corrected(answer.response, errors)
    if text is None or first.incomplete or not all(finding.safe for finding in errors):
        return False
    second = _assess_once(Inquiry(replace(answer, response=text), knowledge, tools))
    return not second.verdict.is_error and not second.incomplete
