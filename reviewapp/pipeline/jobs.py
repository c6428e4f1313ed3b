"""Checks that nobody waits on: of queued submissions, and of those that were left incomplete."""

from collections.abc import Sequence

from reviewapp.intake.orders import Order
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.pipeline.checking import Checked, check, unchecked
from reviewapp.pipeline.recording import record_first_run
from reviewapp.pipeline.revising import record_later_run
from reviewapp.policies.store import settings_for
from reviewapp.review.models import Note, Reason
from reviewapp.review.opening import open_review
from reviewapp.submissions.models import Submission
from reviewapp.webhooks.events import announcing
from reviewapp.webhooks.models import Event

_LARGE = 30_000  # Characters. A larger request takes seconds, and would hold up the live queue.


class StillIncomplete(Exception):
    pass


def check_later(accepted: Sequence[tuple[Submission, Order]]) -> None:
    for queue in Queue.LIVE, Queue.BULK:
        ids = [str(submission.pk) for submission, order in accepted if (order.size > _LARGE) == (queue is Queue.BULK)]
        check_submission.enqueue_many([{"submission": pk} for pk in ids], queue=queue)


def _send_to_a_reviewer(job: Job) -> None:
    """The answer keeps failing, or crashing its worker."""
    submission = Submission.objects.locked(job.payload["submission"])
    if hasattr(submission, "text"):
        if submission.run_id is None:
            record_first_run(submission, unchecked(submission.text.as_answer(), str(submission.pk)))
        open_review(submission, Reason.FAILED, settings_for(submission.domain))


@job("check", give_up=_send_to_a_reviewer, time_limit=1800)
def check_submission(job: Job) -> None:
    submission = Submission.objects.select_related("text").get(pk=job.payload["submission"])
    if not hasattr(submission, "text"):
        return
    checked = check(Order(submission.text.as_answer(), submission.as_of, deadline_ms=None), str(submission.pk))
    if checked.result.assessment.incomplete and not check_submission.is_last(job):
        raise StillIncomplete
    with job.finishing():
        _record(Submission.objects.locked(submission.pk), checked)


def _record(submission: Submission, checked: Checked) -> None:
    if not hasattr(submission, "text"):  # Erased while it was being checked.
        return
    if submission.text.response != checked.result.answer.response:  # It grew meanwhile, and was checked again.
        return
    if submission.run_id:
        with announcing(Event.CHECK_FINISHED, submission):
            record_later_run(submission, checked)
    else:
        record_first_run(submission, checked)
        if submission.text.notes.filter(kind=Note.Kind.REPORT).exists():
            open_review(submission, Reason.REPORT, checked.policy)
    if checked.result.assessment.incomplete:
        open_review(submission, Reason.FAILED, checked.policy)
