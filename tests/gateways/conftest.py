import re
from functools import partial
from pathlib import Path

import pytest

from anchors.changes import ChangeSet
from anchors.models import Fact, Term
from reviewapp.gateways.models import KeySettings
from reviewapp.submissions.models import Submission
from reviewapp.submissions.results import result_of
from tests.console.fixtures import signed_in  # noqa: F401
from tests.outside.conftest import inbox, server  # noqa: F401

DOCS = Path(__file__).parents[2] / "docs/gateways"


@pytest.fixture(scope="session")
def recipe():
    """`recipe("webhooks", "python")` is the first block in that language on that page of the docs."""
    return lambda page, language: re.search(f"```{language}\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.S)[1]


@pytest.fixture
def facts(no_samples):
    """A wrong port is corrected, in `technical`. A wrong dose is held, in `medical`."""
    port = Fact(domain_id="technical", subject="Quillbase", attribute="default port", value="7420", source="Manual")
    dose = Fact(
        domain_id="medical", subject="Orvanex", attribute="maximum daily dose", value="40", unit="mg", source="Label"
    )
    terms = [Term(domain_id=fact.domain_id, term=fact.subject, type="product") for fact in (port, dose)]
    ChangeSet.diff(save=[*terms, port, dose]).apply(None, "tests")


@pytest.fixture
def verify(verify):
    """With time to finish on any machine."""
    return partial(verify, deadline_ms=30_000)


@pytest.fixture
def bot(make_api, facts):
    """`bot("medical")` is an API client whose key has that one domain, and time to finish on any machine."""

    def make(domain, **settings):
        client = make_api(domains=[domain])
        KeySettings.objects.create(key=client.key, deadline_ms=30_000, **settings)
        return client

    return make


@pytest.fixture
def stored():
    """The result of the one submission."""
    return lambda: result_of(Submission.objects.get())
