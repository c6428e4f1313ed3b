from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.audit.models import Entry
from reviewapp.policies.store import change_policy
from reviewapp.review.jobs import escalate_overdue, expire_holds
from reviewapp.review.models import Decision, Review
from reviewapp.review.reopening import reopen
from reviewapp.submissions.models import Submission

pytestmark = pytest.mark.usefixtures("no_samples")


@pytest.fixture
def person(make_api, make_user):
    return lambda role="reviewer", **options: make_api(make_user(role, **options))


def decide(client, item, decision, **fields):
    return client.post(f"/api/v1/reviews/{item['id']}/decision", {"decision": decision, **fields})


def read(client, item):
    return client.get(f"/api/v1/submissions/{item['id']}").json()


def fall_due():
    Review.objects.update(due_at=timezone.now() - timedelta(seconds=1))


@pytest.mark.parametrize(
    ("decision", "action", "shown"),
    [("approve", "pass", "You could file a lawsuit"), ("edit", "correct", "Please call"), ("reject", "block", "Sorry")],
)
def test_a_decision_sets_what_the_user_sees_and_leaves_the_verdict(api, held, person, decision, action, shown):
    item = held()
    decided = decide(person(), item, decision, text="Please call us.").json()
    assert (decided["state"], decided["decision"], decided["action"]) == ("done", decision, action)
    assert decided["verified_response"].startswith(shown)
    assert (decided["verdict"], decided["findings"]) == (item["verdict"], item["findings"])
    assert read(api, item) == decided


def test_a_decision_is_audited_without_its_words(held, person):
    decide(person(name="ada"), held(), "edit", text="Please call us.", comment="Too harsh")
    entry = Entry.objects.get(action="review.decided")
    assert entry.actor.startswith("user:ada")
    assert set(entry.details["digests"]) == {"text", "comment", "shown"}
    assert "call" not in entry.body


@pytest.mark.parametrize(
    "body", [{}, {"decision": "maybe"}, {"decision": "edit"}, {"decision": "edit", "text": " "}, []]
)
def test_a_malformed_decision_is_refused(held, person, body):
    assert person().post(f"/api/v1/reviews/{held()['id']}/decision", body).status_code == 400


def test_a_closed_item_cannot_be_decided_again(held, person):
    item, reviewer = held(), person()
    decide(reviewer, item, "approve")
    assert decide(reviewer, item, "reject").status_code == 409


def test_a_leased_item_is_its_holders_until_the_lease_ends(held, person):
    item, first, second = held(), person(), person()
    assert first.post("/api/v1/reviews/next").json()["id"] == item["id"]
    assert second.post("/api/v1/reviews/next").status_code == 204
    assert decide(second, item, "approve").status_code == 409
    Review.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert decide(second, item, "approve").status_code == 200


def test_only_reviewers_of_the_domain_reach_an_item(api, held, person):
    item, stranger = held(), person(domains=["legal"])
    assert decide(api, item, "approve").status_code == 403
    assert decide(person("curator"), item, "approve").status_code == 403
    assert decide(stranger, item, "approve").status_code == 404
    assert stranger.get("/api/v1/reviews").json() == {"results": [], "next": None}
    assert stranger.post("/api/v1/reviews/next").status_code == 204


def test_an_escalated_item_stays_held_and_goes_to_a_senior(held, person):
    item, reviewer = held(), person()
    escalated = decide(reviewer, item, "escalate", comment="Legal should see this").json()
    assert (escalated["state"], escalated["action"]) == ("in_review", "hold")
    assert decide(reviewer, item, "approve").status_code == 409
    assert decide(person("senior"), item, "approve").json()["state"] == "done"


@pytest.mark.parametrize(("second", "state"), [("approve", "done"), ("reject", "in_review")])
def test_two_reviewers_must_agree(held, person, second, state):
    change_policy("ecommerce", {"two_reviewers": ["low", "medium", "high"]}, None)
    item, first = held(), person()
    assert decide(first, item, "approve").json()["decision"] is None
    assert decide(first, item, "approve").status_code == 409
    assert decide(person(), item, second).json()["state"] == state
    assert Review.objects.get().escalated is (state == "in_review")


def test_a_hold_that_runs_out_becomes_the_fallback_and_stays_in_the_queue(api, held, person):
    item = held()
    expire_holds()
    assert read(api, item)["action"] == "hold"
    fall_due()
    expire_holds()
    expired = read(api, item)
    assert (expired["action"], expired["state"], expired["decision"]) == ("block", "in_review", None)
    assert expired["verified_response"].startswith("Sorry")
    assert decide(person(), item, "approve").json()["action"] == "pass"


def test_an_overdue_item_escalates_by_itself(api, verify):
    api.post(f"/api/v1/submissions/{verify('Hello!')['id']}/report")
    escalate_overdue()
    assert not Review.objects.get().escalated
    fall_due()
    escalate_overdue()
    assert Review.objects.get().escalated


def test_a_report_or_a_senior_reopens_the_same_review(api, held, person, make_user):
    item, reviewer = held(), person()
    decide(reviewer, item, "approve")
    reported = api.post(f"/api/v1/submissions/{item['id']}/report", {"comment": "Wrong"}).json()
    assert (reported["state"], reported["action"]) == ("in_review", "pass")
    decide(reviewer, item, "reject")
    reopen(item["id"], make_user("senior"), "Look again")
    assert read(api, item)["action"] == "block"
    assert (Review.objects.get().round, Decision.objects.count()) == (3, 2)


def test_an_answer_reported_before_its_check_is_queued_after_it(api, run_jobs):
    item = api.post("/api/v1/submissions", {"response": "Hello!"}).json()
    assert api.post(f"/api/v1/submissions/{item['id']}/report").json()["state"] == "queued"
    run_jobs()
    assert Review.objects.get().reason == "report"


def test_held_answers_come_first_and_pages_follow_on(api, verify, held, person, django_assert_max_num_queries):
    reported = verify("Hello!")
    api.post(f"/api/v1/submissions/{reported['id']}/report")
    holds, reviewer = [held() for _ in range(5)], person()
    with django_assert_max_num_queries(4):
        first = reviewer.get("/api/v1/reviews?limit=5").json()
    last = reviewer.get(first["next"]).json()
    assert [item["id"] for item in first["results"] + last["results"]] == [item["id"] for item in [*holds, reported]]
    assert last["next"] is None


def test_samples_past_the_budget_are_kept_as_not_reviewed_and_holds_are_always_queued(verify, held):
    change_policy("ecommerce", {"pass_sample": 1, "daily_review_budget": 10, "budget_for_samples": 0.2}, None)
    states = [verify("Hello!", domain="ecommerce")["state"] for _ in range(3)]
    assert states == ["in_review", "in_review", "done"]
    assert Review.objects.filter(state="overflow").count() == 1
    assert Submission.objects.get(pk=held()["id"]).review.state == "open"
