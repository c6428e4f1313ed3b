"""People put an answer before the reviewers: a user by a complaint, a senior by reopening a decision."""

from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from reviewapp.accounts.models import Actor
from reviewapp.accounts.roles import Role
from reviewapp.audit.chain import record
from reviewapp.policies.store import settings_for
from reviewapp.review.leasing import NotYours
from reviewapp.review.models import Note, Reason
from reviewapp.review.opening import open_review
from reviewapp.submissions.models import Submission


@transaction.atomic
def report(submission_id: UUID, actor: Actor, comment: str) -> None:
    """An answer that is still waiting for its check enters the queue once it has been checked."""
    submission = Submission.objects.visible_to(actor).locked(submission_id)
    add_note(submission, actor, Note.Kind.REPORT, comment, action="submission.reported")
    if submission.run_id:
        open_review(submission, Reason.REPORT, settings_for(submission.domain))


@transaction.atomic
def reopen(submission_id: UUID, actor: Actor, comment: str) -> None:
    """What the user sees stays as it is until the next decision."""
    submission = Submission.objects.visible_to(actor, Role.SENIOR).filter(run__isnull=False).locked(submission_id)
    add_note(submission, actor, Note.Kind.COMMENT, comment, action="review.reopened")
    open_review(submission, Reason.REOPENED, settings_for(submission.domain))


def add_note(submission: Submission, actor: Actor, kind: Note.Kind, text: str, *, action: str) -> None:
    if not hasattr(submission, "text"):
        raise NotYours(_("The texts of this answer have been erased, so there is nothing to review."))
    Note.objects.create(owner=submission.text, kind=kind, author=actor.person, text=text)
    details = {"digests": submission.text.digests(comment=text)}
    record(actor, action, submission, domain=submission.domain, details=details)
