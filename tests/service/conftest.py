import pytest

from anchors.changes import ChangeSet
from anchors.models import Fact, Term


@pytest.fixture
def port_fact(db):
    """Quillbase's default port is 7420, in the domain `technical`."""
    fact = Fact(domain_id="technical", subject="Quillbase", attribute="default port", value="7420", source="Manual")
    ChangeSet.diff(save=[Term(domain_id="technical", term="Quillbase", type="product"), fact]).apply(None, "tests")
