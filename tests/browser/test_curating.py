import csv
from pathlib import Path

from playwright.sync_api import expect

from anchors.models import Fact, Term


def test_a_fact_is_added_used_edited_restored_removed_and_brought_back(visit, make_user, verify):
    def verdict():
        return verify("The warranty period of Lumo Lamp is 2 years.", deadline_ms=30_000)["verdict"]

    page = visit(make_user("curator"))
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Add a fact").click()
    for label, value in {"Subject": "Lumo Lamp", "Attribute": "warranty period", "Value": "2", "Unit": "years"}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_label("Source").fill("Warranty card")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("It applies from the next answer on.")).to_be_visible()
    assert verdict() == "supported"

    page.get_by_label("Value", exact=True).fill("3")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("del, ins")).to_have_text(["2", "3"])
    assert verdict() == "contradicted"
    page.get_by_role("button", name="Restore this version").click()
    expect(page.get_by_label("Value", exact=True)).to_have_value("2")

    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("There are none yet")).to_be_visible()
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Removed").click()
    page.get_by_role("button", name="Undo this change").click()
    expect(page.get_by_role("link", name="Undid change")).to_be_visible()
    assert verdict() == "supported"


def upload(page, name, content, run_jobs):
    page.goto("/upload")
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_label("Domain").select_option("technical")
    finish(page, "Preview the changes", run_jobs)


def finish(page, button, run_jobs):
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    run_jobs()


def test_a_document_is_uploaded_read_and_removed(visit, make_user, run_jobs, serious_faults):
    page = visit(make_user("curator"))
    page.on("dialog", lambda dialog: dialog.accept())
    upload(page, "rules.md", "# 机房管理办法\n\n第一条 进入机房应当登记。\n\n第二条 禁止饮食。".encode(), run_jobs)
    finish(page, "Apply these changes", run_jobs)
    expect(page.get_by_text("Imported.")).to_be_visible()
    page.get_by_role("link", name="Library").click()
    page.get_by_role("link", name="机房管理办法").click()
    expect(page.get_by_role("row", name="第二条")).to_contain_text("禁止饮食")
    assert serious_faults(page, "main") == []
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("There are none yet")).to_be_visible()


def test_an_upload_is_previewed_applied_searched_and_exported(visit, make_user, run_jobs):
    page = visit(make_user("curator"))
    upload(page, "术语.csv", b"term,valid_from\nAlpha,some day\n", run_jobs)
    expect(page.locator(".notice.error")).to_contain_text("row 2")
    upload(page, "术语.csv", "term,aliases\n云栈,CloudStackX\nQuillbase,\n".encode("gb18030"), run_jobs)
    expect(page.get_by_text("Term · Added 2")).to_be_visible()
    assert not Term.objects.exists()
    finish(page, "Apply these changes", run_jobs)
    expect(page.get_by_text("Imported.")).to_be_visible()

    page.get_by_role("link", name="Terms").click()
    page.get_by_role("searchbox").fill("云")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    exported = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert [row["term"] for row in exported] == ["云栈"]


def test_a_dispute_is_settled_by_keeping_one_value(visit, make_user, add_fact):
    add_fact()
    add_fact(value="0.04", unit="g", source="Formulary")
    page = visit(make_user("curator"), "/disputes")
    expect(page.get_by_text("No disputes")).to_be_visible()
    add_fact(value="50", source="Old leaflet")
    page.reload()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("row", name="Orvanex label").get_by_role("button").click()
    expect(page.get_by_text("No disputes")).to_be_visible()
    assert {fact.source for fact in Fact.objects.all()} == {"Orvanex label", "Formulary"}


def test_the_playground_shows_the_trace_and_stores_nothing(visit, make_user, add_fact):
    add_fact()
    page = visit(make_user("curator"), "/playground")
    page.get_by_label("Answer", exact=True).fill("The maximum daily dose of Orvanex is 90 mg.")
    page.get_by_label("Domain").select_option("medical")
    page.get_by_role("button", name="Check it").click()
    expect(page.locator("#outcome mark")).to_have_text("90")
    expect(page.locator("#outcome").get_by_text("facts", exact=True)).to_be_visible()
    page.goto("/answers")
    expect(page.get_by_text("No answers have arrived yet")).to_be_visible()
