from playwright.sync_api import expect

from reviewapp.accounts.users import create_user


def test_a_one_time_password_is_replaced_before_anything_else(visit, serious_faults):
    _, password = create_user("mei", ["reviewer"])
    page = visit(None)
    assert serious_faults(page) == []
    page.get_by_label("Username").fill("mei")
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    page.get_by_label("New password", exact=True).fill("a harbour at night")
    page.get_by_label("New password confirmation").fill("a harbour at night")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your password is changed.")).to_be_visible()
    page.get_by_role("button", name="中文").click()
    page.get_by_role("button", name="退出").click()
    expect(page.get_by_role("heading", name="登录")).to_be_visible()


def test_single_sign_on_leads_back_to_the_page_that_was_asked_for(visit, provider):
    user, _ = create_user("pat", ["reviewer"])
    user.email = "pat@example.org"
    user.save()
    page = visit(None, "/queue?risk=high")
    page.get_by_role("link", name="Use single sign-on").click()
    expect(page.get_by_label("Risk")).to_have_value("high")
