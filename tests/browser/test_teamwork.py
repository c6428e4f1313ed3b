import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from reviewapp.policies.store import change_policy
from reviewapp.review.jobs import escalate_overdue, expire_holds
from reviewapp.review.models import Review
from tests.installs import eventually


def click(page, name):
    page.get_by_role("button", name=name).click()


def test_filters_and_a_chinese_search_live_in_the_address(visit, wrong, held, make_user):
    wrong()
    item = held("您可以就此提起诉讼。You could file a lawsuit.")
    page = visit(make_user("reviewer"))
    expect(page.locator("tbody tr")).to_have_count(2)
    expect(page.locator("tbody tr").first).to_contain_text(re.compile(r"Held · \d+:\d\d left"))
    page.get_by_role("searchbox").fill("提起诉讼")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_label("Domain").select_option("medical")
    page.wait_for_url("**domain=medical**")
    page.reload()
    expect(page.get_by_text("Nothing matches these filters")).to_be_visible()
    page.get_by_role("searchbox").fill(item["id"][-8:].upper())
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{item['id']}")


def test_a_new_hold_is_announced_and_counted_with_no_reload(visit, held, make_user):
    page = visit(make_user("reviewer"), "/login")
    page.clock.install()
    page.goto("/queue", wait_until="networkidle")
    expect(page.get_by_text("No answers have arrived yet")).to_be_visible()
    held()
    page.clock.fast_forward(11_000)
    expect(page.locator("#news")).to_have_text("An answer is held, and its user is waiting.")
    expect(page.locator("#counts strong").first).to_have_text("1")
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page).to_have_title(re.compile(r"^\(1\) Queue"))


def test_counts_stay_live_over_a_search(visit, held, make_user):
    page = visit(make_user("reviewer"), "/login")
    page.clock.install()
    held()
    page.goto("/queue?q=absent", wait_until="networkidle")
    held()
    page.clock.fast_forward(6_000)
    expect(page.locator("#counts strong").first).to_have_text("2")
    expect(page.get_by_text("Nothing matches these filters")).to_be_visible()


def test_a_lease_is_renewed_while_its_holder_is_there_and_freed_when_they_leave(visit, held, make_user):
    item, user = held(), make_user("reviewer")
    page = visit(user, "/login")
    page.clock.install()
    page.goto(f"/queue/{item['id']}", wait_until="networkidle")
    other = visit(make_user("reviewer"), f"/queue/{item['id']}")
    expect(other.get_by_text("Another reviewer has this item.")).to_be_visible()

    until = Review.objects.get().leased_until
    page.keyboard.press("j")
    with page.expect_response("**/lease"):
        page.clock.fast_forward(61_000)
    assert Review.objects.get().leased_until > until

    page.keyboard.press("q")
    eventually(lambda: Review.objects.get().holder is None)
    other.reload()
    expect(other.get_by_role("button", name="Approve")).to_be_visible()


def test_an_item_is_commented_on_assigned_escalated_decided_and_reopened(visit, held, make_user):
    path, colleague = f"/queue/{held()['id']}", make_user("reviewer", name="colleague")
    page = visit(make_user("reviewer"), path)
    page.keyboard.press("u")
    page.get_by_label("Comment for the team").fill("One for you.")
    click(page, "Add comment")
    expect(page.locator(".timeline")).to_contain_text("One for you.")
    page.get_by_text("Comment or assign").click()
    page.get_by_label("Assignee").select_option(label="colleague")
    click(page, "Assign")
    expect(page.get_by_text("Another reviewer has this item.")).to_be_visible()

    page = visit(colleague, "/queue?assignee=me")
    click(page, "Start reviewing")
    page.get_by_label("Reason or comment").fill("Legal should see this.")
    click(page, "Escalate")
    expect(page.get_by_text("Nothing is left for you.")).to_be_visible()

    page = visit(make_user("senior"), "/queue?state=escalated")
    click(page, "Start reviewing")
    expect(page.get_by_text("Legal should see this.")).to_be_visible()
    click(page, "Reject")
    page.wait_for_url("**/queue?*")
    page.goto(path)
    page.get_by_label("Comment for the team").fill("Too harsh.")
    click(page, "Reopen")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    assert Review.objects.get().round == 2


def test_the_second_reviewer_is_blind_to_the_first_and_disagreement_escalates(visit, wrong, make_user):
    change_policy("medical", {"two_reviewers": ["high"]}, None)
    path = f"/queue/{wrong()['id']}"
    first = visit(make_user("reviewer", name="first-reviewer"), path)
    first.get_by_label("Reason or comment").fill("Plainly unsafe.")
    click(first, "Reject")
    expect(first.get_by_text("another reviewer will look at it")).to_be_visible()

    second = visit(make_user("reviewer"), path)
    assert not re.search("first-reviewer|Plainly unsafe|Rejected", second.content())
    click(second, "Approve")
    second.wait_for_url("**/queue")
    senior = visit(make_user("senior"), path)
    expect(senior.locator(".timeline")).to_contain_text(re.compile("Rejected.*Plainly unsafe.*Approved", re.DOTALL))
    assert Review.objects.get().escalated


def test_expired_holds_overdue_items_samples_and_overflow_each_say_what_they_are(visit, held, verify, make_user):
    held()
    for sweep in expire_holds, escalate_overdue:
        Review.objects.update(due_at=timezone.now() - timedelta(seconds=1))
        sweep()
    change_policy("general", {"pass_sample": 1, "daily_review_budget": 5, "budget_for_samples": 0.2}, None)
    for greeting in "Hello!", "Good morning!":
        verify(greeting)
    page = visit(make_user("reviewer"))
    expect(page.locator(".standing")).to_have_text([re.compile(r"Hold ran out\s+Escalated"), "Sample"])
    page.get_by_label("State").select_option(label="Not reviewed")
    page.get_by_role("link", name="Good morning!").click()
    expect(page.get_by_text("The day's review budget was spent")).to_be_visible()
