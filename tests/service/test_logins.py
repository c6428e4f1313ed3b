from django.contrib.auth import authenticate
from django.utils import timezone

from reviewapp.accounts.logins import ATTEMPTS, WINDOW
from reviewapp.accounts.models import LoginFailure


def test_too_many_wrong_passwords_lock_one_name_for_a_while(make_user):
    user, other = make_user("admin"), make_user("admin")
    for _ in range(ATTEMPTS):
        assert authenticate(username=user.username, password="wrong") is None
    assert authenticate(username=user.username, password=user.plain_password) is None
    assert authenticate(username=other.username, password=other.plain_password) == other
    LoginFailure.objects.update(at=timezone.now() - WINDOW)
    assert authenticate(username=user.username, password=user.plain_password) == user


def test_right_passwords_never_lock_a_name(make_user):
    user = make_user("admin")
    assert all(authenticate(username=user.username, password=user.plain_password) for _ in range(ATTEMPTS + 1))
