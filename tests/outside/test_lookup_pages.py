"""An admin's way through the pages. The openFDA source is pointed at a mock that keeps to its published contract."""

import pytest
from lxml.html import fromstring

from anchors.changes import ChangeSet
from anchors.models import Term
from reviewapp.audit.models import Entry
from reviewapp.lookups.models import Lookup
from tests.loopback import Says, http_server
from tests.outside.forms import filled

NOT_FOUND = Says({"error": {"code": "NOT_FOUND", "message": "No matches found!"}}, 404)


def label(identifier, dose, substances=("ORVANEXINE",), route="ORAL"):
    return {
        "id": identifier,
        "effective_time": "20250314",
        "openfda": {"substance_name": list(substances), "route": [route]},
        "dosage_and_administration": [f"Start with 10 mg. The maximum recommended daily dose is {dose} mg."],
        "contraindications": ["It is contraindicated in patients with severe renal impairment."],
    }


def openfda(request):
    if request.query.keys() - {"search", "sort", "limit"} or not request.query["search"].isascii():
        return Says({"error": {"code": "BAD_REQUEST"}}, 400)
    if request.query["search"].lower() != 'openfda.generic_name:"orvanexine"':
        return NOT_FOUND
    others = [label("combined", 20, ("ORVANEXINE", "TELMAFEN")), label("drip", 5, route="INTRAVENOUS")]
    return Says({"meta": {}, "results": [*others, {"id": "bare", "openfda": {}}, label("abc", 40), label("old", 60)]})


@pytest.fixture
def admin(signed_in):
    return signed_in("admin")


@pytest.fixture
def prices(admin, server):
    server.says = Says({"price": 49})
    source = {"name": "prices", "url": f"{server.url}/items/{{anchor}}", "source": "Shop", "pattern": r"KT-\d+"}
    row = {"mapping_set-0-attribute": "price", "mapping_set-0-value": "{price}", "mapping_set-0-unit": "USD"}
    return filled(admin, "/lookups/new") | source | row | {"timeout_ms": 10_000, "new_secret": "s3cret"}


@pytest.fixture
def labels(admin, server, verify):
    server.says, form = openfda, filled(admin, "/lookups/openfda")
    assert "enabled" not in form
    url = form["url"].strip().replace("https://api.fda.gov", server.url)
    assert url.startswith(server.url)
    saved = admin.post("/lookups/openfda", form | {"url": url, "enabled": "on", "timeout_ms": 10_000})
    assert saved.status_code == 302
    names = {"奥凡辛": "Orvanexine", "Telmafen": "", "泽洛匹坦": ""}
    ChangeSet.diff([Term(domain_id="medical", term=t, aliases=a, type="drug") for t, a in names.items()]).apply(None)
    return lambda response: verify(response, "medical", deadline_ms=30_000)


def test_the_test_button_shows_the_facts_and_saves_nothing(admin, prices):
    page = fromstring(admin.post("/lookups/new", prices | {"test": "", "anchor": "KT-200"}).text)
    assert [cell.text_content().strip() for cell in page.xpath("//*[@id='trial']//td")][:2] == ["price", "49 USD"]
    assert not Lookup.objects.exists()


def test_the_test_button_names_a_failure(admin, prices, server):
    server.says = Says({"echo": "s3cret"}, 401)
    page = admin.post("/lookups/new", prices | {"test": "", "anchor": "KT-200"}).text
    assert ("status 401" in page, "s3cret" in page) == (True, False)


def test_a_saved_lookup_applies_at_once_until_it_is_removed(admin, prices, verify):
    def verdict():
        return verify("The price of KT-200 is $59.", deadline_ms=30_000)["verdict"]

    assert verdict() == "unverified"
    admin.post("/lookups/new", prices | {"enabled": "on"})
    assert verdict() == "contradicted"
    assert "Answering" in admin.get("/lookups").text
    address = f"/lookups/{Lookup.objects.get().pk}"
    assert "s3cret" not in admin.get(address).text + "".join(Entry.objects.values_list("body", flat=True))
    assert admin.post(address, filled(admin, address) | {"mapping_set-0-attribute": "deposit"}).status_code == 302
    assert verdict() == "unverified"
    admin.post(f"{address}/remove")
    assert not Lookup.objects.exists()


def test_a_stored_secret_does_not_follow_the_address_to_another_server(admin, prices):
    admin.post("/lookups/new", prices)
    address = f"/lookups/{Lookup.objects.get().pk}"
    with http_server() as other:
        moved = filled(admin, address) | {"url": f"{other.url}/{{anchor}}", "test": "", "anchor": "KT-1"}
        assert ("enter the secret again" in admin.post(address, moved).text, other.received) == (True, [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"url": "http://{anchor}/items"}, "cannot hold a placeholder"),
        ({"pattern": "("}, "not an RE2 pattern"),
        ({"pattern": ""}, "nothing would trigger"),
        ({"records": "items["}, "not a JMESPath expression"),
        ({"mapping_set-0-value": "price"}, "in braces"),
    ],
)
def test_a_bad_setting_is_named(admin, prices, change, cause):
    assert (cause in admin.post("/lookups/new", prices | change).text, Lookup.objects.count()) == (True, 0)


@pytest.mark.parametrize("path", ["/lookups", "/lookups/new", "/judge"])
def test_only_an_admin_of_every_domain_connects_anything(signed_in, path):
    people = signed_in("curator"), signed_in("admin", domains=["legal"])
    assert {person.get(path).status_code for person in people} == {403}


def test_openfda_uses_the_newest_label_of_the_one_substance_and_never_rewrites(labels):
    assert labels("The maximum daily dose of Orvanexine is 40 mg.")["verdict"] == "supported"
    (finding,) = labels("奥凡辛的每日最大剂量为90毫克。")["findings"]
    assert (finding["correction"], finding["safe"]) == ("40", False)
    assert (finding["evidence"][0]["source"], finding["evidence"][0]["dated"]) == ("openFDA label abc", "2025-03-14")


def test_openfda_without_a_match_or_an_english_name_is_unverified(labels, server):
    results = [labels("The maximum daily dose of Telmafen is 40 mg."), labels("泽洛匹坦的半衰期为12小时。")]
    assert [(result["verdict"], result["incomplete"]) for result in results] == [("unverified", [])] * 2
    assert len(server.received) == 1


@pytest.mark.parametrize("says", [Says({"error": {"code": "SERVER_ERROR"}}, 500), Says({}, 404), Says({}, 429)])
def test_an_openfda_error_is_an_outage(labels, server, says):
    server.says = says
    assert labels("The maximum daily dose of Orvanexine is 40 mg.")["incomplete"] == ["lookup:openfda"]
