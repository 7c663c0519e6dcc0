"""The stockroom on a phone, and what a customer sees of it."""

import pytest
from fakes.intake import FakeIntake
from harness import bills
from harness.browser import ask, sign_in
from playwright.sync_api import expect

BILL = """Northgate Wholesale
Invoice 20455   Date 05/11/2026
TabPro 12       6 x 480.00   2880.00
Clicky board    2 x 87.00     174.00
Total                        3054.00"""


@pytest.fixture(scope="module")
def speech():
    with FakeIntake() as server:
        server.awake.set()
        yield server


@pytest.fixture(scope="module")
def shop(start_shop, smtp, speech):
    return start_shop(SPEECH_URL=f"{speech.url}/inference", **smtp.settings)


@pytest.fixture
def phone(shop, new_page):
    page = new_page(
        viewport={"width": 390, "height": 844}, has_touch=True, permissions=["microphone"]
    )
    sign_in(page, shop)
    page.get_by_role("link", name="Stockroom").last.click()
    return page


def hears(chat, message, answer):
    ask(chat, message)
    expect(chat.get_by_text(answer).last).to_be_visible()


def test_a_photographed_bill_changes_the_customers_answer_and_sends_one_mail(
    shop, smtp, phone, page
):
    page.goto(shop.url)
    hears(page, "Is the TabPro 12 in stock?", "I can let you know")
    hears(page, "Yes please, dana@example.com", "We will send one message")

    photo = bills.encode(bills.photograph(bills.scan(BILL), 92))
    with phone.expect_file_chooser() as chooser:
        phone.get_by_role("button", name="Photograph a bill").click()
    chooser.value.set_files({"name": "bill.jpg", "mimeType": "image/jpeg", "buffer": photo})
    expect(phone.get_by_role("img", name="The photographed bill")).to_be_visible()

    phone.get_by_role("listitem", name="TabPro 12").get_by_label("Quantity").fill("5")
    phone.get_by_role("button", name="Choose a product").click()
    phone.get_by_label("Name or SKU").fill("keyboard")
    phone.get_by_role("button", name="MechType Pro").click()
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("5 × 480 is 2400.00, but the bill says 2880.00")).to_be_visible()
    assert shop.sql("select stock from report.products where name = 'TabPro 12'") == [{"stock": 0}]
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("Approved by")).to_be_visible()

    hears(page, "Is the TabPro 12 in stock now?", "in stock (5 available)")
    smtp.wait_for("dana@example.com", "TabPro 12 is back in stock")
    assert len(shop.sql("select id from data.outbox where recipient = 'dana@example.com'")) == 1


def test_a_spoken_command_is_approved_from_the_queue_and_reversed(phone, speech):
    speech.answers({"text": "Sold three headphones."})
    phone.get_by_role("button", name="Speak").click()
    expect(phone.get_by_text("Listening")).to_be_visible()
    phone.wait_for_timeout(1500)  # The browser's stand-in microphone beeps once a second.
    phone.get_by_role("button", name="Stop").click()
    expect(phone.get_by_text("I heard: “Sold three headphones.”")).to_be_visible()
    assert speech.last.parts["file"].get_filename() == "speech.wav"

    phone.get_by_role("link", name="Approvals").last.click()
    expect(phone.get_by_text("−3")).to_be_visible()
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("Nothing is waiting")).to_be_visible()

    phone.evaluate("location.hash = '#/stock'")
    phone.get_by_role("link", name="AudioMax Pro").click()
    phone.get_by_role("button", name="Reverse").first.click()
    phone.get_by_role("dialog").get_by_role("button", name="Reverse").click()
    expect(phone.get_by_role("listitem").filter(has_text="Reversal")).to_contain_text("= 40")


def test_a_reorder_is_drafted_approved_and_partly_received(phone):
    phone.evaluate("location.hash = '#/purchasing'")
    phone.get_by_role("button", name="Draft a reorder").click()
    expect(phone.get_by_role("listitem", name="SmartPhone Pro 14")).to_contain_text("8 in stock")
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("Approved by")).to_be_visible()

    phone.evaluate("location.hash = '#/purchasing'")
    phone.get_by_role("link", name="PO-1001").click()
    phone.get_by_label("Delivered: SmartPhone Pro 14").fill("4")
    phone.get_by_role("button", name="Book the delivery").click()
    expect(phone.get_by_text("Partly received")).to_be_visible()
    expect(phone.get_by_text("4 of 12 received")).to_be_visible()


def test_a_doubtful_match_is_not_approved_in_one_tap(shop, phone):
    shop.staff().post("/api/stock/receipt", json={"text": "MechType Pro Nordic 2 x 85.00 170.00"})
    phone.get_by_role("link", name="Approvals").last.click()
    expect(phone.get_by_role("link", name="Review")).to_be_visible()
    expect(phone.get_by_role("button", name="Approve")).to_have_count(0)
    phone.get_by_role("link", name="Review").click()
    expect(phone.get_by_text("% match")).to_be_visible()


def test_an_open_direction_is_one_tap_and_a_correction_outlives_the_screen(phone):
    phone.get_by_label("Stock command").fill("returned 3 monitors")
    phone.get_by_role("button", name="Send").click()
    phone.get_by_role("button", name="Went out").click()
    phone.get_by_label("Quantity").fill("2")
    with phone.expect_response(lambda reply: reply.request.method == "PUT"):
        phone.get_by_role("link", name="Approvals").last.click()
    phone.reload()
    expect(phone.get_by_text("−2")).to_be_visible()


def test_a_bill_for_a_booked_delivery_is_compared_and_adds_nothing(shop, phone, office):
    id_ = office.add_product("Clay Pot", 0)
    office.approve(office.deliver(office.order(id_, 18), id_, 12))

    phone.get_by_role("button", name="Paste a bill").click()
    phone.get_by_label("Text of the bill").fill("Kiln Ltd")
    phone.get_by_role("button", name="Read the bill").click()
    phone.get_by_role("button", name="Edit the pasted text").click()
    expect(phone.get_by_label("Text of the bill")).to_have_value("Kiln Ltd")
    phone.get_by_label("Text of the bill").fill("Kiln Ltd\nClay Pot 12 x 2.00 24.00\nTotal 24.00")
    phone.get_by_role("button", name="Read the bill").click()

    expect(phone.get_by_role("definition")).to_have_text(["18", "12", "12"])
    phone.get_by_role("button", name="Approve").scroll_into_view_if_needed()
    expect(phone.get_by_text("already been received")).to_be_in_viewport()
    phone.get_by_role("button", name="Approve").click()
    expect(phone.get_by_text("Approved by")).to_be_visible()
    assert office.stock("Clay Pot") == 12
