"""Checks that were cut short or failed are finished by a job."""

import logging
from dataclasses import replace

import pytest

from reviewapp.intake.orders import Order
from reviewapp.jobs.models import Job
from reviewapp.logs import JsonFormatter
from reviewapp.pipeline import accepting
from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, Review
from reviewapp.submissions.models import Run, Submission
from reviewapp.submissions.results import result_of
from verification.answer import Answer

pytestmark = pytest.mark.usefixtures("no_samples", "port_fact")

RIGHT, WRONG = "The default port of Quillbase is 7420.", "The default port of Quillbase is 7240."


def cut_short(response):
    order = Order(Answer(response, domain="technical"), Submission().as_of)
    result = result_of(accepting.verify(replace(order, deadline_ms=-1)))
    assert result["incomplete"]
    assert result["verdict"] == "unverified"
    return result


def as_it_stands():
    return result_of(Submission.objects.get())


def test_a_worse_result_opens_a_review(run_jobs):
    assert cut_short(WRONG)["action"] == "flag"
    run_jobs()
    result = as_it_stands()
    assert (result["verdict"], result["incomplete"], result["state"]) == ("contradicted", [], "in_review")
    assert (Review.objects.get().reason, Run.objects.count()) == ("worsened", 2)


def test_an_answer_held_only_for_being_incomplete_is_released(run_jobs):
    change_policy("technical", {"base_risk": "high"}, None)
    assert cut_short(RIGHT)["action"] == "hold"
    run_jobs()
    result = as_it_stands()
    assert (result["action"], result["state"], result["verified_response"]) == ("pass", "done", RIGHT)


def test_a_later_result_never_overrides_a_person(run_jobs, make_user):
    change_policy("technical", {"base_risk": "high"}, None)
    decide(cut_short(WRONG)["id"], make_user("reviewer"), Choice(Decision.Kind.EDIT, "Ask your admin."))
    run_jobs()
    result = as_it_stands()
    assert (result["decision"], result["action"], result["verified_response"]) == ("edit", "correct", "Ask your admin.")
    assert (result["verdict"], result["state"]) == ("contradicted", "in_review")


@pytest.mark.parametrize("route", ["verify", "submissions"])
def test_an_answer_that_keeps_failing_goes_to_a_reviewer_and_stays_out_of_the_log(
    api, run_jobs, monkeypatch, caplog, route
):
    def crash(lookups, answer, *_):
        raise ValueError(answer.response)

    monkeypatch.setattr("reviewapp.pipeline.checking.assess_with", crash)
    assert api.post(f"/api/v1/{route}", {"response": WRONG}).status_code < 300
    run_jobs()
    result = as_it_stands()
    assert (result["verdict"], result["incomplete"], result["state"]) == ("unverified", ["engine"], "in_review")
    assert (Review.objects.get().reason, Job.objects.get().attempts) == ("failed", 3)
    log = "".join(JsonFormatter().format(record) for record in caplog.records if record.levelno >= logging.ERROR)
    assert "ValueError" in log
    assert "Quillbase" not in log
