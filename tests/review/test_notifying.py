from datetime import timedelta

import pytest
from django.utils import timezone

from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.jobs import email_about_holds
from reviewapp.review.leasing import lease
from reviewapp.review.models import Decision
from tests.loopback import smtp_server


@pytest.fixture
def new_mail(settings, run_jobs):
    """Sweep, and give the messages that arrive."""

    def sweep():
        inbox.clear()
        email_about_holds()
        run_jobs()
        return list(inbox)

    with smtp_server(settings) as inbox:
        yield sweep


@pytest.fixture
def colleague(make_user):
    def make(name, role, **options):
        user = make_user(role, name=name, **options)
        user.email = f"{name}@example.org"
        user.save()
        return user

    return make


def test_a_domains_reviewers_hear_once_of_holds_that_nobody_has_taken(new_mail, held, colleague):
    reviewer = colleague("here", "reviewer")
    colleague("elsewhere", "reviewer", domains=["legal"]), colleague("boss", "admin")
    *waiting, taken = (held()["id"] for _ in range(3))
    lease(taken, reviewer)
    [message] = new_mail()
    body = message.get_content()
    assert message["To"] == "here@example.org"
    assert message["Subject"] == "[Anchorwatch] Held in ecommerce: 2 / ecommerce 有 2 条回答被暂扣"
    assert [item[-8:].upper() in body for item in (*waiting, taken)] == [True, True, False]
    assert "lawsuit" not in body
    assert new_mail() == []


@pytest.mark.parametrize("role", ["senior", "admin"])
def test_an_escalated_hold_is_told_to_seniors_or_else_to_admins(new_mail, held, colleague, role):
    item, reviewer = held()["id"], colleague("first", "reviewer")
    colleague("above", role)
    new_mail()
    decide(item, reviewer, Choice(Decision.Kind.ESCALATE))
    assert [message["To"] for message in new_mail()] == ["above@example.org"]


def test_nobody_is_written_to_outside_staffed_hours(new_mail, held, colleague):
    colleague("here", "reviewer")
    change_policy("ecommerce", {"staffed_hours": {"days": [(timezone.now() + timedelta(3)).weekday()]}}, None)
    held()
    assert new_mail() == []
    change_policy("ecommerce", {"staffed_hours": {"days": list(range(7))}}, None)
    assert len(new_mail()) == 1
