"""A support day, with a customer in one window and a colleague in another."""

import base64
import re
from email.message import EmailMessage

import pytest
from harness import eventually
from harness.browser import PASSWORD, ask, click, sign_in, sign_out
from playwright.sync_api import expect

ADDRESS = "pat@example.com"
MARKUP = '<img src=x onerror="alert(1)"><b>b</b>'
PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")

# Records the alerts that a headless browser cannot show.
WATCH_ALERTS = """
    window.alerts = [];
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = 'granted';
      static requestPermission() {}
      constructor(title) { alerts.push(title); }
    };
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => alerts.push('sound');
"""


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


def write(page, label, text, key="Enter"):
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press(key)
    expect(box).to_have_value("")


def join(page, shop, name, email, role):
    sign_in(page, shop, email, role, name)
    page.get_by_role("link", name="Inbox").click()


def mail_back(shop, original, text):
    reply = EmailMessage()
    reply["From"], reply["To"] = ADDRESS, original["From"]
    reply["Subject"], reply["In-Reply-To"] = original["Subject"], original["Message-ID"]
    reply["Message-ID"] = "<reply@example.com>"
    quote = f"On {original['Date']}, {original['From']} wrote:\n> Which side is cracked?"
    reply.set_content(f"{text}\n\n{quote}\n")
    shop.cli("mail-in", stdin=reply.as_bytes())


def test_ticket_mail_hand_off_and_hand_back(shop, smtp, new_page):
    customer, staff = new_page(), new_page()
    chat, thread = customer.get_by_role("log"), staff.get_by_role("log")
    staff.add_init_script(WATCH_ALERTS)
    join(staff, shop, "Sam", "sam@example.com", "owner")

    customer.goto(shop.url)
    ask(customer, "My monitor arrived broken")
    expect(chat).to_contain_text("What e-mail address")
    ticket = re.search(r"TKT-\w+", chat.inner_text())[0]
    ask(customer, ADDRESS)
    smtp.wait_for(ADDRESS, ticket)
    photo = {"name": "crack.gif", "mimeType": "image/gif", "buffer": PIXEL}
    customer.locator("input[type=file]").set_input_files(photo)

    staff.get_by_role("link", name="My monitor arrived broken").click()
    expect(thread.get_by_role("img", name="crack.gif")).to_have_js_property("naturalWidth", 1)
    click(staff, "Transcript")
    staff.get_by_text("create_ticket", exact=True).click()
    expect(staff.get_by_text(f"Ticket {ticket} created")).to_be_visible()
    click(staff, "Private note")
    write(staff, "Your note", "Third one this week", "Control+Enter")
    click(staff, "Reply")
    write(staff, "Your reply", "Which side is cracked?", "Control+Enter")
    expect(chat).to_contain_text("Which side is cracked?")

    mail_back(shop, smtp.wait_for(ADDRESS, "Which side is cracked?"), "The left one.")
    expect(thread.locator(".desk-bubble").last).to_have_text("The left one.")
    eventually(lambda: "A customer replied" in staff.evaluate("alerts"))
    staff.get_by_label("Your reply").fill("A new one is on its way.")
    click(staff, "Send and resolve")
    click(customer, "5 out of 5")
    expect(thread).to_contain_text("Rated 5 of 5")

    staff.get_by_label("Online for chat").click()
    expect(staff.get_by_label("Online for chat")).to_be_checked()
    click(customer, "Talk to a person")
    expect(chat).to_contain_text("number 1 in the queue")
    eventually(lambda: {"sound", "A customer is waiting"} <= set(staff.evaluate("alerts")))
    expect(staff).to_have_title(re.compile(r"^\(\d+\) "))
    staff.get_by_role("link", name="Live chats").click()
    staff.get_by_role("link", name="Number 1 in the queue").click()
    click(staff, "Take this chat")
    write(staff, "Your message", "Hello, Sam here.")
    expect(chat).to_contain_text("Hello, Sam here.")
    ask(customer, "Can I keep the box?")
    expect(thread.locator(".desk-bubble").last).to_have_text("Can I keep the box?")

    click(staff, "Hand back")
    expect(chat).to_contain_text("The assistant is answering again")
    ask(customer, "What is your return policy?")
    expect(chat).to_contain_text("30 days")

    expect(chat).not_to_contain_text("Third one")
    assert smtp.to(ADDRESS, "Third one") == []
    assert shop.sql("""
        select id, status, email, assignee, product, rating, sla_breached,
               created_at < first_response_at and first_response_at < resolved_at as in_order
          from report.tickets""") == [
        {
            "id": ticket,
            "status": "resolved",
            "email": ADDRESS,
            "assignee": "Sam",
            "product": 'ViewMax 27" 4K',
            "rating": 5,
            "sla_breached": False,
            "in_order": True,
        }
    ]
    assert shop.sql(
        "select status, claimed_by, claimed_at > created_at as waited from report.escalations"
    ) == [{"status": "released", "claimed_by": "Sam", "waited": True}]
    assert shop.sql("""
        select sum(conversations) as chats, sum(escalations) as escalations,
               sum(tickets_opened) as opened, sum(tickets_resolved) as resolved,
               sum(confirmed + left_unconfirmed + sla_breaches) as others
          from report.daily_volume""") == [
        {"chats": 1, "escalations": 1, "opened": 1, "resolved": 1, "others": 0}
    ]
    assert shop.sql("""
        select staff, sum(replies) as replies, sum(notes) as notes, sum(chats) as chats,
               sum(tickets_resolved) as resolved
          from report.workload group by staff""") == [
        {"staff": "Sam", "replies": 2, "notes": 1, "chats": 1, "resolved": 1}
    ]
    tools = shop.sql("select tool from report.tool_calls order by turn_id, position")
    assert [row["tool"] for row in tools] == ["create_ticket", "save_contact", "search_faq"]

    staff.get_by_role("link", name="Reports").click()
    figure = staff.locator(".stat")
    expect(figure.filter(has_text="Tickets opened").locator("*")).to_have_text(
        ["Tickets opened", "1", "1 resolved"]
    )
    expect(figure.filter(has_text="Rating out of 5").locator("strong")).to_have_text("5")
    click(staff, "Assistant")
    expect(figure.filter(has_text="Median wait")).to_contain_text("1 of 1 taken")
    expect(figure.filter(has_text="Confirmed solved")).to_contain_text("0 conversations")


def test_markup_stays_text_on_a_phone(shop, new_page):
    session = shop.chat(f"My mouse arrived broken {MARKUP}").session_id
    ticket = shop.http.get(f"/api/handoff/{session}").json()["tickets"][0]["id"]
    colleague, path = shop.staff("staff", MARKUP), f"/api/staff/tickets/{ticket}"
    colleague.post(path, json={"tags": [MARKUP]})
    colleague.post(f"{path}/notes", json={"message": MARKUP})
    colleague.post("/api/staff/saved-replies", json={"title": "Sorry", "body": MARKUP})

    page = new_page(viewport={"width": 375, "height": 700})
    join(page, shop, "Kim", "kim@example.com", "staff")
    page.get_by_role("searchbox").fill("mous")
    page.get_by_role("link", name="My mouse arrived broken").click()
    colleague.post(f"{path}/typing")
    expect(page.get_by_text(f"{MARKUP} is replying")).to_be_visible()
    page.get_by_label("Your reply").press("/")
    page.get_by_role("button", name="Sorry").click()
    click(page, "Send")
    expect(page.locator(".from-staff .desk-bubble")).to_have_text(MARKUP)

    page.get_by_label("Details", exact=True).first.click()
    page.get_by_label("Priority", exact=True).select_option("low")
    expect(page.get_by_role("link", name=MARKUP, exact=True)).to_be_visible()
    click(page, "Transcript")
    expect(page.locator(".desk-transcript")).to_contain_text(MARKUP)
    expect(page.locator("main img, main b")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    eventually(lambda: colleague.get(path).json()["priority"] == "low")


def test_an_owner_signs_in_sets_hours_and_invites_a_colleague(shop, new_page):
    page = new_page()
    join(page, shop, "Ola", "ola@example.com", "owner")
    sign_out(page)
    page.get_by_label("E-mail").fill("ola@example.com")
    page.get_by_label("Password").fill("a wrong password")
    click(page, "Sign in")
    expect(page.get_by_role("alert")).to_contain_text("is wrong")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")

    page.get_by_role("link", name="Hours").click()
    page.get_by_label("Always open").click()
    page.get_by_label("Friday closes").fill("13:30")
    click(page, "Save")
    friday = {"weekday": 5, "opens": "09:00", "closes": "13:30"}
    eventually(lambda: friday in shop.staff().get("/api/staff/hours").json()["hours"])

    page.get_by_role("link", name="Team").click()
    click(page, "Add a colleague")
    page.get_by_label("Name", exact=True).fill("Lou")
    page.get_by_label("E-mail").fill("lou@example.com")
    click(page, "Add")
    invited = new_page()
    invited.goto(page.locator(".copy-box pre").inner_text())
    expect(invited.get_by_label("Your name")).to_have_value("Lou")
    click(page, "Close")
    click(page, "Audit log")
    expect(page.get_by_role("row", name="Hours changed")).to_contain_text("Ola")


def test_a_refused_mail_shows_and_goes_out_when_tried_again(shop, smtp, page):
    smtp.refusals["full@example.com"] = f"552 Mailbox full {MARKUP}"
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "full@example.com", "A long story"
    mail.set_content("And then it broke.\n" * 150 + "The end.")
    shop.cli("mail-in", stdin=mail.as_bytes())

    join(page, shop, "Max", "max@example.com", "owner")
    page.get_by_role("link", name="Outbox 1").click()
    row = page.get_by_role("row", name="Mail to full@example.com")
    expect(row).to_contain_text(f"Mailbox full {MARKUP}")
    row.get_by_role("link").click()
    expect(page.get_by_role("log")).to_contain_text("The end.")
    expect(page.get_by_role("log")).to_contain_text("has not arrived")

    smtp.refusals.clear()
    page.go_back()
    row.get_by_role("button", name="Try now").click()
    assert smtp.wait_for("full@example.com")

    click(page, "Webhooks")
    click(page, "Add")
    page.get_by_role("textbox", name="Address").fill(f"{shop.url}/hook")
    click(page, "Add webhook")
    expect(page.locator(".copy-box pre")).to_have_text(re.compile(r"\w{64}"))
    click(page, "Done")
    expect(page.get_by_role("row", name=f"{shop.url}/hook")).to_contain_text("Alert")
