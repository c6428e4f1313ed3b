"""The policy's choice for one answer, before any words are put to it."""

from dataclasses import dataclass
from enum import StrEnum

from verification.actions import Action, Risk, strongest
from verification.answer import Answer
from verification.assessment import Assessment
from verification.findings import Kind
from verification.policy.gates import GateHit, pass_gates, result_fields
from verification.policy.risk import rate
from verification.policy.rollout import Arm, arm_of
from verification.policy.settings import Policy
from verification.policy.table import Situation, situations
from verification.request_fields import request_fields
from verification.text.languages import language


class Why(StrEnum):
    """Why an answer is offered to reviewers."""

    HOLD = "hold"
    GATE = "gate"
    ERROR = "error"
    SHADOW = "shadow"
    SAMPLE = "sample"


@dataclass(frozen=True, slots=True)
class Queueing:
    why: Why
    probability: float = 1.0

    @property
    def budgeted(self) -> bool:
        return self.why not in (Why.HOLD, Why.GATE)


@dataclass(frozen=True, slots=True)
class Ruling:
    risk: Risk
    risk_word: str
    situations: tuple[Situation, ...]
    gates: tuple[GateHit, ...]  # Those in shadow too.
    intended: Action  # What is done if the policy is enforced.
    rewrites: bool  # Enforced, the user reads the corrected text.
    arm: Arm
    enforced: bool
    queueing: Queueing

    @property
    def action(self) -> Action:
        return self.intended if self.enforced else Action.PASS


def rule_on(answer: Answer, assessment: Assessment, policy: Policy) -> Ruling:
    fields = request_fields(answer, assessment.language, assessment.anchors) | result_fields(assessment)
    rating = rate(fields["text"], language(assessment.language), policy)
    risk, hits = pass_gates(policy.gates, fields, rating.risk)
    live = [hit for hit in hits if hit.live]
    found = situations(assessment, tolerated_share=policy.tolerated_share[risk], sure_from=policy.sure_from)
    by_table = [policy.table[situation][risk] for situation in found]
    # A corrected answer carries the notices of a flagged one, so a mere doubt does not take away its name.
    corrects = Action.CORRECT in by_table and not strongest(by_table).withholds
    intended = strongest([Action.CORRECT if corrects else strongest(by_table), *(hit.action for hit in live)])
    arm = arm_of(answer, risk, policy)
    proven = Situation.PROVEN in found or Situation.CORRECTABLE in found
    enforced = arm is not Arm.SHADOW and (arm is not Arm.CONTROL or proven or bool(live))
    queueing = _queueing(assessment, policy, intended, live) if enforced else _shadow_queueing(policy, intended, live)
    word = rating.word if risk is rating.risk else ""
    rewrites = corrects and not intended.withholds
    return Ruling(risk, word, tuple(found), tuple(hits), intended, rewrites, arm, enforced, queueing)


def _queueing(assessment: Assessment, policy: Policy, action: Action, gates: list[GateHit]) -> Queueing:
    if action is Action.HOLD:
        return Queueing(Why.HOLD)
    if any(hit.queues for hit in gates):
        return Queueing(Why.GATE)
    if _worth_a_review(assessment, policy, action):
        return Queueing(Why.ERROR)
    return Queueing(Why.SAMPLE, policy.sample_rate(action))


def _worth_a_review(assessment: Assessment, policy: Policy, action: Action) -> bool:
    if any(finding.kind is Kind.SOURCES_DISAGREE for finding in assessment.findings):
        return True
    if policy.review_from is None:
        return action is Action.FLAG and assessment.verdict.is_error
    return action in (Action.PASS, Action.FLAG) and assessment.hallucination_score >= policy.review_from


def _shadow_queueing(policy: Policy, intended: Action, gates: list[GateHit]) -> Queueing:
    if intended is Action.PASS and not gates:
        return Queueing(Why.SAMPLE, policy.pass_sample)
    return Queueing(Why.SHADOW, policy.shadow_sample)
