import csv
import io
import json
from hashlib import sha256

import pytest
from openpyxl import load_workbook

from anchors.models import Fact
from reviewapp.audit.chain import record, seal
from reviewapp.audit.verifying import head
from reviewapp.pages.downloads import csv_lines
from reviewapp.policies.store import change_policy
from reviewapp.review.choices import Choice, Labels
from reviewapp.review.deciding import decide
from reviewapp.review.models import Decision, DecisionText
from reviewapp.submissions.erasing import erase_user
from reviewapp.submissions.models import SubmissionText

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)"]


def cells_of(response):
    return [cell for row in csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))) for cell in row]


@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas_stay_text_in_exports(signed_in, add_fact, formula):
    admin = signed_in("admin")
    add_fact(subject=formula, value=formula, source=formula)
    record(None, formula)
    for path in "/facts/export.csv", "/audit/export.csv":
        cells = cells_of(admin.get(path))
        assert f"'{formula}" in cells
        assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    row = load_workbook(io.BytesIO(admin.get("/facts/export.xlsx").getvalue())).active[2]
    assert {cell.data_type for cell in row if cell.value == formula} == {"s"}


def test_the_chain_can_be_recomputed_from_its_export_alone(signed_in, wrong):
    wrong()
    auditor = signed_in("auditor")
    seal()
    end, link = head(), ""
    entries = [json.loads(line) for line in auditor.get("/audit/export.jsonl").getvalue().splitlines()]
    for entry in (entry for entry in entries if entry["sequence"]):
        content = json.dumps([entry[name] for name in ("at", "actor", "action", "target", "domain", "body")])
        link = sha256((link + sha256(content.encode()).hexdigest()).encode()).hexdigest()
    assert link == end.link


@pytest.mark.parametrize(
    ("model", "field"), [(SubmissionText, "response"), (SubmissionText, "shown"), (DecisionText, "comment")]
)
def test_a_story_names_a_text_that_was_altered_in_the_database(signed_in, wrong, model, field):
    item, admin = wrong()["id"], signed_in("admin")
    decide(item, admin.user, Choice(Decision.Kind.REJECT, comment="Unsafe"))
    assert admin.get(f"/audit/story/{item}").context["altered"] == []
    model.objects.update(**{field: "Something else"})
    assert admin.get(f"/audit/story/{item}").context["altered"] == [field]


def test_every_page_about_an_answer_opens_before_its_check_and_after_its_erasure(signed_in, api, wrong):
    admin, erased = signed_in("admin"), wrong(metadata={"user_id": "U-3"})["id"]
    decide(erased, admin.user, Choice(Decision.Kind.EDIT, "Orvanex: ask us.", missed=((0, 3),)))
    erase_user("U-3")
    queued = api.post("/api/v1/submissions", {"response": "Hello!"}).json()["id"]
    own = [f"{page}/{item}" for page in ("/queue", "/audit/story") for item in (erased, queued)]
    for path in *own, "/answers", "/queue?state=closed":
        reply = admin.get(path)
        assert (reply.status_code, "Orvanex" in reply.text) == (200, False), path


def test_adding_a_fact_never_replaces_one_and_an_edit_never_overwrites_unseen(signed_in, add_fact):
    fact, curator = add_fact(), signed_in("curator")
    form = {"subject": fact.subject, "attribute": fact.attribute, "source": fact.source, "domain": "medical"}
    assert "same key exists" in curator.post("/facts/new", form | {"value": "1"}).text
    add_fact(value="45")
    stale = curator.post(f"/facts/{fact.pk}", form | {"value": "1", "based_on": fact.revision_id})
    assert "Somebody has changed this" in stale.text
    assert Fact.objects.get().value == "45"
    curator.post(f"/facts/{fact.pk}", stale.context["form"].data.dict())
    assert Fact.objects.get().value == "1"


def test_a_zero_is_exported_and_only_a_missing_value_is_blank():
    assert list(csv_lines([[0, None, "a"]]))[1] == "0,,a\r\n"


def test_the_audit_chain_hides_a_first_decision_from_whoever_may_make_the_second(signed_in, wrong):
    change_policy("medical", {"two_reviewers": ["high"]}, None)
    item, first, second, auditor = wrong()["id"], signed_in("admin"), signed_in("admin"), signed_in("auditor")

    def reads_it(client):
        paths = "/audit", f"/audit/story/{item}", "/audit/export.csv", "/audit/export.jsonl"
        pages = [client.get(path).getvalue() for path in paths]
        assert all(b"review.decided" in page for page in pages)
        found = client.get("/audit", {"q": "wrong_unit"}).context["page"]
        return {bool(found), *(b"wrong_unit" in page for page in pages)}

    decide(item, first.user, Choice(Decision.Kind.REJECT, labels=Labels(error_kind="wrong_unit")))
    assert [reads_it(client) for client in (first, second, auditor)] == [{True}, {False}, {True}]
    decide(item, second.user, Choice(Decision.Kind.REJECT))
    assert reads_it(second) == {True}
