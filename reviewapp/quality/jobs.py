"""The judge scores after the check, a batch at a time, so a slow one delays no answer and fills no queue."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewapp.audit.chain import record
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job
from reviewapp.policies.store import settings_for
from reviewapp.quality.judging import judge_all
from reviewapp.quality.models import Scores
from reviewapp.quality.reviewing import queue_if_low
from reviewapp.quality.rubrics import read_panel
from reviewapp.submissions.models import Submission
from verification.quality.scores import Quality, quality_from_json, quality_to_json

_BATCH = 16
_RETRY_MINUTES = (1, 10)


def _due() -> QuerySet[Scores]:
    return Scores.objects.filter(judge_at__lte=timezone.now())


@every(seconds=3)
def call_the_judge() -> None:
    if _due().exists():
        score_answers.enqueue_alone()


@job("score", queue=Queue.BULK, retry_after=(), time_limit=900)
def score_answers(job: Job) -> None:
    """The newest first, so that scores stay timely when the judge cannot keep up."""
    rows = list(_due().select_related("submission__text").order_by("-judge_at")[:_BATCH])
    panels = {domain: read_panel(domain) for domain in {row.submission.domain for row in rows}}
    for row in rows:
        _count_attempt(row, asked=hasattr(row.submission, "text") and bool(panels[row.submission.domain].judge))
    read = [row.submission for row in rows if hasattr(row.submission, "text")]
    judged = judge_all([(panels[submission.domain], submission.text.as_answer()) for submission in read])
    for submission, quality in zip(read, judged, strict=True):
        if quality:
            _store(submission, quality)
    with job.finishing():
        if _due().exists():
            score_answers.enqueue()


def _count_attempt(row: Scores, *, asked: bool) -> None:
    """Beforehand, so that an answer which breaks the job is not tried for ever."""
    waits = _RETRY_MINUTES[row.attempts :] if asked else ()
    again = timezone.now() + timedelta(minutes=waits[0]) if waits else None
    Scores.objects.filter(pk=row.pk, judge_at=row.judge_at).update(judge_at=again, attempts=row.attempts + 1)


@transaction.atomic
def _store(read: Submission, judged: Quality) -> None:
    submission = Submission.objects.locked(read.pk)
    if submission.run_id != read.run_id or not hasattr(submission, "text"):
        return
    words = submission.current_run.text
    quality = quality_from_json(words.result["quality"]) | dict(judged)
    words.result["quality"] = quality_to_json(quality)
    words.save(update_fields=["result"])
    Scores.of(submission, quality).save()
    scores = {name: score.value for name, score in judged.items()}
    record(None, "submission.scored", submission, domain=submission.domain, details={"scores": scores})
    queue_if_low(submission, judged, settings_for(submission.domain))
