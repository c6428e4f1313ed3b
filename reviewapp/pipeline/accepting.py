"""The two ways in. `stored` runs in the one transaction that writes, for whatever must commit with it."""

from collections.abc import Callable, Sequence
from uuid import UUID

from reviewapp.accounts.models import Key
from reviewapp.intake.orders import Order
from reviewapp.pipeline.backlog import require_room
from reviewapp.pipeline.checking import Checked, check
from reviewapp.pipeline.jobs import check_later
from reviewapp.pipeline.recording import draft_submission, record_first_run
from reviewapp.pipeline.together import write
from reviewapp.pipeline.writing import writing
from reviewapp.submissions.models import Submission, SubmissionText, new_id

Stored = Callable[[Sequence[Submission]], object]


def verify(order: Order, key: Key | None = None, stored: Stored | None = None) -> Submission:
    """Check one answer now, then store it. A job finishes whatever the deadline cut short."""
    return accept(order, key, check(order, str(new_id())), stored)


def accept(order: Order, key: Key | None, checked: Checked, stored: Stored | None = None) -> Submission:
    """The second half of `verify`, for a gateway that acts on a check before it is stored."""
    submission = draft_submission(order, key, UUID(checked.result.id))

    def store() -> None:
        if stored:
            stored([submission])
        record_first_run(submission, checked)
        if checked.result.assessment.incomplete:
            check_later([(submission, order)])

    write(store)
    return submission


def submit(orders: Sequence[Order], key: Key | None = None, stored: Stored | None = None) -> list[Submission]:
    """Store all of the answers or none, each with the job that will check it."""
    require_room()
    submissions = [draft_submission(order, key) for order in orders]
    with writing():
        if stored:
            stored(submissions)
        Submission.objects.bulk_create(submissions)
        SubmissionText.objects.bulk_create(submission.text for submission in submissions)
        check_later(list(zip(submissions, orders, strict=True)))
    return submissions
