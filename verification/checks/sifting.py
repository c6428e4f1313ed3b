"""Rules that take findings away: exceptions for known false alarms, and any rule that runs in shadow."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from verification.citations.trust import is_source_itself
from verification.findings import Finding
from verification.inquiry import Inquiry
from verification.knowledge.rules import Rule, RuleKind, Status


def sift(inquiry: Inquiry) -> tuple[str, ...]:
    """Drop those findings from the inquiry's outcomes. Return the reference of every rule that fired."""
    fired: list[Rule] = []
    kept = []
    for outcome in inquiry.outcomes:
        if isinstance(outcome, Finding) and is_source_itself(outcome, inquiry):
            continue
        makers = _makers(inquiry, outcome) if isinstance(outcome, Finding) else []
        exceptions = list(_exceptions(inquiry, outcome)) if isinstance(outcome, Finding) else []
        fired += makers + exceptions
        in_shadow = any(rule.status is Status.SHADOW for rule in makers)
        if not in_shadow and not any(rule.status is Status.LIVE for rule in exceptions):
            kept.append(outcome)
    inquiry.outcomes[:] = kept
    return tuple(dict.fromkeys(rule.reference for rule in fired))


def finding_fields(finding: Finding, inquiry: Inquiry) -> dict[str, Any]:
    """What an exception reads. Evidence goes by a digest, so that a rule can pin it without holding its words."""
    quotes = "\n".join(evidence.quote for evidence in finding.evidence)
    return {
        "sentence": next((claim.text for claim in inquiry.claims if claim.span.overlaps(finding.span)), ""),
        "marked": finding.span.of(inquiry.response.normal),
        "check": finding.check,
        "kind": finding.kind.value,
        "source": [evidence.source for evidence in finding.evidence],
        "evidence": "#" + blake2b(quotes.encode(), digest_size=8).hexdigest(),
    }


def _makers(inquiry: Inquiry, finding: Finding) -> list[Rule]:
    rules = (inquiry.knowledge.rules.get(evidence.reference) for evidence in finding.evidence if evidence.reference)
    return [rule for rule in rules if rule]


def _exceptions(inquiry: Inquiry, finding: Finding) -> Iterator[Rule]:
    if rules := inquiry.knowledge.rules.running(RuleKind.EXCEPTION):
        fields = inquiry.fields | finding_fields(finding, inquiry)
        yield from (rule for rule in rules if rule.when.holds(fields))
