"""A check's outcome as rows. Each function here runs in its caller's transaction."""

import json
from typing import Any
from uuid import UUID

from django.utils import timezone

from reviewapp.accounts.models import Key
from reviewapp.audit.chain import draft
from reviewapp.intake.orders import Order
from reviewapp.pipeline.checking import Checked
from reviewapp.policies.hits import record_hits
from reviewapp.quality.models import Scores
from reviewapp.quality.reviewing import queue_if_low
from reviewapp.review.models import Reason
from reviewapp.review.opening import open_review
from reviewapp.statements import insert
from reviewapp.submissions.models import FindingRow, Run, RunText, Submission, SubmissionText, new_id
from reviewapp.webhooks.events import announce
from reviewapp.webhooks.models import Event
from verification.findings import Finding
from verification.policy.stored import assessment_to_json


def draft_submission(order: Order, key: Key | None, pk: UUID | None = None) -> Submission:
    """With its `text`, and neither of them saved."""
    answer = order.answer
    submission = Submission(pk=pk or new_id(), domain=answer.domain, key=key, as_of=order.as_of)
    submission.text = SubmissionText(
        user_id=order.user_id,
        query=answer.query,
        response=answer.response,
        context=answer.context,
        history=[{"role": turn.role, "content": turn.content} for turn in answer.history],
        metadata=answer.metadata,
        ground_truth=answer.ground_truth,
    )
    return submission


def record_first_run(submission: Submission, checked: Checked) -> None:
    submission.state = Submission.State.DONE
    record_run(submission, checked)
    queue_by_policy(submission, checked)
    queue_if_low(submission, checked.quality, checked.policy)
    announce(Event.CHECK_FINISHED, submission)


def queue_by_policy(submission: Submission, checked: Checked) -> None:
    if queued := checked.result.queued:
        open_review(submission, Reason(queued.why), checked.policy, queued.probability)


def record_run(submission: Submission, checked: Checked) -> None:
    """Make this the submission's current run. What a person or an expired hold has settled stays settled."""
    result, run = checked.result, _draft_run(submission, checked)
    submission.run_id, submission.verdict, submission.risk, submission.score = run.pk, run.verdict, run.risk, run.score
    if not submission.text.shown:
        submission.action = run.action
    scores = Scores.of(submission, checked.quality)
    scores.judge_at = timezone.now() if checked.awaits_judge else None
    new = [submission, submission.text, scores] if submission._state.adding else []
    if not new:
        submission.save()
        scores.save()
    submission.run = run
    assessment = assessment_to_json(result.assessment)
    words = RunText(run=run, owner=submission.text, result=checked.to_json(), assessment=assessment)
    findings = [_finding_row(run, *numbered) for numbered in enumerate(result.assessment.findings)]
    entry = draft(
        submission.key, "submission.checked", submission, domain=submission.domain, details=_why(run, checked)
    )
    insert(*new, run, words, *findings, entry)
    record_hits(run, result)


def _draft_run(submission: Submission, checked: Checked) -> Run:
    result, assessment = checked.result, checked.result.assessment
    return Run(
        submission=submission,
        verdict=assessment.verdict,
        action=result.action,
        shadow_action=result.shadow_action or "",
        risk=result.risk,
        score=assessment.hallucination_score,
        rate=assessment.hallucination_rate,
        confidence=assessment.confidence,
        incomplete=list(assessment.incomplete),
        versions=checked.versions,
        arm=result.ruling.arm,
        review_chance=result.ruling.queueing.probability,
        drawn=result.queued is not None,
        milliseconds=checked.milliseconds,
    )


def _finding_row(run: Run, position: int, finding: Finding) -> FindingRow:
    return FindingRow(
        run=run,
        position=position,
        check_id=finding.check,
        kind=finding.kind,
        verdict=finding.verdict,
        proven=finding.proven,
        probability=finding.probability,
        start=finding.span.start,
        end=finding.span.end,
        reference=next((evidence.reference for evidence in finding.evidence if evidence.reference), ""),
    )


def _why(run: Run, checked: Checked) -> dict[str, Any]:
    result, text = checked.result, run.submission.text
    findings = json.dumps(run.text.result["findings"], ensure_ascii=False)
    return {
        "run": run.pk,
        "verdict": run.verdict,
        "action": run.action,
        "risk": run.risk,
        "situations": result.ruling.situations,
        "gates": [hit.gate.name for hit in result.ruling.gates if hit.live],
        "incomplete": run.incomplete,
        "findings": [
            [finding.check, finding.kind, *finding.span, [e.reference or e.origin for e in finding.evidence]]
            for finding in result.assessment.findings
        ],
        "versions": run.versions,
        "digests": text.digests(
            query=text.query, response=text.response, shown=result.verified_response, findings=findings
        ),
    }
