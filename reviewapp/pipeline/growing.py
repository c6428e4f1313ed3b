"""An answer that was stored while it was still being written."""

from reviewapp.audit.chain import record
from reviewapp.intake.orders import Order
from reviewapp.pipeline.checking import Checked
from reviewapp.pipeline.jobs import check_later
from reviewapp.pipeline.recording import queue_by_policy, record_run
from reviewapp.pipeline.revising import record_later_run
from reviewapp.quality.reviewing import queue_if_low
from reviewapp.review.models import Review
from reviewapp.review.opening import rank
from reviewapp.submissions.models import Submission
from reviewapp.webhooks.events import announce, announcing
from reviewapp.webhooks.models import Event


def record_growth(submission: Submission, order: Order, checked: Checked) -> None:
    """The order's answer begins with the stored one, or repeats it. The caller holds the submission's lock."""
    if order.answer.response != submission.text.response:
        _extend(submission, order.answer.response, checked)
    elif checked.result.verified_response != submission.current_run.text.result["verified_response"]:
        with announcing(Event.CHECK_FINISHED, submission):
            record_later_run(submission, checked)
    else:
        record(submission.key, "submission.repeated", submission, domain=submission.domain)
        return
    if checked.result.assessment.incomplete:
        check_later([(submission, order)])


def _extend(submission: Submission, response: str, checked: Checked) -> None:
    text = submission.text
    record(
        submission.key, "submission.grew", submission, domain=submission.domain, details={"from": len(text.response)}
    )
    text.response = response
    text.save(update_fields=["response"])
    record_run(submission, checked)
    review, queued = Review.objects.select_for_update().filter(pk=submission.pk).first(), checked.result.queued
    if queued and (review is None or review.state == Review.State.OPEN or not queued.budgeted):
        queue_by_policy(submission, checked)
    elif review:
        rank(review, submission, checked.policy)
        review.save()
    queue_if_low(submission, checked.quality, checked.policy)
    announce(Event.CHECK_FINISHED, submission)
