from datetime import datetime, time, timedelta

import pytest
from django.utils import timezone

from reviewapp.policies.store import change_policy, settings_for
from reviewapp.review.assigning import assign
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.leasing import NotYours, lease, lease_next
from reviewapp.review.models import Decision, Reason, Review
from reviewapp.review.opening import open_review
from reviewapp.review.repeats import decide_repeats
from reviewapp.submissions.models import Submission

pytestmark = pytest.mark.usefixtures("no_samples")
APPROVE, ESCALATE = Choice(Decision.Kind.APPROVE), Choice(Decision.Kind.ESCALATE)


@pytest.mark.parametrize("how", ["by themselves", "for being overdue"])
def test_a_senior_cannot_settle_alone_an_item_that_needs_two_and_was_escalated(held, make_user, how):
    change_policy("ecommerce", {"two_reviewers": ["low", "medium", "high"]}, None)
    item, senior = held()["id"], make_user("senior")
    if how == "by themselves":
        decide(item, senior, ESCALATE)
    else:
        Review.objects.update(escalated=True)
        assert not decide(item, senior, APPROVE).final
    with pytest.raises(NotYours):
        decide(item, senior, APPROVE)
    assert decide(item, make_user("senior" if how == "by themselves" else "reviewer"), APPROVE).final


def test_with_no_senior_an_admin_gets_what_was_escalated(held, make_user):
    decide(held()["id"], make_user("reviewer"), ESCALATE)
    assert lease_next(make_user("reviewer")) is None
    assert lease_next(make_user("admin")).escalated


def test_an_assigned_item_is_its_assignees_until_a_senior_takes_it_back(held, make_user):
    item, first, second = held()["id"], make_user("reviewer"), make_user("reviewer")
    with pytest.raises(NotYours):
        assign(item, first, make_user("reviewer", domains=["legal"]))
    assign(item, first, second)
    assert lease_next(first) is None
    with pytest.raises(NotYours):
        assign(item, first, first)
    assert lease_next(second)
    assign(item, make_user("senior"), None)
    assert lease_next(first)


def test_own_wording_reaches_only_identical_repeats_that_nobody_else_has(held, make_user):
    reviewer = make_user("reviewer")
    read, same, taken, unlike = (held(query=query)["id"] for query in ("Help?", "Help?", "Help?", "I am Kim. Help?"))
    Review.objects.update(mistake="shared")
    lease(taken, make_user("reviewer"))
    choice = Choice(Decision.Kind.EDIT, "Please call us, Sam.")
    assert decide_repeats(Submission.objects.get(pk=read), [same, taken, unlike], reviewer, choice) == 1
    assert [(str(decision.review_id), decision.copied) for decision in Decision.objects.all()] == [(same, True)]


def test_the_days_budget_goes_to_the_highest_risk_and_score(verify):
    policy = change_policy("general", {"daily_review_budget": 2, "budget_for_samples": 0}, None)
    for risk, score in ("low", 0.6), ("low", 0.9), ("high", 0.5), ("low", 0.7):
        submission = Submission.objects.get(pk=verify("Hello!")["id"])
        submission.risk, submission.score = risk, score
        submission.save()
        open_review(submission, Reason.ERROR, policy)
    kept = Review.objects.open().most_urgent_first().values_list("risk", "submission__score")
    assert list(kept) == [("high", 0.5), ("low", 0.9)]
    assert set(Submission.objects.filter(review__state="overflow").values_list("state", flat=True)) == {"done"}


def test_the_time_to_review_starts_with_the_next_staffed_hour(verify):
    day = timezone.now().date() + timedelta(days=3)
    hours = {"days": [day.weekday()], "opens": "09:00:00", "closes": "17:00:00"}
    change_policy("general", {"staffed_hours": hours, "overdue_minutes": 60}, None)
    review = open_review(Submission.objects.get(pk=verify("Hello!")["id"]), Reason.REPORT, settings_for("general"))
    assert review.due_at == datetime.combine(day, time(10), review.due_at.tzinfo)
