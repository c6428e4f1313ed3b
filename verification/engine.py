"""The stages of a check, in order."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from verification.answer import Answer
from verification.assessment import Assessment
from verification.checks.registry import CHECKS
from verification.checks.sifting import sift
from verification.corrections import corrected
from verification.findings import Finding
from verification.inquiry import Inquiry
from verification.knowledge.approved import approved_answer
from verification.knowledge.base import Knowledge
from verification.tools import Tools
from verification.verdicts import confidence_in, distinct_findings, error_chance, judge_claims, verdict_of

logger = logging.getLogger(__name__)


def assess(answer: Answer, knowledge: Knowledge, tools: Tools) -> Assessment:
    first = _assess_once(Inquiry(answer, knowledge, tools))
    return replace(first, corrections_hold=_corrections_hold(first, answer, knowledge, tools))


def _assess_once(inquiry: Inquiry) -> Assessment:
    incomplete: list[str] = []
    audit_log = (
        _timed("input_anchoring", lambda: {"anchors": [anchor.normal for anchor in inquiry.all_anchors]}),
        _timed("reasoning_parse", lambda: {"chains": []}),
        _timed("fact_check", lambda: {"checks": _run_checks(inquiry, incomplete)}),
    )
    rule_hits = sift(inquiry)
    approved = approved_answer(inquiry.answer, inquiry.knowledge.rules)
    findings = distinct_findings(inquiry.outcomes)
    claims = judge_claims(inquiry.claims, inquiry.outcomes, findings)
    verdict = verdict_of(claims, findings, finished=not incomplete)
    score = error_chance(verdict, inquiry.outcomes, findings)
    as_sent = inquiry.response.to_original
    return Assessment(
        language=inquiry.language.code,
        verdict=verdict,
        claims=tuple(replace(claim, span=as_sent(claim.span)) for claim in claims),
        findings=tuple(replace(finding, span=as_sent(finding.span)) for finding in findings),
        anchors=tuple(dict.fromkeys(audit_log[0]["anchors"])),
        hallucination_score=score,
        confidence=confidence_in(verdict, score),
        corrections_hold=False,
        incomplete=tuple(incomplete),
        audit_log=audit_log,
        rule_hits=(*rule_hits, approved.reference) if approved else rule_hits,
        approved_answer=approved.text if approved else None,
    )


def _timed(step: str, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    start = time.perf_counter()
    details = work()
    return {"step": step, "ms": round(1000 * (time.perf_counter() - start), 2), **details}


def _run_checks(inquiry: Inquiry, incomplete: list[str]) -> list[str]:
    """A check that fails or runs late is named in `incomplete`; what it found until then stands."""
    for check in CHECKS:
        try:
            inquiry.tools.check_deadline()
            for outcome in check.run(inquiry):
                inquiry.outcomes.append(outcome)
        except TimeoutError:
            incomplete.append(check.id)
        except Exception:
            logger.exception("The %s check failed", check.id)
            incomplete.append(check.id)
    return [check.id for check in CHECKS if check.id not in incomplete]


def _corrections_hold(first: Assessment, answer: Answer, knowledge: Knowledge, tools: Tools) -> bool:
    errors: list[Finding] = [finding for finding in first.findings if finding.verdict.is_error]
    text = corrected(answer.response, errors)
    if text is None or first.incomplete or not all(finding.safe for finding in errors):
        return False
    second = _assess_once(Inquiry(replace(answer, response=text), knowledge, tools))
    return not second.verdict.is_error and not second.incomplete
