"""A domain's daily review budget goes to the most urgent errors, with a share kept for samples."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

from reviewapp.review.models import SAMPLES, Reason, Review
from reviewapp.submissions.models import Submission
from verification.policy import Policy


def make_room(review: Review, policy: Policy) -> bool:
    """Whether a new item may be queued. An error takes the place of a lesser one that nobody has started on."""
    for_samples = round(policy.daily_review_budget * policy.budget_for_samples)
    zone = ZoneInfo(policy.staffed_hours.time_zone)
    midnight = datetime.combine(review.opened_at.astimezone(zone).date(), time(), zone)
    queued = [Review.State.OPEN, Review.State.CLOSED]
    today = Review.objects.filter(domain=review.domain, state__in=queued, opened_at__gte=midnight)
    if review.reason in SAMPLES:
        return today.filter(first_reason__in=SAMPLES).count() < for_samples
    if review.reason != Reason.ERROR:
        return True
    errors = today.filter(first_reason=Reason.ERROR)
    if errors.count() < policy.daily_review_budget - for_samples:
        return True
    untouched = {"reason": Reason.ERROR, "escalated": False, "first_reviewer": None, "assigned_to": None}
    lesser = errors.open().unleased().filter(urgency__gt=review.urgency, **untouched)
    least = lesser.order_by("-urgency").values_list("pk", flat=True).first()
    if least is None:
        return False
    submission = Submission.objects.locked(least)
    if not lesser.filter(pk=least).update(state=Review.State.OVERFLOW, leased_to=None, leased_until=None):
        return False
    submission.move_to(Submission.State.DONE)
    return True
