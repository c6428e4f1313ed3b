from django.contrib.auth import authenticate
from django.utils import timezone

from reviewapp.accounts.logins import ATTEMPTS, ATTEMPTS_FROM_ONE_ADDRESS, WINDOW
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


def test_guesses_spread_over_many_names_lock_the_address_they_come_from(make_user, rf, settings):
    settings.SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    user = make_user("admin")

    def from_address(forwarded):
        return rf.post("/login", headers={"X-Forwarded-For": forwarded})

    for number in range(ATTEMPTS_FROM_ONE_ADDRESS):
        authenticate(from_address(f"192.0.2.{number}, 203.0.113.7"), username=f"name-{number}", password="guess")
    right = {"username": user.username, "password": user.plain_password}
    assert [authenticate(from_address(f"203.0.113.{last}"), **right) for last in (7, 8)] == [None, user]
