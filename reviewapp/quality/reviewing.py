from reviewapp.review.models import Reason
from reviewapp.review.opening import open_review
from reviewapp.submissions.models import Submission
from verification.policy import Action, Policy
from verification.quality.scores import Quality


def queue_if_low(submission: Submission, quality: Quality, policy: Policy) -> None:
    """It changes nothing that the user sees, and never reopens what a person has decided."""
    low = {name for name, score in quality.items() if score.is_low}
    if _policy_has_dealt_with_errors(submission, policy):
        low.discard("groundedness")
    if low and not (submission.decision or submission.current_run.shadow_action):
        open_review(submission, Reason.QUALITY, policy)


def _policy_has_dealt_with_errors(submission: Submission, policy: Policy) -> bool:
    """The user never read them, or the review budget or an admin's threshold decides whether they are reviewed."""
    run = submission.current_run
    return run.action not in (Action.PASS, Action.FLAG) or run.drawn or policy.review_from is not None
