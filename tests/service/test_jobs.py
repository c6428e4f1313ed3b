from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from reviewapp.jobs import running
from reviewapp.jobs.jobs import sweep
from reviewapp.jobs.models import Job, LeaseLost, Queue
from reviewapp.jobs.registry import job
from reviewapp.review.models import Review
from reviewapp.submissions.models import Run

pytestmark = pytest.mark.django_db


@job("tests.flaky", retry_after=(60,))
def flaky(job):
    if job.attempts <= job.payload["failures"]:
        raise RuntimeError
    job.result = {"attempt": job.attempts}


def let_time_pass():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def claimed():
    job = Job.objects.get()
    assert running.claim(job)
    return job


@pytest.mark.parametrize(("failures", "state", "result"), [(0, "done", 1), (1, "done", 2), (2, "failed", None)])
def test_a_job_is_retried_until_its_attempts_run_out(run_jobs, failures, state, result):
    flaky.enqueue(failures=failures)
    run_jobs()
    assert (Job.objects.get().state, (Job.objects.get().result or {}).get("attempt")) == (state, result)


def test_a_retry_waits_and_a_repeated_message_does_nothing():
    queued = flaky.enqueue(failures=1)
    running.run_job(queued.pk)
    running.run_job(queued.pk)
    assert not running.run_next(Queue.LIVE)
    assert Job.objects.get().attempts == 1


def test_a_job_goes_with_its_transaction():
    with transaction.atomic():
        flaky.enqueue(failures=0)
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_only_one_worker_wins_a_claim():
    flaky.enqueue(failures=0)
    first, second = Job.objects.get(), Job.objects.get()
    assert (running.claim(first), running.claim(second)) == (True, False)


def test_the_sweeper_leaves_a_live_lease_alone():
    flaky.enqueue(failures=0)
    job = claimed()
    let_time_pass()
    job.report(1, 4)
    sweep()
    assert (Job.objects.get().state, Job.objects.get().progress) == ("running", 0.25)


def test_a_worker_that_lost_its_lease_cannot_finish():
    flaky.enqueue(failures=0)
    late = claimed()
    let_time_pass()
    sweep()
    claimed()
    with pytest.raises(LeaseLost), late.finishing():
        pass


def test_an_answer_that_kills_every_worker_gets_one_result_and_one_review(api):
    item = api.post("/api/v1/submissions", {"response": "Hello!"}).json()
    for _ in range(3):
        claimed()
        let_time_pass()
        sweep()
    result = api.get(f"/api/v1/submissions/{item['id']}").json()
    assert (result["verdict"], result["state"], result["action"]) == ("unverified", "in_review", "flag")
    assert (Job.objects.get().state, Run.objects.count(), Review.objects.get().reason) == ("failed", 1, "failed")
