from itertools import count

import pytest
from rest_framework.test import APIClient

from reviewapp.accounts.keys import create_key
from reviewapp.accounts.users import create_user
from verification.models.bundle import Models
from verification.models.store import default_folder

PASSWORD = "a password for tests"


@pytest.fixture(scope="session")
def models():
    return Models(default_folder())


@pytest.fixture
def make_user(db):
    """`make_user("reviewer", "curator", domains=["medical"])`. Its password is `user.plain_password`."""
    numbers = count(1)

    def make(*roles, domains=(), name=None):
        user, _ = create_user(name or f"{'-'.join(roles) or 'nobody'}-{next(numbers)}", roles, domains)
        user.set_password(PASSWORD)
        user.must_change_password = False
        user.save()
        user.plain_password = PASSWORD
        return user

    return make


@pytest.fixture
def make_api(db):
    """A client with a key of its own, `client.key`: `make_api()` for a bot, `make_api(user)` for a person."""

    def make(user=None, domains=()):
        client = APIClient()
        client.key, client.secret = create_key("tests", user, domains)
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {client.secret}")
        client.default_format = "json"
        return client

    return make


@pytest.fixture
def api(make_api):
    return make_api()
