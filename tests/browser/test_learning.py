import pytest
from playwright.sync_api import expect

from anchors.models import Fact, Rule
from reviewapp.feedback.models import Proposal
from reviewapp.policies.store import change_policy, settings_for
from tests.feedback.fixtures import admin, reviewed  # noqa: F401

ASKED = "How long is the warranty on the Orbel Mixer?"
WRONG, RIGHT = "The Orbel Mixer has a warranty of 5 years.", "The Orbel Mixer has a warranty of 2 years."
MARKUP = "<u id=planted>x</u>"


@pytest.fixture
def person(admin):  # noqa: F811
    return admin


@pytest.fixture
def review(reviewed):  # noqa: F811
    return reviewed


def test_a_curator_backtests_approves_and_undoes_a_proposal(visit, person, review, verify, run_jobs):
    review(WRONG, RIGHT, query=ASKED)
    page = visit(person, "/proposals")
    page.get_by_role("link", name="2 years, not 5 years").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("[data-group=newly_caught] strong")).to_have_text("1")
    expect(page.locator("#backtest").get_by_role("link", name=WRONG)).to_be_visible()
    assert not Fact.objects.exists()

    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("It applies to the next answer")).to_be_visible()
    assert verify("An Orbel Mixer is covered for five years.")["verdict"] == "contradicted"

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("pending again")).to_be_visible()
    assert verify(WRONG)["verdict"] == "unverified"


def test_the_test_box_follows_the_typing_and_the_gate_is_backtested_then_saved(visit, person, review, run_jobs):
    review("We can waive that.", "reject", metadata={"amount": "900"})
    page = visit(person, "/rules/new/gate")
    page.get_by_label("Name").fill("large")
    page.get_by_label("Domain").select_option("general")
    page.get_by_label("Field").first.fill("metadata.amount")
    page.get_by_label("Operator").first.select_option("gt")
    page.get_by_label("Value").first.fill("500")
    page.get_by_label("Answer", exact=True).fill("We can waive that.")
    expect(page.locator("#tried")).to_contain_text("It does not fire.")
    page.get_by_label("Metadata").fill('{"amount": "620"}')
    expect(page.locator("#tried")).to_contain_text("It fires.")

    page.get_by_role("button", name="Run the backtest").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("[data-group=newly_caught] strong")).to_have_text("1")
    assert not Rule.objects.filter(name="large").exists()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="large")).to_be_visible()


def test_an_admin_backtests_a_policy_before_saving_it(visit, person, review, run_jobs):
    review(RIGHT, "approve")
    page = visit(person, "/policies/general")
    page.get_by_label("Nothing to check against · Low").select_option("hold")
    page.get_by_role("button", name="Run the backtest").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()
    expect(page.locator("[data-group=newly_flagged] strong")).to_have_text("1")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("It applies to the next answer")).to_be_visible()
    assert settings_for("general").table["unverified"]["low"] == "hold"


@pytest.mark.parametrize(("locale", "scheme", "width"), [("en-GB", "light", 1280), ("zh-CN", "dark", 390)])
def test_pages_fit_are_accessible_and_show_markup_as_text(visit, person, review, serious_faults, locale, scheme, width):
    settings = {"pass_sample": 1, "shadow_sample": 1, "enforced_share": dict.fromkeys(("low", "medium", "high"), 0.5)}
    change_policy("general", settings, person, MARKUP)
    for user in range(4):
        review(
            f"{MARKUP} {WRONG}",
            f"{MARKUP} {RIGHT}",
            query=f"{ASKED} {MARKUP}",
            comment=MARKUP,
            metadata={"user_id": user},
        )
    names = ("", "/rollout", "/go-live", "/comparison", "/tuning", "/scorer", "/versions")
    tabs = [f"/policies/general{tab}" for tab in names]
    rules = ["/rules", f"/rules/{Rule.objects.get(name='large-refund').pk}", "/rules/new/mistake"]
    page = visit(person, "/proposals", locale=locale, color_scheme=scheme, viewport={"width": width, "height": 800})
    for path in ["/proposals", f"/proposals/{Proposal.objects.get().pk}", "/exports", "/policies", *tabs, *rules]:
        assert page.goto(path).status == 200, path
        assert page.locator("#planted").count() == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert serious_faults(page) == [], path
