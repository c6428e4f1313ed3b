import pytest

from benchmarks.logic import examine, shipped_knowledge
from verification.answer import Answer


@pytest.fixture
def findings():
    """`findings("An answer.", "A query?")`: what the reasoning checks alone find, with the shipped rules."""

    def find(response, query="", domain="general"):
        return examine(Answer(response, query, domain=domain), shipped_knowledge(domain))[0]

    return find
