from tests.dashboards.fixtures import history, shown  # noqa: F401
from tests.feedback.fixtures import admin, pages, staff  # noqa: F401
