"""Items enter and leave the queue here. Callers hold the submission's lock, or have just made it."""

from datetime import timedelta

from django.utils import timezone

from reviewapp.review.budget import make_room
from reviewapp.review.mistakes import fingerprint
from reviewapp.review.models import Reason, Review
from reviewapp.submissions.models import Submission
from verification.findings import Verdict
from verification.policy import Action, Policy, Risk
from verification.policy.wording import reference_code


def open_review(submission: Submission, reason: Reason, policy: Policy, probability: float = 1) -> Review:
    """Queue a checked answer, within the day's budget where that applies. An answer only ever has one review."""
    review = Review.objects.select_for_update().filter(pk=submission.pk).first()
    if review is None:
        review = Review(submission=submission, reason=reason, first_reason=reason, probability=probability)
    else:
        _bring_back(review, reason, probability)
    rank(review, submission, policy)
    if review._state.adding and not make_room(review, policy):
        review.state = Review.State.OVERFLOW
    review.save(force_insert=review._state.adding)
    submission.move_to(Submission.State.IN_REVIEW if review.state == Review.State.OPEN else Submission.State.DONE)
    return review


def close_review(review: Review, submission: Submission) -> None:
    review.state, review.waiting = Review.State.CLOSED, False
    review.leased_to = review.leased_until = None
    review.save()
    submission.move_to(Submission.State.DONE)


def rank(review: Review, submission: Submission, policy: Policy) -> None:
    """Bring the item's place in the queue into line with its submission."""
    now, was_waiting = timezone.now(), review.waiting
    review.domain, review.risk, review.kind = submission.domain, submission.risk, _worst_kind(submission)
    review.mistake, review.code = fingerprint(submission), reference_code(str(submission.pk))
    review.words = f"{submission.text.query}\n{submission.text.response}".casefold()
    review.needs_two = submission.risk in policy.two_reviewers
    review.waiting = submission.action == Action.HOLD
    if review.waiting:
        review.urgency, review.told = 0, review.told and was_waiting
        review.due_at = review.due_at if was_waiting else now + timedelta(minutes=policy.hold_minutes)
        return
    by_reason, by_risk = Reason.values.index(review.reason) + 1, list(reversed(Risk)).index(Risk(submission.risk))
    review.urgency = 1000 * by_reason + 100 * by_risk + round(99 * (1 - (submission.score or 0)))
    review.due_at = policy.staffed_hours.next_staffed(now) + timedelta(minutes=policy.overdue_minutes)


def _bring_back(review: Review, reason: Reason, probability: float) -> None:
    if review.state == Review.State.OPEN:
        review.reason = min(review.reason, reason, key=Reason.values.index)
        return
    if review.state == Review.State.OVERFLOW:
        review.first_reason, review.probability = reason, probability
    else:
        review.round += 1
    review.state, review.reason, review.opened_at = Review.State.OPEN, reason, timezone.now()
    review.escalated, review.first_reviewer, review.assigned_to = False, None, None


def _worst_kind(submission: Submission) -> str:
    findings = submission.current_run.text.result["findings"]
    worst = min(findings, key=lambda f: (list(Verdict).index(f["verdict"]), not f["proven"]), default={"kind": ""})
    return str(worst["kind"])
