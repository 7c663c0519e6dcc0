"""The agent's work on mail: reasons, priorities, drafts, and answers sent at once."""

import pytest
from fakes.model import say, stream, words
from harness.mail import get_ticket, letter, mail_in, outbox, reply

WHERE = "Hi,\n\nWhere is my order {}?\n\nThanks,\nBea"


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


@pytest.fixture
def order(shop):
    """A shipped order of a new customer, as {id, number, email}."""
    [row] = shop.sql(
        """insert into data.customer_order (number, email, status, eta, placed_at)
           select 'ORD-' || n, n || '@example.com', 'shipped', current_date + 3, now()
             from (select 900000 + count(*) from data.customer_order) next (n)
           returning id, number, email"""
    )
    return row


def settled(shop, ticket):
    shop.await_jobs()
    return get_ticket(shop, ticket)


def worked(shop, *parts, **headers):
    return settled(shop, mail_in(shop, letter(*parts, **headers)).split(": ")[1])


def count_chats(shop):
    return shop.sql("select count(*) from data.conversation")[0]["count"]


def test_a_draft_follows_the_order_and_lapses_with_a_reply(shop, order):
    chats = count_chats(shop)
    ticket = worked(shop, f"Bea Lund <{order['email']}>", "Hello", WHERE.format(order["number"]))
    assert (ticket["reason"], ticket["priority"]) == ("order_status", "medium")
    assert ticket["draft"]["text"].startswith(f"Hello Bea,\n\nOrder {order['number']} is shipped.")
    assert ticket["draft"]["sources"] == [{"title": f"Order {order['number']}", "url": None}]
    assert [each["number"] for each in ticket["sender_orders"]] == [order["number"]]
    assert ticket["thread"] == [] and count_chats(shop) == chats + 1

    shop.sql("update data.customer_order set status = 'delivered' where id = %s", order["id"])
    assert get_ticket(shop, ticket["id"])["draft"] is None
    assert "is delivered" in settled(shop, ticket["id"])["draft"]["text"]

    assert reply(shop, ticket["id"], "It has come.")["draft"] is None
    again = worked(shop, order["email"], ticket["id"], "What is your return policy?")
    assert "30 days" in again["draft"]["text"] and again["reason"] == "order_status"


def test_a_draft_names_its_product_or_its_entry(shop, order):
    price = worked(shop, order["email"], "Price", "How much is the ProBook X15?")["draft"]
    assert "$1,299" in price["text"] and price["sources"][0]["title"] == "ProBook X15"
    paying = worked(shop, order["email"], "Paying", "Do you take PayPal?")["draft"]
    assert f"under “{paying['sources'][0]['title']}”:\n\nWe accept" in paying["text"]


def test_a_merge_keeps_only_a_draft_that_suits_both_mails(shop, order):
    question = WHERE.format(order["number"])
    first = worked(shop, order["email"], "Hello", question)
    for text, draft in ((question, first["draft"]), ("I was charged twice.", None)):
        path = f"/api/staff/tickets/{worked(shop, order['email'], 'More', text)['id']}/merge"
        assert shop.staff().post(path, json={"into": first["id"]}).json()["draft"] == draft
    assert first["draft"]


def test_no_draft_tells_of_another_persons_order(shop, order):
    text = f"Where is order {order['number']}? It is under {order['email']}."
    assert worked(shop, "stranger@example.com", "Order", text)["draft"] is None
    assert outbox(shop, order["email"]) == []
    routed = {"Reply_To": order["email"], "Cc": "spy@example.com"}
    assert worked(shop, "stranger@example.com", "Again", text, **routed)["draft"] is None

    # Anyone can give this address in a chat, forge a mail from it, and read the reply in the chat.
    [chat] = shop.sql(
        """with chat as (insert into data.conversation (email) values (%s) returning id)
           select internal.open_ticket(id, 'Where is my order?') as id from chat""",
        order["email"],
    )
    assert settled(shop, chat["id"])["reason"] == "order_status"
    assert worked(shop, order["email"], chat["id"], text)["draft"] is None


def test_what_needs_a_person_gets_a_priority_and_no_draft(shop, order):
    broken = worked(shop, order["email"], "Monitor", "It arrived broken, urgent")
    assert (broken["reason"], broken["priority"], broken["draft"]) == ("damage", "urgent", None)

    # Each question, by itself, would be answered.
    for subject, text, reason in (
        ("Mouse", "The wheel of my PrecisionPro X has gone loose. How much is it?", "damage"),
        ("Keyboard keys keep sticking", "What is your return policy?", "damage"),
        ("Box", "Only one of my two chargers was in it. What is your return policy?", "problem"),
    ):
        fault = worked(shop, order["email"], subject, text)
        assert (fault["reason"], fault["priority"], fault["draft"]) == (reason, "high", None)

    shop.cli("user", "add", "colleague@example.com")
    shop.sql("update data.customer_order set status = 'processing' where id = %s", order["id"])
    cancel = worked(shop, order["email"], "Cancel", f"Please cancel my order {order['number']}.")
    assert (cancel["reason"], cancel["priority"]) == ("cancellation", "urgent")
    assert not cancel["draft"] and not shop.sql(
        "select 1 from data.order_request where order_id = %s", order["id"]
    )
    assert "unshipped order" in outbox(shop, "colleague@example.com")[0]["subject"]


def test_an_answer_at_once_goes_to_the_sender_alone_and_makes_no_loop(shop, smtp, order):
    path, address = "/api/staff/mailbox/answers", order["email"]
    assert shop.staff().post(path, json={"reasons": ["damage"]}).status_code == 400
    shop.staff().post(path, json={"reasons": ["order_status"]}).raise_for_status()
    question = WHERE.format(order["number"])

    first = worked(shop, address, "One", question, Cc="copy@example.com")
    answer = smtp.wait_for(address, "sent automatically")
    assert first["status"] == "resolved" and not answer["Cc"] and len(outbox(shop, address)) == 1
    assert outbox(shop, "copy@example.com") == []

    again = worked(shop, address, "Re: One", question, In_Reply_To=answer["Message-ID"])
    assert (again["id"], again["status"]) == (first["id"], "open") and again["draft"]
    assert worked(shop, "form@site.test", "Two", question, Reply_To=address)["status"] == "open"
    assert smtp.wait_for(address, "We have your request")
    assert worked(shop, address, "Three", question)["status"] == "resolved"
    assert worked(shop, address, "Four", question)["status"] == "open"
    assert len(outbox(shop, address)) == 3


def test_a_likely_answer_is_drafted_but_never_sent_unread(shop, smtp):
    answers = {"reasons": ["policy_question"]}
    shop.staff().post("/api/staff/mailbox/answers", json=answers).raise_for_status()

    likely = worked(shop, "likely@example.com", "Question", "How long are things covered?")
    sure = worked(shop, "sure@example.com", "Question", "What is your return policy?")
    shop.staff().post("/api/staff/mailbox/answers", json={"reasons": []}).raise_for_status()

    assert (likely["status"], sure["status"]) == ("open", "resolved")
    assert "arranty" in likely["draft"]["text"] and "ticket" not in likely["draft"]["text"]


def test_a_model_drafts_with_look_ups_only_and_is_fact_checked(shop, model, order):
    shop.restart(LLM_BASE_URL=model.url, LLM_MODELS="first", LLM_LOOK_UP_FIRST=1)
    model.play(say("You can return an item within 30 days."))
    ticket = worked(shop, order["email"], "Returns", "What is your return policy?")
    assert ticket["draft"]["text"] == "Hello,\n\nYou can return an item within 30 days."
    offered = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert "search_faq" in offered and not offered & {"create_ticket", "request_order_change"}

    model.play(default=say("You can return an item within 99 days."))
    ticket = worked(shop, order["email"], "Again", "What is your return policy?")
    assert "99" not in ticket["draft"]["text"]


def test_a_translated_mail_is_drafted_but_never_sent_unread(shop, model):
    shop.restart(
        LLM_BASE_URL=model.url, LLM_MODELS="first", LLM_LOOK_UP_FIRST=1, LLM_ROLE="interpreter"
    )
    answers = {"reasons": ["policy_question"]}
    shop.staff().post("/api/staff/mailbox/answers", json=answers).raise_for_status()
    model.play(default=stream(*words("What is your return policy?")))

    ticket = worked(shop, "de@example.com", "Frage", "Können Sie mir das Geld zurückzahlen?")
    shop.staff().post("/api/staff/mailbox/answers", json={"reasons": []}).raise_for_status()

    assert ticket["status"] == "open" and "30 days" in ticket["draft"]["text"]
