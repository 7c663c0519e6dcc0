"""The console's knowledge screen."""

from harness.browser import sign_in
from playwright.sync_api import expect


def test_unanswered_questions_become_an_entry_and_examples(shop, page):
    for question in ["Do you have a <b>loyalty</b> scheme?", "how does the loyalty scheme work"]:
        shop.chat(question)
    shop.chat("Are you hiring?")
    page.route("**/knowledge/preview", lambda route: shop.await_index() or route.continue_())
    sign_in(page, shop)
    page.get_by_role("link", name="Knowledge").click()
    page.get_by_role("button", name="Unanswered").click()

    loyalty = page.locator(".question-group", has_text="Do you have a <b>loyalty</b> scheme?")
    expect(loyalty).to_contain_text("Asked 2 times")
    for ticked, examples in [(False, ""), (True, "Do you have a <b>loyalty</b> scheme?")]:
        page.keyboard.press("Escape")
        loyalty.get_by_role("checkbox").set_checked(ticked)
        loyalty.get_by_role("button", name="Write an answer").click()
        expect(page.get_by_label("Other ways to ask")).to_have_value(examples)
    page.get_by_label("Answer", exact=True).fill("Every tenth cable is free.")
    for _ in range(3):  # It asks whether to discard the answer, is told no, and asks again.
        page.keyboard.press("Escape")
    question = page.get_by_role("dialog", name="Discard what you typed?")
    question.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Save").click()
    expect(loyalty).to_have_count(0)
    shop.await_index()
    assert "Every tenth cable is free." in shop.chat("is there a loyalty scheme?").answer

    page.get_by_role("button", name="Add to an entry").click()
    page.get_by_label("The entry that answers").select_option("contact")
    page.get_by_role("button", name="Add examples").click()
    expect(page.get_by_text("Nothing is unanswered")).to_be_visible()

    page.get_by_role("button", name="Entries").click()
    page.get_by_role("searchbox").fill("are you hiring")
    page.get_by_role("button", name="Used in the answer").click()
    expect(page.get_by_label("Question")).to_have_value("How can I contact support?")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog", name="Delete this entry?").get_by_role(
        "button", name="Delete"
    ).click()
    expect(page.get_by_text("Would be listed under Unanswered")).to_be_visible()
    page.get_by_role("searchbox").fill("My monitor arrived broken, please open a ticket")
    expect(page.get_by_text("Would open a ticket")).to_be_visible()
