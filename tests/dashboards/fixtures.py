"""Histories whose truth is known: rows as the pipeline writes them, with no engine's opinion in them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.dashboards.counting import count_up
from reviewapp.quality.models import Scores
from reviewapp.review.models import Decision, Mark, Review
from reviewapp.submissions.models import FindingRow, Run, RunText, Submission, SubmissionText


class History:
    def __init__(self, reviewer):
        self.reviewer = reviewer

    def add(self, count=1, *, domain="general", ago=timedelta(), text="An answer.", key=None, **outcome):
        at = timezone.now() - ago
        answers = [Submission(domain=domain, created_at=at, state="done", key=key) for _ in range(count)]
        Submission.objects.bulk_create(answers)
        SubmissionText.objects.bulk_create(SubmissionText(submission=answer, response=text) for answer in answers)
        self.check(answers, **outcome)
        return answers

    def check(self, answers, *, found=(), verdict="", review="", decision="", quality=None, check_ms=(), **run):
        """`found` holds pairs of check and kind."""
        verdict, score = verdict or ("contradicted" if found else "supported"), 0.9 if found else 0.01
        run = {"action": "flag" if found else "pass", "verdict": verdict, "score": score, "risk": "low", **run}
        runs = Run.objects.bulk_create(Run(submission=answer, **run) for answer in answers)
        result = {"findings": [], "audit_log": [{"step": "fact_check", "check_ms": dict(check_ms)}]}
        RunText.objects.bulk_create(
            RunText(run=r, owner_id=r.submission_id, result=result, assessment={}) for r in runs
        )
        proven = {"verdict": "contradicted", "proven": True, "probability": 1, "start": 0, "end": 1}
        FindingRow.objects.bulk_create(
            FindingRow(run=run, position=position, check_id=check, kind=kind, **proven)
            for run in runs
            for position, (check, kind) in enumerate(found)
        )
        for answer, own in zip(answers, runs, strict=True):
            answer.run, answer.verdict, answer.score, answer.action = own, verdict, score, own.action
        Submission.objects.bulk_update(answers, ["run", "verdict", "score", "action"])
        Scores.objects.bulk_create(Scores(submission=answer, overall=quality) for answer in answers if quality)
        for answer in answers if review or decision else ():
            self.queue(answer, review or "closed")
            if decision:
                self.decide(answer, decision)

    def queue(self, answer, state="open", **fields):
        times = {"opened_at": answer.created_at, "due_at": answer.created_at + timedelta(days=1)}
        fields = {**times, "urgency": 1, **fields}
        return Review.objects.create(submission=answer, domain=answer.domain, state=state, **fields)

    def decide(self, answer, kind, *, by=None, stances=(), final=True, **fields):
        decision = Decision.objects.create(
            review_id=answer.pk, round=1, run=answer.run, actor=by or self.reviewer, kind=kind, final=final, **fields
        )
        for position, stance in dict(stances).items():
            Mark.objects.create(decision=decision, position=position, stance=stance, start=0, end=1)
        if final:
            Submission.objects.filter(pk=answer.pk).update(decision=kind)
            Review.objects.filter(pk=answer.pk).update(state="closed")


@pytest.fixture
def history(admin):
    return History(admin)


@pytest.fixture
def shown(pages):
    """`shown("/checks", days=30)` counts, and gives the context of that dashboard."""

    def show(tab="", **query):
        count_up()
        reply = pages.get(f"/dashboards{tab}", query)
        assert reply.status_code == 200
        return reply.context

    return show
