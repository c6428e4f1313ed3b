from dataclasses import dataclass
from typing import Any

from verification.actions import Action, Risk
from verification.answer import Answer
from verification.assessment import Assessment
from verification.corrections import corrected
from verification.findings import Finding
from verification.knowledge.plain import to_plain
from verification.policy.rollout import draw
from verification.policy.ruling import Queueing, Ruling, rule_on
from verification.policy.settings import Policy
from verification.policy.wording import Wording, fallback_text, hold_text


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    answer: Answer
    assessment: Assessment
    ruling: Ruling
    reasons: tuple[str, ...]
    verified_response: str
    suggested_response: str | None
    retry_prompt: str | None
    queued: Queueing | None

    @property
    def action(self) -> Action:
        return self.ruling.action

    @property
    def risk(self) -> Risk:
        return self.ruling.risk

    @property
    def shadow_action(self) -> Action | None:
        return None if self.ruling.enforced else self.ruling.intended

    def to_json(self) -> dict[str, Any]:
        """As it stands before any person has decided."""
        assessment = self.assessment
        return {
            "id": self.id,
            "state": "in_review" if self.queued else "done",
            "verdict": assessment.verdict.value,
            "action": self.action.value,
            "shadow_action": self.shadow_action and self.shadow_action.value,
            "risk": self.risk.value,
            "reasons": list(self.reasons),
            "incomplete": list(assessment.incomplete),
            "hallucination_score": assessment.hallucination_score,
            "hallucination_rate": round(assessment.hallucination_rate, 4),
            "confidence": assessment.confidence,
            "verified_response": self.verified_response,
            "suggested_response": self.suggested_response,
            "retry_prompt": self.retry_prompt,
            "approved_answer": assessment.approved_answer,
            "decision": None,
            "findings": [finding_to_json(finding, self.answer.response) for finding in assessment.findings],
            "audit_log": list(assessment.audit_log),
        }


def finding_to_json(finding: Finding, response: str) -> dict[str, Any]:
    details = {key: value for key, value in to_plain(finding).items() if key != "span"}
    return {"start": finding.span.start, "end": finding.span.end, "text": finding.span.of(response), **details}


def decide(answer: Answer, assessment: Assessment, policy: Policy, submission_id: str) -> Result:
    """The id gives a hold its reference code, and settles, repeatably, whether the answer is drawn as a sample."""
    ruling = rule_on(answer, assessment, policy)
    wording = Wording(answer, assessment)
    return Result(
        id=submission_id,
        answer=answer,
        assessment=assessment,
        ruling=ruling,
        reasons=tuple(wording.reasons(ruling)),
        verified_response=_shown(wording, ruling, policy, submission_id),
        suggested_response=corrected(answer.response, assessment.findings),
        retry_prompt=wording.retry_prompt(ruling),
        queued=ruling.queueing if draw("sample", submission_id) < ruling.queueing.probability else None,
    )


def _shown(wording: Wording, ruling: Ruling, policy: Policy, submission_id: str) -> str:
    match ruling.action:
        case Action.PASS if wording.answer.response.strip():
            return wording.answer.response
        case Action.CORRECT | Action.FLAG:
            return wording.with_notes(rewritten=ruling.rewrites)
        case Action.HOLD:
            return hold_text(wording.assessment.language, policy, submission_id)
    return fallback_text(wording.assessment.language, policy)
