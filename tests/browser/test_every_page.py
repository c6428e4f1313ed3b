"""Every page, filled with markup in every field that people or chatbots write."""

import pytest

from anchors.changes import ChangeSet
from anchors.models import Revision, Term
from reviewapp.accounts.keys import create_key
from reviewapp.review.choices import Choice
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision
from reviewapp.review.reopening import report

MARKUP = "\"'></textarea><u id=planted>x</u>{{7}}"
UNLISTED = ["/users/new", "/audit/proof", "/policies/medical", "/rules/new/gate", "/password"]


@pytest.fixture
def pages(wrong, add_fact, make_user):
    """An admin, and the pages on which the markup must show as text."""
    admin = make_user("admin")
    fact = add_fact(subject=MARKUP, attribute=MARKUP, value=MARKUP, condition=MARKUP, source=MARKUP, unit="")
    ChangeSet.diff([Term(domain_id="general", term=MARKUP, aliases=MARKUP, type=MARKUP)]).apply(admin, MARKUP)
    create_key(MARKUP, by=admin)
    fields = {
        "response": f"The maximum daily dose of Orvanex is 90 mg. {MARKUP}",
        "context": [MARKUP, {MARKUP: MARKUP}],
        "history": [{"role": "user", "content": MARKUP}],
        "metadata": {"user_id": MARKUP, MARKUP: MARKUP, "items": [1]},
    }
    item, decided, _repeat = (wrong(query=f"Which dose? {n} {MARKUP}", **fields)["id"] for n in range(3))
    report(item, admin, MARKUP)
    decide(decided, admin, Choice(Decision.Kind.EDIT, MARKUP, MARKUP))
    lists = ["/queue", "/answers", "/facts", "/terms", "/history", "/keys", "/audit?about=key"]
    revision = Revision.objects.get(reason=MARKUP).number
    return admin, [*lists, f"/queue/{item}", f"/audit/story/{decided}", f"/facts/{fact.pk}", f"/history/{revision}"]


@pytest.mark.parametrize(
    ("locale", "scheme", "width"), [("en-GB", "light", 1280), ("zh-CN", "dark", 390)], ids=["desktop", "phone"]
)
def test_pages_fit_are_accessible_and_show_markup_as_text(visit, pages, serious_faults, locale, scheme, width):
    admin, with_markup = pages
    page = visit(admin, "/domains", locale=locale, color_scheme=scheme, viewport={"width": width, "height": 800})
    listed = page.locator("#menu li a").evaluate_all("links => links.map((link) => link.pathname)")
    faults = {"the frame": serious_faults(page)}
    for path in dict.fromkeys([*with_markup, *listed, *UNLISTED]):
        response = page.goto(path)
        assert response.status == 200, path
        assert "unsafe" not in response.headers["content-security-policy"]
        assert page.locator("#planted").count() == 0, path
        assert path not in with_markup or "<u id=planted>" in page.text_content("main"), path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        faults[path] = serious_faults(page, "main")
    assert {path: found for path, found in faults.items() if found} == {}
