"""Steps in a browser that return only when the page is ready for the next."""

import re

from playwright.sync_api import expect

PASSWORD = "correct horse battery"


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def await_home(page):
    """Until the console has chosen its first screen, so that no redirect is still to come."""
    expect(page).to_have_url(re.compile(r"#/(setup|inbox)$"))
    expect(page.locator(".shell")).to_be_visible()


def sign_in(page, shop, email=None, role="owner", name=None):
    """As the first owner, or as a new colleague. With a name, they also choose PASSWORD."""
    command = ["add", email, "--role", role] if email else ["link"]
    page.goto(shop.cli("user", *command).stdout.strip())
    if name:
        page.get_by_label("Your name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
    click(page, "Save and continue" if name else "Skip for now")
    await_home(page)
    return page


def sign_out(page):
    page.get_by_title("Your account").click()
    click(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def send(chat, text):
    """A customer's message. The chat ignores Enter while a turn runs, so this waits that out."""
    box = chat.get_by_role("textbox", name="Message", exact=True)
    box.fill(text)
    expect(chat.get_by_role("button", name="Send", exact=True)).to_be_enabled()
    box.press("Enter")
    expect(box).to_have_value("")


def ask(chat, text):
    """Also waits until the turn is stored, which is later than its words appear."""
    send(chat, text)
    expect(chat.get_by_role("button", name="Attach a photo")).to_be_enabled()
