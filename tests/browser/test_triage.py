"""Clearing an inbox: starting, merging and snoozing tickets, several at once, and saved replies."""

import re

import pytest
from harness.browser import click, sign_in, sign_out
from harness.customer import Customer
from playwright.sync_api import expect


def open_inbox(page, shop, email):
    sign_in(page, shop, email)
    page.get_by_role("link", name="Inbox").click()


@pytest.mark.usefixtures("empty_desk")
def test_a_colleague_starts_merges_snoozes_and_answers_several(shop, page):
    body = "Hello {first_name}, {order} is at {tracking_link}"
    shop.staff().post("/api/staff/saved-replies", json={"title": "Tracking", "body": body})
    shop.sql("update data.customer_order set customer_name = 'Bo Li' where number = 'ORD-482910'")
    open_inbox(page, shop, "sam@example.com")
    dialog, box = page.get_by_role("dialog"), page.get_by_label("Your reply")

    click(page, "New ticket")
    page.get_by_label("Order number").fill("482910")
    page.get_by_label("Subject").fill("Rang about a late parcel")
    click(dialog, "Open the ticket")
    box.press("/")
    page.get_by_role("button", name="Tracking").click()
    page.reload()
    expect(box).to_have_value(re.compile("^Hello Bo, ORD-482910 is at "))
    box.fill("It is at {tracking_link}")
    expect(page.get_by_role("button", name="Send", exact=True)).to_be_disabled()

    chaser = Customer(shop, "My laptop arrived broken, I am buyer@example.com")
    click(page.get_by_role("status").filter(has_text=chaser.ticket), "Merge")
    expect(page.get_by_role("log")).to_contain_text("My laptop arrived broken")
    click(page, "Snooze")
    dialog.get_by_role("button", name="Tomorrow").click()
    expect(page.get_by_text("Snoozed until")).to_be_visible()
    expect(page.get_by_text("You are all caught up.")).to_be_visible()

    others = [Customer(shop) for _ in range(2)]
    page.get_by_label("View").select_option("all")
    for each in others:
        page.get_by_label(f"Select {each.ticket}").check()
    click(page.get_by_role("region", name="Selected tickets"), "Reply")
    dialog.get_by_label("Your reply").fill("{ticket} is settled")
    click(dialog, "Send and resolve")
    expect(page.get_by_text("2 tickets changed")).to_be_visible()
    for each in others:
        assert (each.status, each.thread) == ("resolved", [f"{each.ticket} is settled"])

    sign_out(page)
    open_inbox(page, shop, "kim@example.com")
    page.get_by_label("View").select_option("snoozed")
    page.get_by_role("link", name="Rang about").click()
    expect(box).to_have_value("")


def test_hours_that_run_overnight_say_so(shop, page):
    open_inbox(page, shop, "ola@example.com")
    page.get_by_role("link", name="Hours").click()
    page.get_by_label("Always open").click()
    page.get_by_label("Monday closes").fill("05:00")
    expect(page.locator(".hours-day", has_text="Closes the next day")).to_contain_text("Monday")
