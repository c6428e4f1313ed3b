from collections.abc import Iterator
from dataclasses import asdict
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from reviewapp.accounts.models import Actor
from reviewapp.audit.chain import record
from reviewapp.policies.store import settings_for
from reviewapp.review.choices import Choice
from reviewapp.review.hooks import announce
from reviewapp.review.leasing import NotYours, lease
from reviewapp.review.models import Decision, DecisionText, Mark, Review
from reviewapp.review.opening import close_review, rank
from reviewapp.submissions.models import Submission
from reviewapp.webhooks.events import announcing
from reviewapp.webhooks.models import Event
from verification.policy import Action
from verification.policy.wording import fallback_text


@transaction.atomic
def decide(review_id: UUID, actor: Actor, choice: Choice) -> Decision:
    """Record one person's decision, taking the lease if it is free. Raise NotYours or ObjectDoesNotExist."""
    submission = Submission.objects.locked(review_id)
    review = lease(review_id, actor)
    review.submission = submission
    if choice.run not in (None, submission.run_id):
        raise NotYours(_("This answer has been checked again since you opened it. Reload the page."))
    decision = _store(review, choice)
    marks = Mark.objects.bulk_create(_marks(decision, choice))
    if decision.final:
        with announcing(Event.REVIEW_DECIDED, submission):
            _settle(review, submission, choice)
    else:
        _pass_on(review, decision)
    _audit(decision, actor, choice, marks)
    announce(decision)
    return decision


def fallback_for(submission: Submission) -> str:
    return fallback_text(submission.current_run.text.assessment["language"], settings_for(submission.domain))


def _store(review: Review, choice: Choice) -> Decision:
    assert review.holder, "The lease is taken first."
    decision = Decision.objects.create(
        review=review,
        round=review.round,
        run=review.submission.current_run,
        actor=review.holder,
        kind=choice.kind,
        final=_settles(review, choice),
        copied=choice.copied,
        **asdict(choice.labels),
    )
    owner = review.submission.text
    DecisionText.objects.create(decision=decision, owner=owner, text=choice.text, comment=choice.comment)
    return decision


def _marks(decision: Decision, choice: Choice) -> Iterator[Mark]:
    for position, stance in choice.stances.items():
        found = {name: decision.run.text.result["findings"][position][name] for name in ("start", "end", "kind")}
        yield Mark(decision=decision, stance=stance, position=position, **found)
    for start, end in choice.missed:
        yield Mark(decision=decision, stance=Mark.Stance.ADDED, start=start, end=end, kind=decision.error_kind)


def _settles(review: Review, choice: Choice) -> bool:
    """Where two are needed, nobody settles an item alone: the second agrees, or is a senior called in."""
    if choice.kind == Decision.Kind.ESCALATE:
        return False
    if not review.needs_two:
        return True
    earlier = review.decisions.filter(round=review.round)
    return (earlier if review.escalated else earlier.filter(kind=choice.kind, words__text=choice.text)).exists()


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


def _pass_on(review: Review, decision: Decision) -> None:
    alone = not review.decisions.filter(round=review.round).exclude(pk=decision.pk).exists()
    review.first_reviewer = decision.actor if alone and review.needs_two else None
    review.escalated = decision.kind == Decision.Kind.ESCALATE or not alone
    review.leased_to = review.leased_until = review.assigned_to = None
    review.told = False
    if not review.escalated:  # The second reviewer's time starts now.
        rank(review, review.submission, settings_for(review.domain))
    review.save()


def _audit(decision: Decision, actor: Actor, choice: Choice, marks: list[Mark]) -> None:
    submission = decision.review.submission
    details = {
        "decision": choice.kind,
        "final": decision.final,
        "escalated": decision.review.escalated,
        "reason": decision.review.reason,
        "run": decision.run_id,
        "action": submission.action,
        "copied": decision.copied,
        "labels": {name: value for name, value in asdict(choice.labels).items() if value},
        "marks": [[mark.stance, mark.kind, mark.start, mark.end] for mark in marks],
        "digests": submission.text.digests(text=choice.text, comment=choice.comment, shown=submission.text.shown),
    }
    record(actor, "review.decided", submission, domain=submission.domain, details=details)
