"""Shared by the tests of pages, with and without a browser."""

from threading import Thread

import pytest
from django.test import Client

from anchors.changes import ChangeSet
from anchors.models import Fact
from tests.console.provider import CLIENT, SECRET, Provider


@pytest.fixture
def add_fact(db):
    def add(subject="Orvanex", attribute="maximum daily dose", value="40", **fields):
        fact = Fact(subject=subject, attribute=attribute, value=value, unit="mg", source="Orvanex label")
        for name, given in ({"domain_id": "medical"} | fields).items():
            setattr(fact, name, given)
        ChangeSet.diff([fact]).apply(None)
        return Fact.objects.get(key=fact.compute_key())

    return add


@pytest.fixture
def wrong(add_fact, verify, no_samples):
    """`wrong()` makes an answer that is held for one proven error, 90 for 40, and gives its result."""
    add_fact()

    def make(response="The maximum daily dose of Orvanex is 90 mg.", query="What dose may I take?", **fields):
        result = verify(response, domain="medical", query=query, deadline_ms=30_000, **fields)
        assert (result["action"], result["findings"][0]["correction"]) == ("hold", "40"), result
        return result

    return make


@pytest.fixture
def signed_in(make_user):
    """`signed_in("reviewer", domains=["legal"])` is a client, with its `.user`."""

    def make(*roles, **options):
        client = Client()
        client.user = make_user(*roles, **options)
        client.force_login(client.user)
        return client

    return make


@pytest.fixture
def provider(settings):
    """Single sign-on is set up with it, and it vouches for pat@example.org."""
    with Provider() as server:
        server.claims = {"sub": "s-1", "email": "Pat@example.org", "email_verified": True}
        settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = server.url, CLIENT, SECRET
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
