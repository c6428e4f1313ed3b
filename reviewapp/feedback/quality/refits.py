"""Refitting a domain's scorer is a bulk job. Only a refit that wins is kept, and an admin then chooses it."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.db import transaction

from anchors.snapshot import knowledge_for
from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.feedback.exports.decisions import settled
from reviewapp.feedback.proposals.gathering import as_reviewed
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.pipeline.checking import loaded_models, tools_for
from reviewapp.policies.models import Refit
from reviewapp.policies.scorers import models_for
from reviewapp.policies.store import settings_for
from verification.inquiry import Inquiry
from verification.learning.refits import fingerprint
from verification.learning.refitting import FEWEST, Sampled, refit, sampled
from verification.policy import Policy

_MOST_DECISIONS = 5000
_BATCH = 25


@transaction.atomic
def start_refit(domain: str, user: User) -> None:
    if not (latest := _latest_job(domain)) or latest.state in (Job.State.DONE, Job.State.FAILED):
        record(user, "scorer.refit_started", domain=domain)
        refit_scorer.enqueue(domain=domain)


@job("refit", queue=Queue.BULK, retry_after=(5,))
def refit_scorer(job: Job) -> None:
    domain, shipped = job.payload["domain"], loaded_models()
    policy = settings_for(domain)
    answers = list(_answers(domain, policy, job))
    outcome = refit(answers, shipped.scorer, models_for(policy, shipped).scorer)
    job.result = {"answers": len(answers), "contest": outcome and asdict(outcome[1])}
    with job.finishing():
        if outcome and outcome[1].wins:
            trees, contest = outcome
            base = fingerprint(shipped.scorer)
            Refit.objects.create(domain=domain, base=base, trees=trees, rival=policy.refit, contest=asdict(contest))


def refit_context(domain: str, policy: Policy) -> dict[str, Any]:
    """A refit is on offer only while the scorer that it beat is the one in use."""
    usable = Refit.objects.filter(domain=domain, base=fingerprint(loaded_models().scorer)).defer("trees")
    return {
        "refitting": _latest_job(domain),
        "in_use": usable.filter(pk=policy.refit).first() if policy.refit else None,
        "offered": usable.filter(rival=policy.refit).order_by("-created_at").first(),
        "fewest": FEWEST,
    }


def _latest_job(domain: str) -> Job | None:
    return Job.objects.filter(kind=refit_scorer.name, payload__domain=domain).order_by("-pk").first()


def _answers(domain: str, policy: Policy, job: Job) -> Iterator[Sampled]:
    """Only those drawn for review: complaints pick answers for being wrong, which would inflate every score."""
    decisions, knowledge = settled(None, domain).filter(run__drawn=True, copied=False), knowledge_for(domain)
    ids = list(decisions.prefetch_related(None).values_list("pk", flat=True)[:_MOST_DECISIONS])
    for start in range(0, len(ids), _BATCH):
        job.report(start, len(ids))
        for decision in decisions.filter(pk__in=ids[start : start + _BATCH]):
            reviewed, tools = as_reviewed(decision), tools_for(decision.review.submission.as_of, policy)
            if answer := sampled(reviewed, Inquiry(reviewed.answer, knowledge, tools)):
                yield answer
