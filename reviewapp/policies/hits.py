from reviewapp.policies.models import RuleHit
from reviewapp.submissions.models import Run
from verification.policy import Result


def record_hits(run: Run, result: Result) -> None:
    if references := {*result.assessment.rule_hits, *(hit.gate.reference for hit in result.ruling.gates)}:
        RuleHit.objects.bulk_create(RuleHit(run=run, reference=reference) for reference in references)
