from playwright.sync_api import expect

from reviewapp.feedback.models import Proposal

ASKED = "How long is the return window at Pinewick?"


def test_a_wrong_answer_is_reviewed_learned_from_and_then_caught(visit, verify, api, make_user, no_samples):
    def ask(response):
        return verify(response, domain="ecommerce", query=ASKED, deadline_ms=30_000)

    first = ask("The return window at Pinewick is 90 days.")
    assert first["findings"] == []
    api.post(f"/api/v1/submissions/{first['id']}/report", {"comment": "I was refused after 45 days."})

    page = visit(make_user("reviewer"))
    page.get_by_role("link", name="Pinewick is 90 days").click()
    expect(page.get_by_text("I was refused after 45 days.")).to_be_visible()
    page.get_by_role("textbox", name="Your edit").fill("The return window at Pinewick is 30 days.")
    expect(page.locator("#diff ins")).to_have_text("30")
    page.get_by_role("button", name="Send the edit").click()
    expect(page.get_by_text("All clear")).to_be_visible()

    decided = api.get(f"/api/v1/submissions/{first['id']}").json()
    assert (decided["state"], decided["decision"], decided["action"]) == ("done", "edit", "correct")
    assert decided["verified_response"] == "The return window at Pinewick is 30 days."

    curator = visit(make_user("curator"))
    curator.get_by_role("link", name="Proposals").click()
    with curator.expect_response(lambda response: response.request.method == "POST"):
        curator.get_by_role("button", name="Approve").click()
    assert Proposal.objects.get().state == "approved"

    again = ask("At Pinewick, the return window is 90 days.")
    assert (again["verdict"], again["action"]) == ("contradicted", "hold")
    assert [(finding["text"], finding["correction"]) for finding in again["findings"]] == [("90", "30")]
