"""Past answers are checked in shadow, since their users saw them long ago. Those complained of go to reviewers."""

import uuid
from dataclasses import replace

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import translation

from reviewapp.accounts.models import User
from reviewapp.audit.chain import record
from reviewapp.feedback.quality.log_files import PastAnswer, read_log
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.pipeline.checking import Checked, check
from reviewapp.pipeline.recording import draft_submission, record_first_run
from reviewapp.review.reopening import report
from verification.policy import Mode, decide


@transaction.atomic
def start_loading(file: UploadedFile[bytes], domain: str, user: User) -> Job:
    stored = default_storage.save(f"logs/{uuid.uuid4().hex}", file)
    record(user, "log.uploaded", domain=domain, details={"bytes": file.size})
    return load_log.enqueue(file=stored, domain=domain, user=user.pk, language=translation.get_language())


def _discard(job: Job) -> None:
    default_storage.delete(job.payload["file"])


@job("past_log", queue=Queue.BULK, give_up=_discard, time_limit=86_400)
def load_log(job: Job) -> None:
    """Its result counts the answers stored, in the transaction of each, so a second attempt goes on from there."""
    with default_storage.open(job.payload["file"]) as file, translation.override(job.payload["language"]):
        answers, problems = read_log(file.read(), job.payload["domain"])
    user = User.objects.get(pk=job.payload["user"])
    job.result = {"problems": problems} if problems else job.result or {"answers": 0, "complaints": 0}
    for past in [] if problems else answers[job.result["answers"] :]:
        _load(past, user, job, len(answers))
    with job.finishing():
        _discard(job)


def _load(past: PastAnswer, user: User, job: Job, total: int) -> None:
    submission = draft_submission(past.order, None)
    submission.created_at = past.at
    checked = _in_shadow(check(past.order, str(submission.pk)))
    assert job.result, "The counts start at zero."
    done = {"answers": job.result["answers"] + 1, "complaints": job.result["complaints"] + bool(past.complaint)}
    with transaction.atomic():
        job.change(result=done, progress=done["answers"] / total)
        record_first_run(submission, checked)
        if past.complaint:
            report(submission.pk, user, past.complaint)
    job.result = done


def _in_shadow(checked: Checked) -> Checked:
    result = checked.result
    return replace(
        checked, result=decide(result.answer, result.assessment, replace(checked.policy, mode=Mode.SHADOW), result.id)
    )
