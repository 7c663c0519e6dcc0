"""Who sees a ticket's thread and what joins it: links, addresses, answers, merges and triage."""

import itertools
import re
import uuid
from datetime import UTC, datetime, timedelta

import pytest
from harness import eventually
from harness.customer import PNG, Customer

ORDER, BUYER = "ORD-482910", "buyer@example.com"
SERIALS = itertools.count(1)


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


@pytest.fixture
def staff(shop):
    return shop.staff()


def new_address():
    """Not random, since a run of digits would now and then read as an order's number."""
    return f"customer{next(SERIALS)}@example.com"


def with_address(shop, address, *message):
    customer = Customer(shop, *message)
    customer.post("/api/contact", email=address).raise_for_status()
    return customer


def key_in(mail):
    return re.search(r"#resume=(\S+)", mail.get_content())[1]


def resume(shop, key, **fields):
    return shop.http.post("/api/resume", json={"key": key, **fields})


def mail_in(shop, sender, subject, text, parent="<none@x>"):
    head = f"From: {sender}\nSubject: {subject}\nIn-Reply-To: {parent}"
    outcome = shop.cli("mail-in", stdin=f"{head}\nMessage-ID: <{uuid.uuid4()}@x>\n\n{text}\n")
    return re.search(r"TKT-\w+", outcome.stdout)[0]


def prove(shop, smtp, session):
    earlier = len(smtp.to(BUYER, "Your code"))
    shop.chat(f"Where is {ORDER}?", session)
    mail = eventually(lambda: smtp.to(BUYER, "Your code")[earlier:])[0]
    assert "1234567890" in shop.chat(re.search(r"\d{6}", mail.get_content())[0], session).answer


def listed(staff, **query):
    return [t["id"] for t in staff.get("/api/staff/tickets", params=query).json()["tickets"]]


def test_a_link_gives_the_thread_and_no_proof_not_even_its_last_users(shop, smtp, staff):
    address = new_address()
    customer = with_address(shop, address)
    prove(shop, smtp, customer.session)
    staff.post(f"{customer.path}/notes", json={"message": "Probably dropped it"})
    customer.staff_reply("Which model?")
    key = key_in(smtp.wait_for(address, "Which model?"))

    for _ in range(2):
        visit = resume(shop, key).json()["session_id"]
        seen = str(shop.messages(visit))
        assert "Which model?" in seen and not re.search("1234567890|dropped", seen)
        prove(shop, smtp, visit)  # It is asked for a code, so it had no proof.

    assert customer.status == "open"
    customer.staff_reply("A new one is coming")
    assert shop.messages(visit)[-1]["content"] == "A new one is coming"
    assert resume(shop, key, session_id=customer.session).json()["session_id"] == customer.session


@pytest.mark.parametrize("by", ["customer", "staff"])
def test_a_corrected_address_takes_everything_from_the_mistyped_one(shop, smtp, staff, by):
    mistyped, right = new_address(), new_address()
    customer = with_address(shop, mistyped)
    customer.staff_reply("First reply")
    mail = smtp.wait_for(mistyped, "First reply")
    visit = resume(shop, key_in(mail)).json()["session_id"]
    smtp.refusals[mistyped] = "450 Try later"
    customer.staff_reply("Second reply", status="resolved")

    if by == "staff":
        staff.post(customer.path, json={"email": right}).raise_for_status()
    else:
        customer.post("/api/contact", email=right).raise_for_status()
    assert resume(shop, key_in(mail)).status_code == 404
    assert shop.http.get(f"/api/session/{visit}").status_code == 404
    assert mail_in(shop, mistyped, mail["Subject"], "Who?", mail["Message-ID"]) != customer.ticket

    smtp.wait_for(right, "First reply")
    assert resume(shop, key_in(smtp.wait_for(right, "Second reply"))).status_code == 200
    waiting = "select recipient from data.outbox where ticket_id = %s and status <> 'sent'"
    eventually(lambda: shop.sql(waiting, customer.ticket) == [])
    assert len(smtp.to(right)) == 2


def test_an_address_added_later_gets_the_replies_so_far(shop, smtp):
    customer, address = Customer(shop), new_address()
    customer.staff_reply("Here is your voucher", status="resolved")
    customer.post("/api/contact", email=address)
    assert smtp.wait_for(address, "Here is your voucher")

    changes = [customer.post("/api/contact", email=new_address()).status_code for _ in range(5)]
    assert changes == [200] * 4 + [429]


@pytest.mark.parametrize("status", ["resolved", "closed"])
def test_thanks_leave_a_ticket_finished_and_a_second_thought_reopens_it(shop, status):
    customer = Customer(shop)
    customer.staff_reply("A new one is on its way", status=status)
    customer.say("thanks")
    assert customer.status == status
    customer.say("Actually wait, you sent it to my old address")
    assert customer.status == "open"
    assert customer.thread[1:] == ["thanks", "Actually wait, you sent it to my old address"]
    assert f"gone to our team, on ticket {customer.ticket}" in customer.sees()
    assert len(shop.http.get(f"/api/handoff/{customer.session}").json()["tickets"]) == 1


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        (["Thanks Ann!"], "resolved"),
        (["Do you sell gift cards?", "yes", "ORD-482910"], "resolved"),
        (["Do you sell gift cards?", "The new one is broken too"], "open"),
        (["Thanks, but can it be the black one?"], "open"),
        (["Zzyzx"], "open"),
    ],
)
def test_only_what_is_clearly_harmless_leaves_a_ticket_resolved(shop, messages, status):
    customer = Customer(shop)
    reply = {"message": "A new one is on its way", "status": "resolved"}
    shop.staff("staff", "Ann").post(f"{customer.path}/replies", json=reply)
    for message in messages:
        customer.say(message)
    assert customer.status == status


def test_a_message_that_no_worker_judged_reaches_staff(shop):
    customer = Customer(shop)
    customer.staff_reply("Fixed", status="resolved")
    shop.sql("select agent.begin_turn(%s, 'thanks', null, null, null, 0)", customer.session)
    shop.sql("update data.conversation set lease_until = null")  # The worker has died.
    shop.run_timer("settle_unjudged_answers")
    assert customer.status == "open"


def test_an_answer_to_a_decision_opens_a_ticket(shop, staff):
    session = str(uuid.uuid4())
    shop.sql("select customer.prove_identity(%s, email, extract(epoch from now())::bigint + 600)"
             "  from data.customer_order where number = 'ORD-483377'", session)  # fmt: skip
    for message in "Cancel ORD-483377", "yes":
        shop.chat(message, session)
    [request] = shop.sql("select id from data.proposal where kind = 'order_change'")
    staff.post(f"/api/staff/requests/{request['id']}/reject", json={"note": "Which colour?"})

    assert shop.chat("The green one", session).of("tool_call") == []
    [ticket] = shop.http.get(f"/api/handoff/{session}").json()["tickets"]
    issue = staff.get(f"/api/staff/tickets/{ticket['id']}").json()["issue"]
    assert "The green one" in issue and "Which colour?" in issue

    staff.post(
        f"/api/staff/tickets/{ticket['id']}/replies", json={"message": "No", "status": "closed"}
    )
    assert "passed that on" in shop.chat("ok, what can I do instead?", session).answer


def test_a_mailed_reply_joins_its_own_ticket_only(shop, staff):
    address = new_address()
    customer = with_address(shop, address)
    [other] = shop.sql(
        "select internal.open_ticket(conversation_id, 'Invoice') id from data.ticket where id = %s",
        customer.ticket,
    )
    other_path = f"/api/staff/tickets/{other['id']}"
    customer.staff_reply("Which model?")
    staff.post(f"{other_path}/replies", json={"message": "Which month?"})

    mail_in(shop, address, customer.ticket, "The X15")
    assert (customer.status, customer.thread) == ("open", ["Which model?", "The X15"])
    other = staff.get(other_path).json()
    assert (other["status"], len(other["thread"])) == ("pending", 1)


def test_a_photo_alone_opens_one_ticket_and_says_so_and_a_repeat_adds_nothing(shop, staff):
    session = str(uuid.uuid4())
    for photo in PNG, PNG, PNG + b"another":
        form = {"data": {"session_id": session}, "files": {"image": ("a.png", photo)}}
        [ticket] = shop.http.post("/api/attachments", **form).json()["tickets"]
        assert ticket["id"] in shop.messages(session)[-1]["content"]
    assert ticket["id"] in shop.chat("My monitor arrived broken", session).answer
    shown = staff.get(f"/api/staff/tickets/{ticket['id']}").json()
    assert sum(bool(entry["attachment_id"]) for entry in shown["thread"]) == 2


def test_staff_start_a_ticket_and_the_customer_answers_it(shop, smtp, staff):
    address = new_address()
    form = {"email": address, "issue": "Your parcel is late", "message": "May we send another?"}
    ticket = staff.post("/api/staff/tickets", json=form).json()
    assert (ticket["channel"], ticket["status"]) == ("staff", "pending")
    mail = smtp.wait_for(address, "May we send another?")
    assert mail["Subject"] == f"Your parcel is late [{ticket['id']}]"
    assert mail_in(shop, address, "Re:", "Yes", mail["Message-ID"]) == ticket["id"]
    assert len(smtp.to(address)) == 1
    assert shop.sql(
        "select first_response_seconds from report.tickets where id = %s", ticket["id"]
    ) == [{"first_response_seconds": None}]

    call = staff.post("/api/staff/tickets", json={"issue": "Rang", "order": "482910"}).json()
    assert (call["status"], call["email"], call["order"]["number"]) == ("open", BUYER, ORDER)
    for wrong in {"order": "1"}, {"message": "To whom?"}, {"email": "x"}, {"priority": "now"}:
        assert staff.post("/api/staff/tickets", json={"issue": "Rang", **wrong}).status_code == 400


def test_a_chaser_is_merged_and_both_ways_lead_to_one_ticket(shop, staff):
    address = new_address()
    first = mail_in(shop, address, "Broken lamp", "It flickers")
    chaser = with_address(shop, address, "My lamp arrived broken, zeppelin")
    staff.post(chaser.path, json={"priority": "urgent", "tags": ["lamp"]})
    assert chaser.as_staff_see()["merge_with"]["id"] == first

    for _ in range(2):
        merged = staff.post(f"{chaser.path}/merge", json={"into": first.lower()}).json()
    assert (merged["id"], merged["priority"], merged["tags"]) == (first, "urgent", ["lamp"])
    assert [entry["merged_from"] for entry in merged["thread"]] == [chaser.ticket]
    assert listed(staff, q="zeppelin", status="open") == [first]
    assert staff.post(f"{chaser.path}/replies", json={"message": "Here"}).status_code == 409

    path = f"/api/staff/tickets/{first}"
    for answer in lambda: chaser.say("Blue"), lambda: mail_in(shop, address, chaser.ticket, "Red"):
        staff.post(f"{path}/replies", json={"message": "Which colour?"})
        answer()
        assert staff.get(path).json()["status"] == "open"
    bodies = [entry["body"] for entry in staff.get(path).json()["thread"]]
    assert bodies[1:] == ["Which colour?", "Blue", "Which colour?", "Red"]
    assert chaser.status == "closed" and "Which colour?" in chaser.sees()
    assert "flickers" not in chaser.sees()

    assert staff.post(chaser.path, json={"status": "open"}).json()["merged_into"] is None
    assert "zeppelin" not in str(staff.get(path).json()["thread"])


def test_two_customers_tickets_are_not_merged(shop, staff):
    one, other = (with_address(shop, new_address()) for _ in range(2))
    assert one.as_staff_see()["merge_with"] is None
    for into, status in (other.ticket, 409), (one.ticket, 400), ("TKT-NONE", 404):
        assert staff.post(f"{one.path}/merge", json={"into": into}).status_code == status


def test_a_snoozed_ticket_wakes_at_its_time_when_late_or_when_the_customer_writes(shop, staff):
    customer = Customer(shop)
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    change = "update data.ticket set {} = now() where id = %s"
    for wake in (
        lambda: shop.sql(change.format("snoozed_until"), customer.ticket),
        lambda: shop.sql(change.format("due_at"), customer.ticket),
        lambda: customer.say("It got worse"),
    ):
        staff.post(customer.path, json={"snoozed_until": tomorrow}).raise_for_status()
        assert listed(staff, snoozed=1) == [customer.ticket]
        assert customer.ticket not in listed(staff, status="open", snoozed=0)
        wake()
        shop.run_timer("wake_tickets")
        shop.run_timer("mark_overdue_tickets")
        assert customer.ticket in listed(staff, status="open", snoozed=0)
    for wrong in "2020-01-01", "soon", "infinity":
        assert staff.post(customer.path, json={"snoozed_until": wrong}).status_code == 400


def test_several_tickets_change_together_or_not_at_all(shop, staff):
    customers = [Customer(shop) for _ in range(2)]
    ids = [customer.ticket for customer in customers]

    def change(**fields):
        return staff.post("/api/staff/tickets/bulk", json={"ids": ids, **fields})

    assert change(ids=[*ids, "TKT-ZZZZZZZ"], status="closed").status_code == 404
    assert "{order}" in change(message="About {order}").json()["error"]
    assert [(each.status, each.thread) for each in customers] == [("open", [])] * 2

    change(add_tags=["Recall"]).raise_for_status()
    tickets = change(message="See {ticket}", status="resolved", add_tags=["x"]).json()["tickets"]
    assert [ticket["tags"] for ticket in tickets] == [["recall", "x"]] * 2
    for each in customers:
        assert (each.status, each.thread) == ("resolved", [f"See {each.ticket}"])


def test_a_saved_reply_is_filled_in_from_the_customers_own_order_only(shop, staff):
    body = "Hi {first_name}, {{ Order }} is at {tracking_link} {unknown} {"
    staff.post("/api/staff/saved-replies", json={"title": "Where", "body": body})
    shop.sql(
        "update data.customer_order set customer_name = 'Dr. Bo {order}' where email = %s", BUYER
    )
    shop.sql("update data.shipment set tracking_url = 'https://post.test/' || tracking_number")

    def filled(ticket):
        [reply] = staff.get("/api/staff/saved-replies", params={"for": ticket}).json()["replies"]
        return reply

    own = filled(mail_in(shop, BUYER, f"Order {ORDER}", "Where is it?"))
    assert re.fullmatch(rf"Hi Bo, {ORDER} is at https://\S+1234567890 {{unknown}} {{", own["text"])
    assert own["missing"] == []

    stranger = mail_in(shop, new_address(), f"Order {ORDER}", "Where is it?")
    for ticket in stranger, with_address(shop, BUYER).ticket:
        assert (filled(ticket)["text"], len(filled(ticket)["missing"])) == (body, 3)


def test_a_chat_forgets_an_address_that_staff_corrected(shop, staff):
    customer, right = with_address(shop, new_address()), new_address()
    staff.post(customer.path, json={"email": right, "status": "resolved"}).raise_for_status()
    [ticket] = customer.post("/api/handoff").json()["tickets"][:1]
    assert ticket["id"] != customer.ticket
    assert staff.get(f"/api/staff/tickets/{ticket['id']}").json()["email"] == right


def test_the_next_person_at_a_browser_does_not_readdress_the_last_ones_ticket(shop):
    address = new_address()
    customer = with_address(shop, address)
    customer.post("/api/reset")
    assert "keeps its address" in customer.say(f"You can reach me at {new_address()}").answer
    assert customer.as_staff_see()["email"] == address


def test_words_stay_in_the_thread_when_their_conversation_is_left(shop, smtp, staff):
    address = new_address()
    customer = with_address(shop, address)
    visit = resume(shop, key_in(smtp.wait_for(address, "#resume="))).json()["session_id"]
    words = ["What is your return policy?", "Do you ship abroad?", "How can I pay?"]
    customer.post("/api/reset")
    for message, session in zip(words, [customer.session, visit, visit], strict=True):
        shop.chat(message, session)
        shop.http.post("/api/reset", json={"session_id": session})
    staff.post(customer.path, json={"email": new_address()}).raise_for_status()
    assert customer.thread == words
