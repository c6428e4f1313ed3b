import pytest

from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.reopening import report


@pytest.fixture
def admin(make_user):
    return make_user("admin")


@pytest.fixture
def staff(make_api, admin):
    return make_api(admin)


@pytest.fixture
def pages(client, admin):
    client.force_login(admin)
    return client


@pytest.fixture
def reviewed(verify, admin, no_samples):
    """`reviewed("An answer.", "Its edit.")`, or with "approve" or "reject" for the edit. Gives the first result."""

    def review(response, outcome, *, comment="", stances=None, missed=(), **request):
        result = verify(response, **request)
        report(result["id"], admin, "That looks wrong.")
        kind, text = (outcome, "") if outcome in ("approve", "reject") else ("edit", outcome)
        decide(result["id"], admin, Choice(kind, text, comment, stances=stances or {}, missed=missed))
        return result

    return review


@pytest.fixture
def pending(staff):
    return lambda: staff.get("/api/v1/proposals").json()["results"]


@pytest.fixture
def approve_all(staff, pending):
    def approve():
        proposals = pending()
        for proposal in proposals:
            assert staff.post(f"/api/v1/proposals/{proposal['id']}/approve").status_code == 200
        return proposals

    return approve
