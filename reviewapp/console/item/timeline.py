from typing import Any

from reviewapp.accounts.models import User
from reviewapp.review.models import Decision, Note, Review
from reviewapp.submissions.models import Submission


def decisions_shown_to(user: User, submission: Submission) -> list[Decision]:
    """While an item waits for its second reviewer, the first one's decision is hidden from everybody else."""
    review: Review | None = getattr(submission, "review", None)
    if review is None:
        return []
    decisions = review.decisions.select_related("actor", "words").prefetch_related("marks").order_by("pk")
    if review.state == Review.State.OPEN and review.first_reviewer_id not in (None, user.pk):
        return [d for d in decisions if d.round < review.round or d.kind == Decision.Kind.ESCALATE]
    return list(decisions)


def timeline(user: User, submission: Submission) -> list[Any]:
    """Decisions, comments and complaints, in order."""
    notes = Note.objects.filter(owner_id=submission.pk).select_related("author")
    events: list[Any] = [*notes, *decisions_shown_to(user, submission)]
    return sorted(events, key=lambda event: event.created_at)
