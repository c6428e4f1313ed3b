"""A curator's word on a proposal. Each raises Conflict, with a message, if the proposal has moved on meanwhile."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from anchors.changes import ChangeSet, Conflict
from anchors.models import Revision
from reviewapp.accounts.models import Actor
from reviewapp.audit.chain import record
from reviewapp.feedback.models import Proposal
from reviewapp.feedback.proposals.rows import changes_for
from verification.knowledge.plain import to_plain
from verification.learning.lessons import Lesson

State = Proposal.State


@transaction.atomic
def approve(proposal: Proposal, actor: Actor) -> None:
    _move(proposal, State.PENDING, state=State.APPROVED, decided_by=actor.person, decided_at=timezone.now())
    revision = changes_for(proposal.lesson, proposal.domain).apply(actor.person, f"Proposal {proposal.pk}")
    _move(proposal, State.APPROVED, revision=revision)
    _audit(proposal, actor, "proposal.approved", revision)


@transaction.atomic
def reject(proposal: Proposal, actor: Actor) -> None:
    _move(proposal, State.PENDING, state=State.REJECTED, decided_by=actor.person, decided_at=timezone.now())
    _audit(proposal, actor, "proposal.rejected")


@transaction.atomic
def undo(proposal: Proposal, actor: Actor) -> None:
    """Take back an approval or a rejection: the knowledge is as it was, and the proposal is pending again."""
    if proposal.state == State.PENDING:
        raise Conflict(_("This proposal is pending, so there is nothing to undo."))
    applied = proposal.revision
    _move(proposal, proposal.state, state=State.PENDING, decided_by=None, decided_at=None, revision=None)
    revision = ChangeSet.revert(applied).apply(actor.person, f"Proposal {proposal.pk} undone") if applied else None
    _audit(proposal, actor, "proposal.undone", revision)


@transaction.atomic
def amend(proposal: Proposal, lesson: Lesson, actor: Actor) -> None:
    _move(proposal, State.PENDING, content=to_plain(lesson))
    proposal.lesson = lesson
    proposal.backtests.all().delete()
    _audit(proposal, actor, "proposal.edited")


def _move(proposal: Proposal, expected: str, **changes: Any) -> None:
    as_read = Proposal.objects.filter(pk=proposal.pk, state=expected, content=proposal.content)
    if not as_read.update(**changes):
        raise Conflict(_("This proposal has been decided or changed already."))
    for name, value in changes.items():
        setattr(proposal, name, value)


def _audit(proposal: Proposal, actor: Actor, action: str, revision: Revision | None = None) -> None:
    details = {"kind": proposal.kind, "revision": revision and revision.pk, "counts": revision and revision.counts}
    record(actor, action, proposal, domain=proposal.domain, details=details)
