import pytest

from reviewapp.accounts.keys import create_key, find_key
from reviewapp.accounts.models import Key
from reviewapp.accounts.roles import Role
from reviewapp.accounts.users import set_active
from reviewapp.submissions.models import Submission


@pytest.mark.parametrize(
    ("granted", "asked", "allowed"),
    [
        ("reviewer", "reviewer", True),
        ("reviewer", "senior", False),
        ("reviewer", "curator", False),
        ("senior", "reviewer", True),
        ("curator", "reviewer", False),
        ("auditor", "admin", False),
        ("admin", "auditor", True),
    ],
)
def test_a_role_includes_only_those_below_it(make_user, granted, asked, allowed):
    assert make_user(granted).has_role(Role(asked), domain="legal") is allowed


def test_a_key_reaches_only_domains_that_both_it_and_its_user_have(make_user):
    key, _ = create_key("k", make_user("reviewer", domains=["legal", "medical"]), ["medical", "finance"])
    assert key.scope(Role.REVIEWER) == key.submit_scope == {"medical"}


def test_a_disabled_user_and_their_key_reach_nothing(make_user):
    user = make_user("admin")
    _, secret = create_key("k", user)
    set_active(user, active=False)
    assert find_key(secret).submit_scope == frozenset()


def test_a_key_is_stored_only_as_a_hash(db):
    key, secret = create_key("k")
    assert find_key(secret) == key
    assert secret not in str(list(Key.objects.values()))


def test_people_see_their_domains_and_bots_what_they_sent(make_user):
    bot, _ = create_key("bot")
    own = Submission.objects.create(domain="legal", key=bot)
    other = Submission.objects.create(domain="medical")
    assert list(Submission.objects.visible_to(bot)) == [own]
    assert list(Submission.objects.visible_to(bot, Role.REVIEWER)) == []
    assert list(Submission.objects.visible_to(make_user("reviewer", domains=["medical"]))) == [other]
    assert Submission.objects.visible_to(make_user("auditor")).count() == 2
