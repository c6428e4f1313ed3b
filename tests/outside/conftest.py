import shutil

import pytest

from tests.console.fixtures import add_fact, signed_in  # noqa: F401
from tests.loopback import http_server, smtp_server


@pytest.fixture
def server():
    with http_server() as running:
        yield running


@pytest.fixture
def inbox(settings):
    with smtp_server(settings) as messages:
        yield messages


@pytest.fixture(autouse=True)
def no_limits_left_over(settings):
    shutil.rmtree(settings.DATA_DIR / "outbound", ignore_errors=True)
