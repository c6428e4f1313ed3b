"""The pages of lookups, the judge, rubrics, feeds and freshness, filled with what outside systems may send."""

from datetime import date

import pytest
from playwright.sync_api import expect

from reviewapp.freshness.jobs import check_freshness
from reviewapp.outbound.secrets import Secret, new_signing_secret
from reviewapp.sync.events import receive
from reviewapp.sync.jobs import trace_changes
from reviewapp.sync.models import Feed
from tests.loopback import Says, http_server
from tests.outside.feeds import price, signed

MARKUP = "<u id=planted>x</u>"


@pytest.fixture
def pages(transactional_db, verify, add_fact, run_jobs):
    """Each page that the side bar does not reach or shows empty, and whether the markup must show on it as text."""
    secret = new_signing_secret()
    feed = Feed.objects.create(name="prices", signing_secret=Secret.of(secret))

    def send(**event):
        body, headers = signed(secret, event, f"{MARKUP}{feed.arrivals.count()}")
        return f"/feeds/arrivals/{receive(feed.name, body.encode(), headers).pk}"

    send(rows=[price(1), price(MARKUP)])
    verify("The price of KT-1 is $49.", deadline_ms=30_000)
    applied, held = send(rows=[price(1, 59), price(MARKUP, 1)]), send(deleted=[price(MARKUP)])
    add_fact(MARKUP, valid_until=date(2024, 6, 30))
    check_freshness.enqueue(tells=True)
    trace_changes()
    run_jobs()
    plain = dict.fromkeys([f"/feeds/{feed.pk}", "/lookups/openfda", "/rubrics/professionalism"], False)
    return dict.fromkeys(["/feeds", applied, held, "/freshness"], True) | plain


def test_pages_fit_a_phone_are_accessible_and_show_markup_as_text(visit, pages, make_user, serious_faults):
    page = visit(make_user("admin"), "/password", locale="zh-CN", viewport={"width": 390, "height": 800})
    for path, has_markup in pages.items():
        assert page.goto(path).status == 200, path
        assert (page.locator("#planted").count(), MARKUP in page.text_content("main")) == (0, has_markup), path
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        assert serious_faults(page) == [], path


def test_an_admin_connects_a_source_and_tests_it_without_losing_the_secret(visit, make_user, verify):
    with http_server(Says({"price": 49, "note": MARKUP})) as source:
        page = visit(make_user("admin"), "/lookups/new")
        typed = {"name": "prices", "source": "Shop", "url": f"{source.url}/items/{{anchor}}", "new_secret": "s3cret"}
        typed |= {"pattern": r"KT-\d+", "mapping_set-0-attribute": "price", "mapping_set-0-value": "${price}"}
        for name, text in (typed | {"anchor": "KT-1"}).items():
            page.fill(f"[name='{name}']", text)
        page.check("[name=enabled]")
        page.click("text=Timeout, cache and limits")
        page.fill("[name=timeout_ms]", "10000")
        page.click("text=Test without saving")
        expect(page.locator("#trial td").nth(1)).to_have_text("$49")
        assert page.locator("#planted").count() == 0
        page.click("button.primary:text('Save')")
        page.wait_for_url("**/lookups")
        assert verify("The price of KT-2 is $49.", deadline_ms=30_000)["verdict"] == "supported"
        assert [request.headers["Authorization"] for request in source.received] == ["Bearer s3cret"] * 2
