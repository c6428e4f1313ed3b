import pytest
import requests
from django.contrib.auth import get_user
from joserfc.jwk import ECKey

from reviewapp.accounts.models import User
from reviewapp.accounts.users import create_user, set_active


@pytest.fixture
def pat(db):
    user, user.one_time = create_user("pat", ["reviewer"])
    User.objects.filter(pk=user.pk).update(email="pat@example.org")
    return user


@pytest.fixture
def sign_on(client, provider):
    def go(onward="/answers", alter=lambda url: url):
        client.logout()
        there = client.get("/login/sso", {"next": onward}).url
        go.response = client.get(alter(requests.get(there, allow_redirects=False).headers["Location"]))
        return get_user(client)

    return go


def test_a_verified_address_links_the_account_and_ends_its_one_time_password(sign_on, pat, provider):
    assert sign_on() == pat
    assert sign_on.response.url == "/answers"
    assert not User.objects.get().check_password(pat.one_time)
    provider.claims["email"] = "renamed@example.org"
    assert sign_on() == pat


def test_the_address_may_come_from_the_userinfo_endpoint(sign_on, pat, provider):
    provider.claims, provider.userinfo = {"sub": "s-1"}, provider.claims
    assert sign_on() == pat


@pytest.mark.parametrize(
    "claims",
    [
        {"email_verified": False},
        {"email": "stranger@example.org"},
        {"aud": "another-client"},
        {"iss": "http://127.0.0.1/another"},
        {"nonce": "another"},
        {"exp": 1_000_000_000},
    ],
)
def test_a_token_that_does_not_prove_who_it_is_signs_nobody_in(sign_on, pat, provider, claims):
    provider.claims |= claims
    assert sign_on().is_anonymous
    assert sign_on.response.url == "/login"


def test_a_wrong_signature_or_state_signs_nobody_in(sign_on, pat, provider):
    assert sign_on(alter=lambda url: url.replace("state=", "state=x")).is_anonymous
    provider.signing_key = ECKey.generate_key("P-256", {"kid": "one"})
    assert sign_on().is_anonymous


def test_an_address_that_was_given_to_somebody_new_does_not_take_over_the_account(sign_on, pat, provider):
    sign_on()
    provider.claims["sub"] = "s-2"
    assert sign_on().is_anonymous


def test_a_disabled_user_stays_out(sign_on, pat):
    sign_on()
    set_active(pat, active=False)
    assert sign_on().is_anonymous


def test_an_admin_can_link_an_account_by_hand(sign_on, pat, provider, signed_in):
    provider.claims = {"sub": "s-9"}
    assert sign_on().is_anonymous
    signed_in("admin").post(f"/users/{pat.pk}", {"roles": ["reviewer"], "subject": "s-9"})
    assert sign_on() == pat


def test_sign_on_leads_only_to_this_site(sign_on, pat):
    sign_on(onward="//elsewhere.invalid/")
    assert sign_on.response.url == "/"


def test_it_is_off_until_it_is_set_up(client, db):
    assert client.get("/login/sso").status_code == 404
    assert "single sign-on" not in client.get("/login").text
