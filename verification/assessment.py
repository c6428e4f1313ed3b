from dataclasses import dataclass
from typing import Any

from verification.findings import Finding, Verdict
from verification.text.spans import Span


@dataclass(frozen=True, slots=True)
class JudgedClaim:
    span: Span
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that the checks learned about one answer: enough to apply any policy, now or later, with no model.

    Spans count code points in the answer as sent.
    """

    language: str
    verdict: Verdict
    claims: tuple[JudgedClaim, ...]
    findings: tuple[Finding, ...]
    anchors: tuple[str, ...]  # Of query and answer, in their normal forms.
    hallucination_score: float
    confidence: float
    corrections_hold: bool  # Every error has a safe correction, and the corrected text passed a second check.
    incomplete: tuple[str, ...]
    audit_log: tuple[dict[str, Any], ...]
    rule_hits: tuple[str, ...] = ()  # The reference of each rule that fired, in shadow too.
    approved_answer: str | None = None  # A curator's answer to this very question.

    @property
    def hallucination_rate(self) -> float:
        return sum(claim.verdict.is_error for claim in self.claims) / len(self.claims) if self.claims else 0.0
