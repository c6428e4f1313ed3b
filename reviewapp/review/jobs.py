from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from reviewapp.audit.chain import record
from reviewapp.jobs.registry import every
from reviewapp.policies.store import settings_for
from reviewapp.review.deciding import fallback_for
from reviewapp.review.models import SAMPLES, Review, ReviewQuerySet
from reviewapp.review.notifying import tell_of_new_holds
from reviewapp.review.opening import rank
from reviewapp.submissions.models import Submission
from reviewapp.webhooks.events import announce
from reviewapp.webhooks.models import Event
from verification.policy import Action

_BATCH = 500


@every(seconds=2)
def expire_holds() -> None:
    """A hold that runs out becomes the fallback, never a release, and stays in the queue."""
    _change_each(Review.objects.open().filter(urgency=0, due_at__lte=timezone.now()), _expire)


@every(seconds=60)
def escalate_overdue() -> None:
    late = Review.objects.open().unleased().filter(waiting=False, escalated=False, due_at__lte=timezone.now())
    _change_each(late.exclude(reason__in=SAMPLES), _escalate)


@every(seconds=120)
def email_about_holds() -> None:
    if settings.MAILERS:
        tell_of_new_holds()


def _expire(review: Review, submission: Submission) -> None:
    submission.show(Action.BLOCK, fallback_for(submission))
    rank(review, submission, settings_for(review.domain))
    record(None, "review.hold_expired", submission, domain=review.domain)
    announce(Event.HOLD_EXPIRED, submission)


def _escalate(review: Review, submission: Submission) -> None:
    review.escalated, review.assigned_to = True, None
    record(None, "review.escalated", submission, domain=review.domain, details={"cause": "overdue"})


def _change_each(reviews: ReviewQuerySet, change: Callable[[Review, Submission], None]) -> None:
    for review_id in reviews.values_list("pk", flat=True)[:_BATCH]:
        with transaction.atomic():
            submission = Submission.objects.locked(review_id)
            if review := reviews.select_for_update().filter(pk=review_id).first():  # It may just have been decided.
                change(review, submission)
                review.save()
