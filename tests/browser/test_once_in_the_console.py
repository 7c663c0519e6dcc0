"""Second taps, lost replies, and a second person at the same browser."""

import re

import pytest
from harness.browser import await_home
from playwright.sync_api import expect


@pytest.fixture
def ticket(shop):
    shop.chat("My ProBook X15 arrived with a cracked screen. Please open a ticket.")
    return shop.sql("select id from data.ticket order by created_at desc")[0]["id"]


def lose_next_reply(page, pattern):
    page.route(pattern, lambda route: (route.fetch(), route.abort()), times=1)


def test_a_reply_sent_again_after_its_answer_was_lost_goes_out_once(shop, console, ticket):
    console.goto(f"{shop.url}/staff#/inbox/{ticket}")
    box = console.locator(".desk-composer textarea")
    box.fill("A new screen is coming.")
    lose_next_reply(console, "**/replies")
    box.press("Control+Enter")
    expect(console.get_by_text("cannot be reached")).to_be_visible()
    expect(console.get_by_text("A new screen is coming.").first).to_be_visible()

    box.press("Control+Enter")
    expect(box).to_have_value("")
    assert len(shop.sql("select 1 from data.ticket_reply where body like 'A new screen%'")) == 1


def test_a_draft_outlasts_a_reload_and_no_mail_is_promised_without_a_server(shop, console, ticket):
    shop.staff().post(f"/api/staff/tickets/{ticket}", json={"email": "jo@example.com"})
    console.goto(f"{shop.url}/staff#/inbox/{ticket}")
    box = console.locator(".desk-composer textarea")
    expect(box).to_have_attribute("placeholder", re.compile("No mail goes out"))
    box.fill("Half a thought")
    console.reload()
    expect(box).to_have_value("Half a thought")


def test_a_delivery_is_booked_once_after_a_lost_reply_and_a_second_tap(shop, console):
    owner = shop.staff()
    draft = owner.post("/api/stock/reorder").json()["proposal"]
    owner.post(f"/api/staff/proposals/{draft['id']}/approve", json={"revision": draft["revision"]})
    console.goto(f"{shop.url}/staff#/purchasing/1001")
    counts = console.get_by_label("Delivered:")
    counts.first.wait_for()
    for count in counts.all():
        count.fill("1")

    book = console.get_by_role("button", name="Book the delivery")
    lose_next_reply(console, "**/approve")
    book.click()
    expect(console.get_by_text("cannot be reached")).to_be_visible()
    book.click()
    expect(console.get_by_role("button", name="Fill in all that is due")).to_be_visible()
    expect(book).to_be_disabled()
    assert shop.sql("select distinct received from data.purchase_line") == [{"received": 1}]


def test_an_owner_is_asked_before_spending_an_invitation_and_leaves_no_draft(shop, console, ticket):
    console.goto(f"{shop.url}/staff#/inbox/{ticket}")
    box = console.locator(".desk-composer textarea")
    box.fill("Private first thoughts")
    invitation = shop.cli("user", "add", "new@example.com").stdout.strip()

    console.goto(invitation)
    console.get_by_role("button", name="Stay signed in").click()
    await_home(console)
    assert shop.sql("select 1 from data.credential where kind = 'link'")

    console.goto(invitation)
    console.get_by_role("button", name="Use the link in this browser").click()
    with console.expect_event("load"):
        console.get_by_role("button", name="Skip for now").click()
    await_home(console)
    console.goto(f"{shop.url}/staff#/inbox/{ticket}")
    expect(box).to_have_value("")


@pytest.mark.parametrize("place", ["approvals/abc", "orders/99999"])
def test_a_wrong_address_says_that_nothing_is_there(shop, console, place):
    console.goto(f"{shop.url}/staff#/{place}")
    expect(console.get_by_text("There is no")).to_be_visible()
    assert "undefined" not in console.locator("body").inner_text()
