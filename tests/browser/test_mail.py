"""An owner connects a mailbox, and answers its first mail from the agent's draft."""

from fakes.dovecot import PASSWORD, USER, Dovecot
from harness import eventually
from harness.browser import click, sign_in
from harness.mail import letter
from playwright.sync_api import expect


def test_from_connecting_to_the_first_reply(shop, smtp, page):
    sign_in(page, shop, "olive@shop.test", name="Olive")
    page.get_by_role("link", name="Mailbox").click()

    with Dovecot("unused") as dovecot:
        click(page, "Connect a mailbox")
        click(page, "Other")
        page.get_by_label("The shop’s address").fill(USER)
        page.get_by_label("IMAP server").fill(f"imap://127.0.0.1:{dovecot.port}")
        page.get_by_label("Password").fill(PASSWORD)
        click(page, "Save and test")
        expect(page.get_by_text("Reading works.")).to_be_visible()
        eventually(lambda: shop.sql("select 1 from data.mailbox where started_at is not null"))

        shop.sql("update data.customer_order set eta = current_date + 2")
        text = "Hi,\n\nWhere is my order ORD-482910?\n\nThanks,\nBea"
        dovecot.put(letter("Bea <buyer@example.com>", "<b>Late</b>", text, Cc="cy@example.com"))
        shop.sql("update data.mailbox set due_at = now()")
        page.get_by_role("link", name="Inbox").click()
        page.get_by_role("link", name="<b>Late</b>").click(timeout=30_000)
        box = page.get_by_role("textbox", name="Your reply")
        eventually(lambda: "1234567890" in box.input_value(), 60)
    expect(page.get_by_text("No mail server is set up")).to_be_visible()

    with page.expect_file_chooser() as chooser:
        click(page, "Attach a file")
    chooser.value.set_files({"name": "label.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"})
    expect(page.get_by_role("button", name="Remove label.pdf")).to_be_visible()
    click(page, "Send")
    expect(box).to_have_value("")
    expect(page.get_by_role("link", name="label.pdf")).to_be_visible()

    shop.cli("jobs", "--once", **smtp.settings)
    assert smtp.wait_for("buyer@example.com", "Hello Bea")["Cc"] == "cy@example.com"
