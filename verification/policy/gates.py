from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verification.actions import Action, Risk, highest
from verification.assessment import Assessment
from verification.knowledge.rules import Rule, Status


@dataclass(frozen=True, slots=True)
class GateHit:
    gate: Rule
    unreadable: bool = False  # The gate could not be evaluated, so a person must look.

    @property
    def live(self) -> bool:
        return self.gate.status is Status.LIVE

    @property
    def action(self) -> Action:
        if self.unreadable and self.gate.action is Action.BLOCK:
            return Action.HOLD
        return self.gate.action or Action.PASS

    @property
    def queues(self) -> bool:
        return self.unreadable or self.gate.review


def result_fields(assessment: Assessment) -> dict[str, Any]:
    return {
        "verdict": assessment.verdict.value,
        "score": assessment.hallucination_score,
        "kinds": [finding.kind.value for finding in assessment.findings],
        "checks": [finding.check for finding in assessment.findings],
    }


def pass_gates(gates: Sequence[Rule], fields: dict[str, Any], risk: Risk) -> tuple[Risk, list[GateHit]]:
    """Gates that raise the risk go first, so that the others read the raised one."""
    raising = _hits([gate for gate in gates if gate.risk], fields | {"risk": risk.value})
    risk = highest([risk, *(hit.gate.risk for hit in raising if hit.live and hit.gate.risk)])
    return risk, raising + _hits([gate for gate in gates if not gate.risk], fields | {"risk": risk.value})


def _hits(gates: Sequence[Rule], fields: dict[str, Any]) -> list[GateHit]:
    outcomes = ((gate, gate.when.holds(fields)) for gate in gates if gate.status is not Status.DRAFT)
    return [GateHit(gate, unreadable=outcome is None) for gate, outcome in outcomes if outcome is not False]
