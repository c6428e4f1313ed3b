from tests.feedback.fixtures import admin, approve_all, pages, pending, reviewed, staff  # noqa: F401
