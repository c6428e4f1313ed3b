import pytest

from reviewapp.curation.importing.service import import_paths
from tests.console.fixtures import signed_in  # noqa: F401


@pytest.fixture
def shelve(db, tmp_path):
    """`shelve({"law.md": text})` imports these files, and gives the plan."""

    def run(files, domain="legal", **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return import_paths([tmp_path / name for name in files], domain, None, **options)

    return run


@pytest.fixture
def cite(verify):
    """`cite("An answer.")` gives its result in the legal domain, on a day in 2026 unless another is named."""

    def check(response, **fields):
        result = verify(response, **{"domain": "legal", "as_of": "2026-06-01", "deadline_ms": 30_000} | fields)
        assert result["incomplete"] == []
        return result

    return check
