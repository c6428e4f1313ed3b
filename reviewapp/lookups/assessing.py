"""An assessment with the lookups' facts laid over the stored ones, for this one answer."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils import timezone

from anchors.models import GENERAL
from reviewapp.lookups.facts import facts_of, reference_of
from reviewapp.lookups.fetching import Found, look_up, refreshed
from reviewapp.lookups.models import Lookup
from reviewapp.lookups.triggers import needs_of
from reviewapp.outbound import client
from reviewapp.outbound.configured import Configured
from verification.answer import Answer
from verification.assessment import Assessment
from verification.engine import assess
from verification.findings import Finding
from verification.knowledge.base import Knowledge
from verification.knowledge.facts import FactIndex
from verification.text.languages import detect
from verification.tools import Tools
from verification.verdicts import confidence_in, error_chance, verdict_of

_STALE_CHANCE = 0.6  # The answer may just be newer than the cache.


@Configured
def lookups_for(domain: str) -> list[Lookup]:
    lookups = [
        lookup for lookup in Lookup.objects.filter(enabled=True, domain__in=[domain, GENERAL]) if lookup.mappings
    ]
    if lookups:
        client.prepare()
    return lookups


def assess_with(lookups: Sequence[Lookup], answer: Answer, knowledge: Knowledge, tools: Tools) -> Assessment:
    start = time.perf_counter()
    about_now = lookups and abs((tools.as_of - timezone.localdate()).days) <= 1  # A live source knows no other day.
    if not (about_now and (needs := needs_of(answer, lookups, knowledge, tools.as_of))):
        return assess(answer, knowledge, tools)
    results = look_up(needs, tools.deadline)
    waited = time.perf_counter() - start
    assessment = assess(answer, _joined(knowledge, results, answer), tools)
    # The bot may have a newer value than the cache has, so the source is asked again before the answer is faulted.
    cited = {evidence.reference for finding in assessment.findings for evidence in finding.evidence}
    if doubted := [
        found for found in results if found.cached_at and not found.failure and reference_of(found) in cited
    ]:
        start = time.perf_counter()
        again = refreshed(doubted, tools.deadline)
        waited += time.perf_counter() - start
        results = [*(found for found in results if found not in doubted), *again]
        if any(new.failure or new.rows != old.rows for old, new in zip(doubted, again, strict=True)):
            assessment = assess(answer, _joined(knowledge, results, answer), tools)
    step = {"step": "lookups", "ms": round(1000 * waited, 2), "calls": [_trace(found) for found in results]}
    return _qualified(replace(assessment, audit_log=(*assessment.audit_log, step)), results)


def _joined(knowledge: Knowledge, results: Sequence[Found], answer: Answer) -> Knowledge:
    language = detect(answer.response[:500])
    facts = [fact for found in results for fact in facts_of(found, language)]
    return replace(knowledge, facts=knowledge.facts.joined(FactIndex(facts))) if facts else knowledge


def _qualified(assessment: Assessment, results: Sequence[Found]) -> Assessment:
    by_reference = {reference_of(found): found for found in results}
    findings = tuple(_weighed(finding, by_reference) for finding in assessment.findings)
    failed = sorted({f"lookup:{found.need.lookup.name}" for found in results if found.failure})
    if not failed and findings == assessment.findings:
        return assessment
    incomplete = (*assessment.incomplete, *failed)
    verdict = verdict_of(assessment.claims, findings, finished=not incomplete)
    score = error_chance(verdict, (), findings)
    score = score if verdict.is_error else max(score, assessment.hallucination_score)
    return replace(
        assessment,
        verdict=verdict,
        findings=findings,
        incomplete=incomplete,
        hallucination_score=score,
        confidence=confidence_in(verdict, score),
        corrections_hold=False,
    )


def _weighed(finding: Finding, by_reference: dict[str, Found]) -> Finding:
    behind = [found for evidence in finding.evidence if (found := by_reference.get(evidence.reference or ""))]
    if any(found.failure for found in behind):
        return replace(finding, safe=False, proven=False, probability=min(finding.probability, _STALE_CHANCE))
    return finding if all(found.need.lookup.may_rewrite for found in behind) else replace(finding, safe=False)


def _trace(found: Found) -> dict[str, Any]:
    outcome = "found" if found.rows else "unknown" if found.failure else "no_record"
    trace: dict[str, Any] = {"lookup": found.need.lookup.name, "anchor": found.need.subject, "outcome": outcome}
    if found.need.lookup.personal:
        trace["personal"] = True
    if found.cached_at:
        trace["age_seconds"] = round(found.age.total_seconds())
    return trace | ({"failure": found.failure.cause.value} if found.failure else {})
