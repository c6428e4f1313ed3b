"""From decisions to proposals. Equal ones merge, and count their votes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from django.db import transaction

from anchors.models import Rule
from anchors.snapshot import knowledge_for
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.feedback.models import Proposal, Vote
from reviewapp.feedback.proposals.rows import replaced_rows, stored_row
from reviewapp.feedback.rule_records import rule_records
from reviewapp.pipeline.checking import tools_for
from reviewapp.policies.store import settings_for
from reviewapp.review.models import Decision, Mark
from reviewapp.submissions.models import Submission
from reviewapp.submissions.results import is_personal
from verification.inquiry import Inquiry
from verification.knowledge.plain import to_plain
from verification.knowledge.rules import RuleKind, Status
from verification.learning.dismissals import new_term
from verification.learning.lessons import Lesson, LessonKind, Reviewed, key_of
from verification.learning.proposing import lessons_from
from verification.policy.stored import assessment_from_json
from verification.text.spans import Span

_OVERRULED_TIMES, _OVERRULED_SHARE = 5, 0.5
_DEMOTABLE = (RuleKind.CONTRADICTION, RuleKind.FORBIDDEN, RuleKind.MISTAKE)  # To approve a gated answer is no rebuke.


def learn_from(decision: Decision) -> None:
    submission = decision.review.submission
    if decision.round > 1:
        withdraw([submission.pk])
    if is_personal(decision.run):
        return
    reviewed = as_reviewed(decision)
    if not (reviewed.edited or reviewed.rejected or reviewed.dismissed or reviewed.marked_wrong):
        return
    tools = tools_for(submission.as_of, settings_for(submission.domain))
    inquiry = Inquiry(reviewed.answer, knowledge_for(submission.domain), tools)
    for lesson in (*lessons_from(reviewed, inquiry), *_demotions(reviewed)):
        _vote(lesson, submission, decision)


@transaction.atomic
def propose_term(submission: Submission, words: str, user: User) -> Proposal:
    """For a reviewer who selects a name in an answer, and may not edit terms."""
    proposal = _vote(new_term(" ".join(words.split()), submission.domain), submission, None)
    record(user, "proposal.suggested", proposal, domain=proposal.domain)
    return proposal


def as_reviewed(decision: Decision) -> Reviewed:
    """To approve an answer dismisses every error found in it, but those that the reviewer accepted."""
    assessment, marks = assessment_from_json(decision.run.text.assessment), list(decision.marks.all())
    stances = {mark.position: mark.stance for mark in marks}
    unmarked = Mark.Stance.DISMISSED if decision.kind == Decision.Kind.APPROVE else None
    errors = (place for place, finding in enumerate(assessment.findings) if finding.verdict.is_error)
    return Reviewed(
        answer=decision.review.submission.text.as_answer(),
        assessment=assessment,
        edited=decision.words.text,
        rejected=decision.kind == Decision.Kind.REJECT,
        comment=decision.words.comment,
        dismissed=[place for place in errors if stances.get(place, unmarked) == Mark.Stance.DISMISSED],
        marked_wrong=[Span(mark.start, mark.end) for mark in marks if mark.stance != Mark.Stance.DISMISSED],
    )


def withdraw(submissions: Sequence[UUID]) -> None:
    """Take back these answers' votes and words. What others voted for too is proposed again, in their words.

    What a curator has approved is the organisation's knowledge, and stays.
    """
    Vote.objects.filter(submission__in=submissions).delete()
    worded = Proposal.objects.filter(origin__in=submissions).exclude(state=Proposal.State.APPROVED)
    others = list(Decision.objects.filter(pk__in=Vote.objects.filter(proposal__in=worded).values("decision")))
    worded.delete()
    for decision in others:
        learn_from(decision)


def _demotions(reviewed: Reviewed) -> Iterator[Lesson]:
    findings = (reviewed.assessment.findings[place] for place in reviewed.dismissed)
    references = {e.reference for f in findings for e in f.evidence if e.reference and e.reference.startswith("rule:")}
    if not references:
        return
    for reference, history in rule_records(references).items():
        row = stored_row(Rule, reference)
        often = history.overruled >= _OVERRULED_TIMES and (history.overrule_rate or 0) >= _OVERRULED_SHARE
        if often and row and row.status == Status.LIVE and row.kind in _DEMOTABLE:
            key = key_of("demotion", reference, str(row.revision_id))
            yield Lesson(kind=LessonKind.DEMOTION, key=key, rule=replace(row.record(), status=Status.SHADOW))


def _vote(lesson: Lesson, submission: Submission, decision: Decision | None) -> Proposal:
    defaults = {"domain": _domain_of(lesson) or submission.domain, "kind": lesson.kind, "origin": submission}
    proposal, _ = Proposal.objects.get_or_create(key=lesson.key, defaults=defaults | {"content": to_plain(lesson)})
    if proposal.state == Proposal.State.APPROVED and (reworded := lesson.as_new_wording(proposal.lesson)):
        return _vote(reworded, submission, decision)
    Vote.objects.get_or_create(proposal=proposal, submission=submission, defaults={"decision": decision})
    if proposal.state == Proposal.State.REJECTED:
        since = proposal.votes.filter(created_at__gt=proposal.decided_at).count()
        if 2 * since >= proposal.votes.count():  # Its votes have doubled since, so it deserves another look.
            Proposal.objects.filter(pk=proposal.pk, state=proposal.state).update(state=Proposal.State.PENDING)
    return proposal


def _domain_of(lesson: Lesson) -> str | None:
    """A change to a stored row is for that row's curators, who may be those of `general`."""
    return next((row.domain_id for row in replaced_rows(lesson) if row), None)
