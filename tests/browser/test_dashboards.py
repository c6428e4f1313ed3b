from datetime import timedelta

import pytest
from playwright.sync_api import expect

from anchors.changes import ChangeSet
from anchors.models import Term
from reviewapp.dashboards.alerts import review_alerts
from reviewapp.dashboards.counting import count_up
from reviewapp.dashboards.unknown_names import survey
from tests.dashboards.fixtures import History

VALUE = ("facts", "wrong_value")
MARKUP = "<u id=planted>x</u>"


@pytest.fixture
def boss(transactional_db, make_user):
    user = make_user("admin")
    history = History(user)
    history.add(30, domain="legal", quality=4.5, text="We stock the Orbel Mixer.")
    history.add(8, domain="legal", found=[VALUE], review="open", incomplete=[f"lookup:{MARKUP}"])
    history.add(2, domain="medical", found=[VALUE], decision="reject", ago=timedelta(days=20), text=f"Old {MARKUP}")
    ChangeSet.diff([Term(domain_id="legal", term=MARKUP, valid_until=user.created_at.date() + timedelta(3))]).apply(
        None
    )
    count_up()
    review_alerts()
    survey()
    return user


def test_a_cell_of_the_heat_map_leads_to_its_answers(visit, boss):
    page = visit(boss, "/dashboards")
    expect(page.locator("[data-indicator=hallucination_rate] .figure")).to_have_text("21.1%")
    page.get_by_label("Period").select_option("30")
    page.get_by_role("row", name="medical").locator("[class^=shade] a").click()
    expect(page.get_by_role("heading", name="Wrong value")).to_be_visible()
    expect(page.get_by_role("link", name=f"Old {MARKUP}")).to_have_count(2)


def test_dashboards_fit_a_phone_are_accessible_and_show_markup_as_text(visit, boss, serious_faults):
    page = visit(boss, "/dashboards", locale="zh-CN", color_scheme="dark", viewport={"width": 390, "height": 800})
    for tab in "", "/checks", "/knowledge", "/reviewers":
        assert page.goto(f"/dashboards{tab}?days=30").status == 200
        assert page.locator("#planted").count() == 0, tab
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, tab
        assert serious_faults(page) == [], tab
