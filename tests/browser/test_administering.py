from pathlib import Path

from playwright.sync_api import expect

from reviewapp.audit.models import Entry
from reviewapp.policies.store import settings_for
from reviewapp.submissions.models import Submission


def click(page, name):
    page.get_by_role("button", name=name).click()


def status_with(page, key, domain):
    body = {"response": "Hello!", "metadata": {"domain": domain}}
    return page.request.post("/api/v1/verify", data=body, headers={"Authorization": f"Bearer {key}"}).status


def test_first_steps_lead_from_an_empty_install_to_a_verified_answer_in_shadow(visit, make_user):
    page = visit(make_user("admin"))
    page.get_by_label("Start in shadow").check()
    page.get_by_label("Ask two reviewers").check()
    click(page, "Save")
    click(page, "Make a key")
    key = page.locator("#secret").inner_text()
    expect(page.locator("#request")).to_contain_text(key)
    click(page, "Send this example for me")
    expect(page.locator("#answer mark")).to_contain_text("14")
    assert Submission.objects.get().action == "pass"
    assert [settings_for(domain).two_reviewers for domain in ("legal", "medical", "finance")] == [("high",)] * 2 + [()]
    assert status_with(page, key, "general") == 200
    page.goto("/")
    page.wait_for_url("**/queue")


def test_an_admin_adds_a_domain_with_a_user_and_a_key_and_withdraws_them(visit, make_user):
    page = visit(make_user("admin"), "/domains")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Name").fill("Travel")
    click(page, "Add the domain")

    page.get_by_text("Connections").click()
    page.get_by_role("link", name="API keys").click()
    page.get_by_label("Name").fill("booking bot")
    page.get_by_label("Requests a minute").fill("1200")
    page.get_by_label("travel").check()
    click(page, "Make a key")
    key = page.locator("#secret").inner_text()
    assert [status_with(page, key, domain) for domain in ("travel", "legal")] == [200, 403]
    page.get_by_role("link", name="Done").click()
    expect(page.get_by_role("row", name="booking bot")).to_contain_text("1,200")
    click(page, "Revoke")
    expect(page.get_by_text("Revoked")).to_be_visible()
    assert status_with(page, key, "travel") == 401

    page.goto("/users/new")
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Reviewer", exact=True).check()
    page.get_by_label("travel").check()
    click(page, "Save")
    theirs = visit(None)
    theirs.get_by_label("Username").fill("newcomer")
    theirs.get_by_label("Password").fill(page.locator("#secret").inner_text())
    click(theirs, "Sign in")
    theirs.wait_for_url("**/password")
    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="newcomer").click()
    click(page, "Disable")
    expect(page.get_by_role("row", name="newcomer")).to_contain_text("Disabled")
    theirs.reload()
    theirs.wait_for_url("**/login?next=/password")


def test_an_auditor_follows_an_answer_sees_it_erased_and_proves_the_chain(visit, wrong, make_user, run_jobs):
    def verify_chain(exported):
        page.goto("/audit/proof")
        page.get_by_label("A head exported earlier").fill(exported)
        click(page, "Verify now")
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs()

    code = wrong(metadata={"user_id": "U-51"})["id"][-8:].upper()
    page = visit(make_user("auditor"))
    page.get_by_role("searchbox").fill(code)
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name=code).click()
    expect(page.get_by_text("match their digests")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.emulate_media(media="screen")

    admin = visit(make_user("admin"), "/erasure")
    admin.get_by_label("User id").fill("U-51")
    click(admin, "Find their answers")
    click(admin, "Erase them")
    expect(admin.get_by_text("The texts of 1 answer were erased.")).to_be_visible()
    page.reload()
    assert "Orvanex" not in page.content()

    head = page.request.get("/audit/head").text().strip()
    verify_chain(head)
    expect(page.get_by_text("The chain is whole")).to_be_visible()
    Entry.objects.filter(action="submission.checked").update(actor="somebody else")
    verify_chain(head)
    expect(page.locator(".notice.error")).to_contain_text("submission.checked) was changed")

    page.goto("/audit?about=submission")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSONL").click()
    assert len(Path(download.value.path()).read_text().splitlines()) == 2
