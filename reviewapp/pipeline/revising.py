"""A run that finishes an incomplete one. It never overrides a person."""

from reviewapp.audit.chain import record
from reviewapp.pipeline.checking import Checked
from reviewapp.pipeline.recording import queue_by_policy, record_run
from reviewapp.quality.reviewing import queue_if_low
from reviewapp.review.models import Reason, Review
from reviewapp.review.opening import close_review, open_review, rank
from reviewapp.submissions.models import Run, Submission
from verification.actions import Action, strongest
from verification.findings import Verdict, worst


def record_later_run(submission: Submission, checked: Checked) -> None:
    earlier = submission.current_run
    record_run(submission, checked)
    if _is_worse(submission.current_run, earlier):
        open_review(submission, Reason.WORSENED, checked.policy)
    elif review := Review.objects.open().select_for_update().filter(pk=submission.pk).first():
        _update(review, submission, checked)
    elif checked.result.queued and not hasattr(submission, "review"):
        queue_by_policy(submission, checked)
    queue_if_low(submission, checked.quality, checked.policy)


def _is_worse(run: Run, earlier: Run) -> bool:
    """Than what the user was given. In shadow nothing was enforced, and the policy's own sampling applies."""
    verdict, before = Verdict(run.verdict), Verdict(earlier.verdict)
    found_more = verdict.is_error and (worst([verdict, before]) is not before)
    stricter = strongest([Action(run.action), Action(earlier.action)]) != earlier.action
    return not run.shadow_action and (found_more or stricter)


def _update(review: Review, submission: Submission, checked: Checked) -> None:
    """An answer that was held only because its check was cut short is released, unless somebody has taken it up."""
    taken_up = review.holder or review.escalated or review.first_reviewer_id or submission.text.notes.exists()
    if review.waiting and submission.action != Action.HOLD and not taken_up and not checked.result.queued:
        close_review(review, submission)
        record(None, "review.withdrawn", submission, domain=submission.domain)
    else:
        rank(review, submission, checked.policy)
        review.save()
