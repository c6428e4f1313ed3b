from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from reviewapp.audit.models import Entry
from reviewapp.feedback.models import Proposal
from reviewapp.review.leasing import lease, release
from reviewapp.review.models import Decision, Review

RIGHT = "The maximum daily dose of Orvanex is 40 mg."
SELECT = """(words) => {
    const node = [...answer.childNodes].find((node) => node.textContent.includes(words));
    const at = node.textContent.indexOf(words);
    getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""


@pytest.fixture
def open_item(visit, make_user):
    def open_it(item, user=None):
        page = visit(user or make_user("reviewer"), f"/queue/{item['id']}")
        page.wait_for_load_state("networkidle")
        return page

    return open_it


def editor(page):
    return page.get_by_role("textbox", name="Your edit")


def test_a_whole_shift_can_be_worked_by_keyboard_alone(visit, wrong, held, make_user):
    items = [wrong(), *(held(f"You could file a lawsuit about order {n}.") for n in range(5))]
    user = make_user("reviewer")
    page = visit(None)
    expect(page.get_by_label("Username")).to_be_focused()
    for key in *user.username, "Tab", *user.plain_password, "Enter":
        page.keyboard.press(key)
    page.wait_for_url("**/queue")

    def press(*keys, then):
        for key in keys:
            page.keyboard.press(key)
        page.wait_for_url(f"**/queue/{items[then]['id']}*")

    press("j", "Enter", then=0)
    press("j", "y", "s", then=1)
    press("a", then=2)
    press("n", then=3)
    press("e", "Control+a", *"Call", "Control+Enter", then=4)
    page.keyboard.press("x")
    expect(page.get_by_label("Reason or comment")).to_be_focused()
    press(*"rare", "Escape", "x", then=5)
    page.keyboard.press("r")
    expect(page.get_by_text("Only items that you skipped are left.")).to_be_visible()

    decisions = list(Decision.objects.order_by("pk"))
    assert [(d.kind, d.words.text, d.words.comment) for d in decisions] == [
        ("edit", RIGHT, ""),
        ("approve", "", ""),
        ("edit", "Call", ""),
        ("escalate", "", "rare"),
        ("reject", "", ""),
    ]
    first = decisions[0]
    assert (first.label_domain, first.error_kind, first.arose, first.impact) == ("medical", "wrong_value", "answer", 3)
    assert [mark.stance for mark in first.marks.all()] == ["accepted"]


def test_keys_are_safe_under_an_input_method(open_item, wrong):
    page = open_item(wrong())
    posts = []
    page.on(
        "request", lambda request: request.url.split("?")[0].endswith("/decide") and posts.append(request.post_data)
    )
    keyboard = page.context.new_cdp_session(page)
    page.keyboard.press("e")
    keyboard.send("Input.imeSetComposition", {"text": "an", "selectionStart": 2, "selectionEnd": 2})
    for key in "Control+Enter", "Escape":
        page.keyboard.press(key)
    expect(editor(page)).to_be_focused()
    keyboard.send("Input.insertText", {"text": "安"})
    page.keyboard.press("Escape")
    as_the_method_sends_it = {"type": "rawKeyDown", "key": "Process", "code": "KeyR", "windowsVirtualKeyCode": 229}
    keyboard.send("Input.dispatchKeyEvent", as_the_method_sends_it | {"code": "KeyA", "autoRepeat": True})
    keyboard.send("Input.dispatchKeyEvent", as_the_method_sends_it)
    page.wait_for_url("**/queue")
    assert (len(posts), Decision.objects.get().kind) == (1, "reject")


def test_a_finding_shows_its_evidence_and_dismissing_it_takes_back_its_correction(open_item, wrong):
    page = open_item(wrong())
    expect(page.locator("#answer mark")).to_have_text("90")
    expect(page.locator(".evidence")).to_contain_text("Orvanex label")
    expect(editor(page)).to_have_value(RIGHT)
    page.get_by_label("Dismiss").check()
    expect(editor(page)).to_have_value(RIGHT.replace("40", "90"))
    editor(page).fill("My own words.")
    page.get_by_label("Accept").check()
    expect(editor(page)).to_have_value("My own words.")


def test_selected_words_become_a_missed_error_or_a_term(open_item, wrong):
    response = "💊𠮷\r\nThe maximum daily dose of Orvanex is 90 mg. Take it with Brindleberry juice."
    page = open_item(wrong(response))
    for words, button in ("juice", "Mark as wrong"), ("Brindleberry", "Add as a term"):
        page.evaluate(SELECT, words)
        page.get_by_role("button", name=button).click()
    expect(page.get_by_text("The term is proposed.")).to_be_visible()
    assert Proposal.objects.get().kind == "term"
    page.get_by_role("button", name="Send the edit").click()
    page.wait_for_url("**/queue")
    decision = Decision.objects.get()
    assert [response[mark.start : mark.end] for mark in decision.marks.all()] == ["juice"]
    assert decision.words.text == response.replace("90", "40")


def test_an_edit_that_fails_its_check_goes_out_only_when_sent_again(open_item, wrong):
    page = open_item(wrong())
    for value in "60", "70":
        editor(page).fill(RIGHT.replace("40", value))
        page.get_by_role("button", name="Send the edit").click()
        expect(page.locator("#feedback q")).to_have_text(value)
        assert not Decision.objects.exists()
    page.get_by_role("button", name="Send the edit").click()
    page.wait_for_url("**/queue")
    assert "70 mg" in Decision.objects.get().words.text


def test_a_draft_survives_a_reload_a_lost_lease_and_an_expired_login(open_item, wrong, make_user):
    item, user, other = wrong(), make_user("reviewer"), make_user("reviewer")
    page = open_item(item, user)
    assert Review.objects.get().holder == user
    page.get_by_label("Accept").check()
    editor(page).fill("请咨询药师。")
    page.reload(wait_until="networkidle")
    expect(page.get_by_label("Accept")).to_be_checked()
    expect(page.locator("#diff")).to_contain_text("请咨询药师")

    Review.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    lease(item["id"], other)
    page.get_by_role("button", name="Send the edit").click()
    expect(page.locator("#feedback")).to_have_text("Another reviewer has this item.")
    release(other)

    Session.objects.all().delete()
    page.get_by_role("button", name="Send the edit").click()
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(user.plain_password)
    page.keyboard.press("Enter")
    expect(editor(page)).to_have_value("请咨询药师。")
    page.get_by_role("button", name="Send the edit").click()
    page.wait_for_url("**/queue")
    assert Decision.objects.get().words.text == "请咨询药师。"
    assert "请咨询" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_repeats_are_one_row_and_are_decided_together(visit, wrong, make_user):
    wordings = ["The maximum daily dose of Orvanex is 90 mg."] * 2 + ["Orvanex has a maximum daily dose of 90 mg."]
    for wording in wordings:
        wrong(wording)
    page = visit(make_user("reviewer"))
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_text("×3").click()
    page.get_by_role("button", name="Select all").click()
    page.keyboard.press("s")
    expect(page.get_by_text("So are 2 repeats.")).to_be_visible()
    assert [d.words.text for d in Decision.objects.order_by("pk")] == [w.replace("90", "40") for w in wordings]
    assert len({entry.target for entry in Entry.objects.filter(action="review.decided")}) == 3


def test_deciding_works_with_no_javascript(visit, wrong, make_user):
    wrong()
    page = visit(make_user("reviewer"), java_script_enabled=False)
    page.get_by_role("button", name="Start reviewing").click()
    editor(page).fill("Ask a pharmacist.")
    page.get_by_role("button", name="Escalate").click()
    expect(page.get_by_text("Say why")).to_have_count(2)
    page.get_by_role("button", name="Send the edit").click()
    page.wait_for_url("**/queue")
    assert Decision.objects.get().words.text == "Ask a pharmacist."
