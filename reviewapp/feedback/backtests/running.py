"""A backtest is a bulk job: it reads in short batches, and writes only its progress and its result."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache, partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from anchors.changes import Conflict
from anchors.models import GENERAL
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.feedback.backtests.trials import Trial
from reviewapp.feedback.models import Backtest, Proposal
from reviewapp.feedback.quality.history import days_spanned, was_wrong
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job
from reviewapp.submissions.models import Submission
from verification.answer import Answer
from verification.assessment import Assessment
from verification.learning.tally import Tally
from verification.policy.stored import assessment_from_json

MOST_ANSWERS = 10_000  # Of the reviewed ones, and again of the recent ones.
_RECENT = timedelta(days=30)
_KEPT_FOR = timedelta(days=7)
_BATCH = 250


class Past(NamedTuple):
    id: UUID
    answer: Answer
    assessment: Assessment
    as_of: date
    decision: str


@transaction.atomic
def start_backtest(user: User, domain: str, *, proposal: Proposal | None = None, **change: Any) -> Backtest:
    """Of a proposal, of `policy` settings, or of a `rule` in its JSON form with the `pk` of the row that it edits."""
    backtest = Backtest(domain=domain, user=user, proposal=proposal, change=change)
    backtest.job = run_backtest.enqueue(backtest=str(backtest.pk))
    backtest.save(force_insert=True)
    return backtest


@job("backtest", queue=Queue.BULK, retry_after=(5,), time_limit=1800)
def run_backtest(job: Job) -> None:
    for backtest in Backtest.objects.filter(pk=job.payload["backtest"]):
        try:
            result = _replay(backtest, job)
        except Conflict:
            result = {"outdated": True}
        with job.finishing():
            Backtest.objects.filter(pk=backtest.pk).update(result=result)


@every(seconds=3600)
def forget_backtests() -> None:
    Backtest.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()


def _replay(backtest: Backtest, job: Job) -> dict[str, Any]:
    trial_in = cache(partial(Trial.of, backtest))
    newest = _answers(backtest).order_by("-created_at")
    recent = dict(
        newest.filter(created_at__gte=timezone.now() - _RECENT).values_list("pk", "created_at")[:MOST_ANSWERS]
    )
    ids = list(dict.fromkeys([*newest.exclude(decision="").values_list("pk", flat=True)[:MOST_ANSWERS], *recent]))
    days = days_spanned(min(recent.values(), default=None), whole=len(recent) < MOST_ANSWERS)
    tally = Tally(days, as_enforced=trial_in(backtest.domain).changes_rollout)
    for start in range(0, len(ids), _BATCH):
        job.report(start, len(ids))
        for past in _read(ids[start : start + _BATCH]):
            before, after = trial_in(past.answer.domain).rulings(past.answer, past.assessment, past.as_of)
            tally.add(str(past.id), before, after, wrong=was_wrong(past.decision), recent=past.id in recent)
    return tally.to_json()


def _answers(backtest: Backtest) -> QuerySet[Submission]:
    """Knowledge in `general` serves every domain; its policy does not."""
    checked = Submission.objects.visible_to(backtest.user, Role.CURATOR).filter(run__text__isnull=False)
    everywhere = backtest.domain == GENERAL and "policy" not in backtest.change
    return checked if everywhere else checked.filter(domain=backtest.domain)


def _read(ids: Sequence[UUID]) -> Iterator[Past]:
    """Without context and history, which may be large, and which no replayed step reads."""
    columns = (
        "text__response",
        "text__query",
        "text__metadata",
        "domain",
        "run__text__assessment",
        "as_of",
        "decision",
    )
    rows = Submission.objects.filter(pk__in=ids, run__text__isnull=False).order_by("-created_at")
    for pk, response, query, metadata, domain, stored, as_of, decision in rows.values_list("pk", *columns):
        answer = Answer(response, query, metadata=metadata, domain=domain)
        yield Past(pk, answer, assessment_from_json(stored), as_of, decision)
