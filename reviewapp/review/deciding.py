from dataclasses import dataclass
from uuid import UUID

from django.db import transaction

from reviewapp.accounts.models import Actor
from reviewapp.audit.chain import record
from reviewapp.policies.store import settings_for
from reviewapp.review.hooks import announce
from reviewapp.review.leasing import lease
from reviewapp.review.models import Decision, DecisionText, Review
from reviewapp.review.opening import close_review
from reviewapp.submissions.models import Submission
from verification.policy import Action
from verification.policy.wording import fallback_text


@dataclass(frozen=True, slots=True)
class Choice:
    kind: Decision.Kind
    text: str = ""  # For an edit.
    comment: str = ""

    def __post_init__(self) -> None:
        if (self.kind == Decision.Kind.EDIT) != bool(self.text.strip()):
            raise ValueError("An edit needs a text, and no other decision takes one")


@transaction.atomic
def decide(review_id: UUID, actor: Actor, choice: Choice) -> Decision:
    """Record one person's decision, taking the lease if it is free. Raise NotYours or ObjectDoesNotExist."""
    submission = Submission.objects.locked(review_id)
    review = lease(review_id, actor)
    review.submission = submission
    final = _settles(review, choice)
    decision = Decision.objects.create(
        review=review,
        round=review.round,
        run=submission.current_run,
        actor=review.holder,
        kind=choice.kind,
        final=final,
    )
    DecisionText.objects.create(decision=decision, owner=submission.text, text=choice.text, comment=choice.comment)
    if final:
        _settle(review, submission, choice)
    else:
        _pass_on(review, choice)
    _audit(decision, actor, choice)
    announce(decision)
    return decision


def fallback_for(submission: Submission) -> str:
    return fallback_text(submission.current_run.text.assessment["language"], settings_for(submission.domain))


def _settles(review: Review, choice: Choice) -> bool:
    """Where two reviewers are needed, the second must agree with the first; a senior's word is enough once escalated."""
    if choice.kind == Decision.Kind.ESCALATE:
        return False
    if review.escalated or not review.needs_two:
        return True
    return review.decisions.filter(round=review.round, kind=choice.kind, words__text=choice.text).exists()


def _settle(review: Review, submission: Submission, choice: Choice) -> None:
    if choice.kind == Decision.Kind.APPROVE:
        submission.show(Action.PASS, submission.text.response)
    elif choice.kind == Decision.Kind.EDIT:
        submission.show(Action.CORRECT, choice.text)
    else:
        submission.show(Action.BLOCK, fallback_for(submission))
    submission.decision = choice.kind
    submission.save(update_fields=["decision"])
    close_review(review, submission)


def _pass_on(review: Review, choice: Choice) -> None:
    if choice.kind == Decision.Kind.ESCALATE or review.first_reviewer_id:
        review.escalated = True
    else:
        review.first_reviewer = review.leased_to
    review.leased_to = review.leased_until = review.assigned_to = None
    review.save()


def _audit(decision: Decision, actor: Actor, choice: Choice) -> None:
    submission = decision.review.submission
    details = {
        "decision": choice.kind,
        "final": decision.final,
        "escalated": decision.review.escalated,
        "reason": decision.review.reason,
        "run": decision.run_id,
        "action": submission.action,
        "digests": submission.text.digests(text=choice.text, comment=choice.comment, shown=submission.text.shown),
    }
    record(actor, "review.decided", submission, domain=submission.domain, details=details)
