from itertools import count

import pytest
from django.utils import timezone
from rest_framework.test import APIClient

from anchors.models import BUILT_IN_DOMAINS
from reviewapp.accounts.keys import create_key
from reviewapp.accounts.users import create_user
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.running import run_next
from reviewapp.pipeline.checking import loaded_models
from reviewapp.policies.store import change_policy

PASSWORD = "a password for tests"


@pytest.fixture(scope="session")
def models():
    return loaded_models()


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A request that names no deadline has time to finish on any machine."""
    monkeypatch.setattr("reviewapp.intake.orders.DEFAULT_DEADLINE_MS", 30_000)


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


@pytest.fixture
def run_jobs(db):
    """Run every job that is queued, as a worker would, without waiting for retries to fall due."""

    def run():
        while Job.objects.filter(state=Job.State.QUEUED).update(due_at=timezone.now()):
            for queue in Queue:
                while run_next(queue):
                    pass

    return run


@pytest.fixture
def no_samples(db):
    """Queue only what the policy always queues, so that a test can count reviews."""
    for domain in BUILT_IN_DOMAINS:
        change_policy(domain, {"pass_sample": 0, "correct_sample": 0, "flag_sample": 0}, None)


@pytest.fixture
def verify(api):
    """`verify("An answer.", domain="medical", query=…)` posts to /verify as the `api` bot, and gives the result."""

    def post(response, domain="general", metadata=(), **fields):
        body = {"response": response, "metadata": {"domain": domain, **dict(metadata)}, **fields}
        reply = api.post("/api/v1/verify", body)
        assert reply.status_code == 200, reply.content
        return reply.json()

    return post


@pytest.fixture
def held(verify):
    """`held()` makes an answer that a shipped gate holds, and gives its result."""

    def hold(response="You could file a lawsuit about this.", **fields):
        result = verify(response, domain="ecommerce", **fields)
        assert (result["action"], result["state"]) == ("hold", "in_review")
        return result

    return hold
