"""Proof of ownership, changes to orders, and erasure."""

import hashlib
import hmac
import itertools
import json
import re
import time
import uuid

import pytest
from fakes.model import FakeModel, call, say
from harness import eventually

NUMBERS = itertools.count(700001)


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


def new_order(shop, status="processing", email=None, days_ago=1):
    number = next(NUMBERS)
    email = email or f"buyer{number}@example.com"
    shop.sql(
        """with o as (
               insert into data.customer_order
                   (number, email, status, customer_name, shipping_address, placed_at, delivered_at)
               select %s, %s, s, 'Test Name', '9 Old Road', t, case when s = 'delivered' then t end
                 from (values (%s, now() - %s * interval '1 day')) v (s, t) returning id),
           i as (insert into data.order_item (order_id, line_no, name)
                 select id, 1, 'Teapot' from o)
           insert into data.shipment (order_id, tracking_number) select id, 'ZX81' from o""",
        *(f"ORD-{number}", email, status, days_ago),
    )
    return f"ORD-{number}", email


def identity(shop, email, seconds=600):
    secret = shop.staff().get("/api/staff/privacy").json()["identity_secret"]
    claim = f"{email}|{int(time.time()) + seconds}"
    return f"{claim}|{hmac.new(secret.encode(), claim.encode(), hashlib.sha256).hexdigest()}"


def sign_in(shop, email, session_id=None):
    session_id = session_id or str(uuid.uuid4())
    body = {"session_id": session_id, "identity": identity(shop, email)}
    shop.http.post("/api/identity", json=body).raise_for_status()
    return session_id


def code_for(smtp, email):
    return re.search(r"\d{6}", smtp.wait_for(email, "Your code").get_content())[0]


def wrong(code):
    return f"{(int(code) + 1) % 1_000_000:06}"


def requests(shop, order):
    return shop.sql("select * from data.proposal where detail ->> 'order' = %s order by id", order)


def status_of(shop, order):
    return shop.sql("select status from report.orders where id = %s", order)[0]["status"]


def test_a_mailed_code_proves_an_order(shop, smtp):
    order, email = new_order(shop)
    turn = shop.chat(f"Where is {order}? My address is {email}")
    assert "ZX81" not in turn.response.text

    code = code_for(smtp, email)
    assert "not the code" in shop.chat(wrong(code), turn.session_id).answer
    assert "ZX81" not in shop.chat(code, shop.chat("Where is ORD-1?").session_id).answer
    answer = shop.chat(f"it is {code[:3]} {code[3:]}", turn.session_id).answer
    assert "ZX81" in answer and "Teapot" in answer
    assert "ZX81" in shop.chat("When will it arrive?", turn.session_id).answer
    assert "ZX81" not in shop.chat(f"And order {new_order(shop)[0]}?", turn.session_id).answer


@pytest.mark.parametrize("reply", ["code number {c}", "#{c}", "code-{c}", "For {n} it is {c}."])
def test_a_code_is_read_however_it_is_written(shop, smtp, reply):
    order, email = new_order(shop)
    session_id = shop.chat(f"Where is {order}?").session_id
    code = code_for(smtp, email)
    assert "ZX81" in shop.chat(reply.format(c=code, n=order[4:]), session_id).answer


def test_a_mistyped_code_does_not_void_the_real_one(shop, smtp):
    order, email = new_order(shop)
    session_id = shop.chat(f"Where is {order}?").session_id
    code = code_for(smtp, email)
    shop.chat(code[1:], session_id)
    assert "ZX81" in shop.chat(code, session_id).answer


def test_a_code_that_did_not_come_is_sent_again_for_the_same_wish(shop):
    order, email = new_order(shop)
    session_id = shop.chat(f"Cancel {order}").session_id
    shop.sql("update data.challenge set created_at = created_at - interval '2 minutes'")
    assert "on its way" in shop.chat("I didn't get the code", session_id).answer
    _, second = shop.sql(
        "select code from data.challenge where email = %s order by created_at", email
    )
    assert f"cancel order {order}?" in shop.chat(second["code"], session_id).answer


@pytest.mark.parametrize(
    ("reply", "agreed"),
    [
        ("Yes, cancel the order", True),
        ("Yes, that's correct, thanks!", True),
        ("yup, go ahead and cancel {}", True),
        ("Absolutely, I'm sure", True),
        ("No, keep it please, I changed my mind", False),
        ("no I don't want to", False),
        ("ok?", None),
        ("yes, cancel ORD-1234", None),
        ("I'm not sure", None),
        ("ok, don't do it", False),
        ("No, I want to return it", None),
    ],
)
def test_only_a_plain_yes_confirms(shop, reply, agreed):
    order, email = new_order(shop)
    session_id = shop.chat(f"Cancel {order}", sign_in(shop, email)).session_id
    turn = shop.chat(reply.format(order), session_id)
    assert ("confirm_order_change" in turn.tools) == (agreed is not None)
    assert len(requests(shop, order)) == bool(agreed)


ELM = "5 Elm St, Leeds LS1 4AB"


@pytest.mark.parametrize(
    ("message", "change", "address"),
    [
        ("I'd like to return an item", "return", None),
        ("I'd like a refund for order {o}", "return", None),
        ("start a return for {n}", "return", None),
        ("I want to return my last order. How long will the refund take?", "return", None),
        ("cancel {n}", "cancel", None),
        ("I want a cancellation of {o}", "cancel", None),
        (f"Please ship {{o}} to {ELM} instead", "address", ELM),
        (f"I moved, new address: {ELM}. Order {{o}}", "address", ELM),
        (f"Can you change the address for {{o}} to {ELM}? Thanks!", "address", ELM),
        ("Change the address on {o}\n5 Elm St\nLeeds", "address", "5 Elm St\nLeeds"),
        ("Change my email address to b2@example.com", None, None),
        ("What's the return address for {o}?", None, None),
        ("Did you cancel my order {o}?", None, None),
        ("Where is {o}? If it's late I'll cancel", None, None),
    ],
)
def test_a_wish_is_told_from_a_question(shop, message, change, address):
    order, email = new_order(shop, "delivered" if change == "return" else "processing")
    turn = shop.chat(message.format(o=order, n=order[4:]), sign_in(shop, email))
    if "reason" in turn.answer:
        shop.chat("It drips", turn.session_id)
    drafts = shop.sql(
        """select change, address from data.order_request r
             join data.customer_order o on o.id = r.order_id where number = %s""",
        order,
    )
    assert drafts == ([{"change": change, "address": address}] if change else [])
    assert ("request_order_change" in turn.tools) == bool(change)


def test_staff_read_the_wish_and_not_just_the_number(shop, smtp):
    order, email = new_order(shop, "delivered")
    wish = "I want to return a teapot, it drips"
    session_id = shop.chat(order, shop.chat(wish).session_id).session_id
    shop.chat(code_for(smtp, email), session_id)
    shop.chat("yes", session_id)
    assert [request["input"] for request in requests(shop, order)] == [wish]


def test_a_refused_wish_can_become_a_ticket(shop):
    order, email = new_order(shop, "shipped")
    session_id = shop.chat(f"Cancel {order}", sign_in(shop, email)).session_id
    assert shop.chat("yes", session_id).tools == ["create_ticket"]


def test_an_unknown_order_and_a_strangers_read_the_same(shop, smtp):
    order, email = new_order(shop)

    def transcript(number, guess):
        first = shop.chat(f"Where is {number}?")
        turns = [first, *(shop.chat(guess(), first.session_id) for _ in range(3))]
        said = [(turn.answer, turn.of("tool_result")[0]["output"]) for turn in turns]
        return said, first.session_id

    said, session_id = transcript(order, lambda: wrong(code_for(smtp, email)))
    assert said == transcript("ORD-999999", lambda: "123456")[0]
    assert "no tries left" in said[-1][0]
    assert "ZX81" not in shop.chat(code_for(smtp, email), session_id).answer


def test_codes_expire_and_are_capped(shop, smtp):
    order, email = new_order(shop)
    session_id = shop.chat(f"Where is {order}?").session_id
    shop.sql("update data.challenge set created_at = now() - interval '11 minutes'")
    assert "expired" in shop.chat(code_for(smtp, email), session_id).answer

    for _ in range(4):
        shop.chat(f"Where is {order}?")
    assert shop.sql("select count(*) from data.outbox where recipient = %s", email) == [
        {"count": 3}
    ]


def test_a_signed_identity_opens_the_last_order_only_while_it_is_valid(shop):
    _, email = new_order(shop, days_ago=9)
    latest, _ = new_order(shop, email=email)
    session_id = sign_in(shop, email.upper())
    for question in "Where is my order?", "Where is my last order?":
        assert latest in shop.chat(question, session_id).answer

    for forged in identity(shop, email, -5), "x" + identity(shop, email), email:
        body = {"session_id": str(uuid.uuid4()), "identity": forged}
        assert shop.http.post("/api/identity", json=body).status_code == 401

    sign_in(shop, "someone.else@example.com", session_id)
    assert shop.http.get(f"/api/session/{session_id}").json()["messages"] == []
    session_id = sign_in(shop, email)
    shop.sql("update data.conversation set proven_until = now() where session_id = %s", session_id)
    assert "ZX81" not in shop.chat(f"Where is {latest}?", session_id).answer


def test_a_signed_in_customer_can_prove_an_order_of_their_other_address(shop, smtp):
    order, email = new_order(shop)
    session_id = shop.chat(f"Cancel {order}", sign_in(shop, "work@example.com")).session_id
    for message in code_for(smtp, email), "yes":
        shop.chat(message, sign_in(shop, "work@example.com", session_id))
    assert len(requests(shop, order)) == 1


def test_a_cancellation_needs_the_customers_yes_and_a_colleagues(shop, smtp):
    order, email = new_order(shop)
    session_id = shop.chat("I want to cancel my order").session_id
    shop.chat(order, session_id)
    assert f"cancel order {order}?" in shop.chat(code_for(smtp, email), session_id).answer
    shop.chat("no", session_id)
    shop.chat("Please cancel it", session_id)
    shop.chat("yes, but only if it is late", session_id)
    assert requests(shop, order) == []

    shop.chat(f"cancel {order}", session_id)
    assert "asked our team" in shop.chat("Yes please", session_id).answer
    assert "already" in shop.chat(f"cancel {order}", session_id).answer
    [request] = requests(shop, order)
    assert status_of(shop, order) == "processing"

    approve = f"/api/staff/requests/{request['id']}/approve"
    assert [shop.staff("staff").post(approve).status_code for _ in range(2)] == [200, 409]
    assert status_of(shop, order) == "cancelled"
    assert "was approved" in shop.http.get(f"/api/session/{session_id}").text
    assert smtp.wait_for(email, "was approved")


def test_an_address_is_not_changed_once_the_order_has_shipped(shop):
    order, email = new_order(shop)
    session_id = sign_in(shop, email)
    assert "new delivery address" in shop.chat("I need to change my address", session_id).answer
    assert "to: 12 New Street, 90210?" in shop.chat("It's 12 New Street, 90210.", session_id).answer
    shop.chat("yes", session_id)
    [request] = requests(shop, order)

    shop.sql("update data.customer_order set status = 'shipped' where number = %s", order)
    path = f"/api/staff/requests/{request['id']}"
    assert "no longer" in shop.staff().post(f"{path}/approve").json()["error"]
    shop.staff().post(f"{path}/reject", json={"note": "It left today."}).raise_for_status()
    assert "declined.\\n\\nIt left today." in shop.http.get(f"/api/session/{session_id}").text


@pytest.mark.parametrize(
    ("status", "days_ago", "wish", "reply"),
    [
        ("delivered", 29, "I want to return the teapot from {}, it drips", "Shall I"),
        ("delivered", 32, "I want to return {}", "return window of 30 days"),
        ("processing", 1, "return {} please", "until it has arrived"),
        ("shipped", 1, "Cancel {}", "no longer be cancelled"),
        (
            "processing",
            1,
            "Change the address of {} to 4 Hill Road, 10115",
            "to: 4 Hill Road, 10115?",
        ),
    ],
)
def test_eligibility_follows_the_order(shop, status, days_ago, wish, reply):
    order, email = new_order(shop, status, days_ago=days_ago)
    assert reply in shop.chat(wish.format(order), sign_in(shop, email)).answer


def test_erasure_leaves_no_trace_and_every_count(shop):
    order, email = new_order(shop, "delivered")
    session_id = sign_in(shop, email)
    for message in f"Return {order}, zebra", "yes", "My zebra lamp is broken, open a ticket":
        turn = shop.chat(message, session_id)
    ticket = re.search(r"TKT-\w+", turn.answer)[0]
    shop.staff().post(f"/api/staff/tickets/{ticket}/replies", json={"message": "Sorry, zebra"})
    bystander = shop.chat(f"Do you sell gift cards? It is for {email}").session_id
    shop.chat(f"My kettle is broken, open a ticket. It was a present from:\n{email}")
    shop.sql("update data.ticket set email = null where issue ~ 'kettle'")
    shop.sql("update data.conversation set email = null where proven_email is null")
    shop.await_jobs()

    exported = shop.staff().post("/api/staff/privacy/export", json={"email": email}).json()
    assert [len(exported[key]) for key in ("orders", "conversations", "tickets")] == [1, 1, 1]
    assert "zebra" in json.dumps(exported) and "gift" not in json.dumps(exported)

    def names(schema):
        query = "select table_name from information_schema.tables where table_schema = %s"
        return [f"{schema}.{row['table_name']}" for row in shop.sql(query, schema)]

    def counts():
        views = [name for name in names("report") if "unanswered" not in name]
        return {view: shop.sql(f"select count(*) from {view}") for view in views}

    before = counts()
    shop.staff().post("/api/staff/privacy/erase", json={"email": email}).raise_for_status()
    assert counts() == before
    for table in names("data"):
        assert not shop.sql(f"select t::text from {table} t where t::text ~* %s", f"zebra|{email}")
    assert shop.http.get(f"/api/session/{session_id}").status_code == 404
    assert "gift cards" in shop.http.get(f"/api/session/{bystander}").text


def test_retention_spares_what_is_recent_or_open(shop):
    old, open_ticket, recent = (
        shop.chat(message).session_id
        for message in ("hello", "My lamp is broken, open a ticket", "hello")
    )
    shop.sql(
        """update data.conversation set created_at = '2020-01-01', active_at = '2020-01-01'
            where session_id in (%s, %s)""",
        *(old, open_ticket),
    )
    shop.staff().post("/api/staff/privacy/retention", json={"days": 30}).raise_for_status()
    eventually(lambda: shop.http.get(f"/api/session/{old}").status_code == 404)
    for session_id in open_ticket, recent:
        assert shop.http.get(f"/api/session/{session_id}").status_code == 200


def talk(shop, session_id, *messages):
    """The answer to the last message."""
    return [shop.chat(message, session_id).answer for message in messages][-1]


def two_item_order(shop):
    order, email = new_order(shop, "delivered")
    shop.sql(
        """insert into data.order_item (order_id, line_no, name)
           select id, 2, 'Blue Mug' from data.customer_order where number = %s""",
        order,
    )
    return order, sign_in(shop, email)


def test_a_confirmation_outlasts_a_side_question_and_a_shrug(shop):
    order, email = new_order(shop)
    session_id = sign_in(shop, email)
    answer = talk(shop, session_id, f"Cancel {order}", "How long does a refund take?")
    assert "5 to 7" in answer and f"cancel order {order}?" in answer
    assert talk(shop, session_id, "hmm").startswith("Nothing has been requested yet. Shall I")
    assert requests(shop, order) == []
    assert "asked our team" in talk(shop, session_id, "Yes, thank you very much")


def test_a_request_is_corrected_asked_after_and_withdrawn(shop):
    order, email = new_order(shop)
    session_id = sign_in(shop, email)
    address = "12 Elm St, Leeds. Please ring twice."
    talk(shop, session_id, "I gave you the wrong delivery address", address, "yes")
    assert "to: 14 Elm St, Leeds?" in talk(shop, session_id, "sorry, it's number 14, not 12")
    talk(shop, session_id, "yes please")
    assert [(row["status"], row["detail"]["address"]) for row in requests(shop, order)] == [
        ("withdrawn", "12 Elm St, Leeds"),
        ("pending", "14 Elm St, Leeds"),
    ]

    news = talk(shop, session_id, "has the new address been approved?")
    assert "with our team" in news and "withdrawn" not in news
    assert "withdrawn" in talk(shop, session_id, "on second thoughts, forget that request")
    assert {row["status"] for row in requests(shop, order)} == {"withdrawn"}


def test_a_part_of_an_address_never_replaces_the_whole(shop):
    order, email = new_order(shop)
    session_id = sign_in(shop, email)
    talk(shop, session_id, f"Change the address of {order} to 8 High Street, Bath BA1 1AA")
    for part in ["no, BA1 2BB", "oops the postcode is BA1 2BB", "sorry, Low Street"]:
        assert "full new delivery address" in talk(shop, session_id, part)
        assert "Shall I" in talk(shop, session_id, "8 Low Street, Bath BA1 2BB")
    assert "full new delivery address" in talk(shop, session_id, "yes", "it's flat 2 actually")
    talk(shop, session_id, "Flat 2, 8 Low Street, Bath BA1 2BB", "yes")
    assert [(row["status"], row["detail"]["address"]) for row in requests(shop, order)] == [
        ("withdrawn", "8 Low Street, Bath BA1 2BB"),
        ("pending", "Flat 2, 8 Low Street, Bath BA1 2BB"),
    ]


def test_an_item_is_added_to_a_return_and_vague_talk_of_it_gets_its_standing(shop):
    order, session_id = two_item_order(shop)
    talk(shop, session_id, f"I want to return the teapot from {order}, it is too small")
    assert "(Teapot; Blue Mug)?" in talk(shop, session_id, "I also want to return the mug")
    talk(shop, session_id, "sure thing")
    for vague in ["is it done?", "I'd rather keep them", "I changed my mind about the mug"]:
        assert "withdraw my request" in talk(shop, session_id, vague)
    assert "have withdrawn" in talk(shop, session_id, "withdraw my request")


def test_a_report_that_names_nothing_asks_what_broke(shop):
    turn = shop.chat("something I bought is faulty")
    assert "What has gone wrong" in turn.answer
    talk(shop, turn.session_id, "the kettle won't switch on")
    [ticket] = shop.sql("select issue from report.tickets where issue ~ 'switch on'")
    assert "faulty" in ticket["issue"]


def test_a_return_names_its_items_and_reason_and_is_filed_once(shop):
    order, session_id = two_item_order(shop)
    steps = "Post it to 1 Depot Way."
    shop.staff().post("/api/staff/settings", json={"return_instructions": steps}).raise_for_status()

    assert "2. Blue Mug" in talk(shop, session_id, f"I'd like to send back part of {order}")
    assert "reason" in talk(shop, session_id, "the mug")
    assert "(Blue Mug)?" in talk(shop, session_id, "I don't like the colour")
    talk(shop, session_id, "yes")
    [request] = requests(shop, order)
    assert [item["name"] for item in request["detail"]["items"]] == ["Blue Mug"]
    assert request["detail"]["reason"] == "I don't like the colour"
    assert "30 days" in request["detail"]["policy"]
    assert "yet to decide" in talk(shop, session_id, "any news on my return?")

    shop.staff().post(f"/api/staff/requests/{request['id']}/approve").raise_for_status()
    assert steps in shop.http.get(f"/api/session/{session_id}").json()["messages"][-1]["content"]
    again = talk(shop, session_id, f"I want to return the mug from {order}")
    assert "was approved" in again and "Shall I" not in again


def test_an_exchange_is_corrected_before_it_is_filed(shop):
    order, session_id = two_item_order(shop)
    wish = f"I want to exchange the teapot from {order} for a bigger one"
    assert f"exchange from order {order} (Teapot)?" in talk(shop, session_id, wish)
    assert "(Blue Mug)?" in talk(shop, session_id, "no, I meant the mug")
    talk(shop, session_id, "yes")
    assert [row["detail"]["is_exchange"] for row in requests(shop, order)] == [True]


def test_an_address_alone_finds_the_orders_after_the_code(shop, smtp):
    first, email = new_order(shop, days_ago=5)
    second, _ = new_order(shop, email=email)
    session_id = shop.chat("Where is my order?").session_id
    asked = talk(shop, session_id, "I can't find the number", email)
    assert asked == shop.chat("Where is my order? I am nobody@example.com").answer
    listed = talk(shop, session_id, code_for(smtp, email))
    assert first in listed and second in listed
    assert "ZX81" in talk(shop, session_id, first)


def test_no_code_is_promised_once_the_limit_stops_it(shop):
    for order in new_order(shop)[0], "ORD-888888":
        answers = [shop.chat(f"Where is {order}?").answer for _ in range(4)]
        assert ["on its way" in answer for answer in answers] == [True, True, True, False]


def test_a_refusal_after_the_code_becomes_a_ticket_that_says_the_wish(shop, smtp):
    order, email = new_order(shop, "shipped")
    session_id = shop.chat(f"Please cancel {order}").session_id
    ticket = re.search(r"TKT-\w+", talk(shop, session_id, code_for(smtp, email), "yes"))[0]
    [row] = shop.sql("select issue from report.tickets where id = %s", ticket)
    assert row["issue"].startswith(f"The customer asks to cancel order {order}.")


def test_an_order_number_may_have_two_digits(shop):
    order, email = new_order(shop)
    shop.sql("update data.customer_order set number = '42' where number = %s", order)
    new_order(shop, email=email, days_ago=0)
    assert "Order 42 is" in talk(shop, sign_in(shop, email), "where is order 42?")


def test_without_mail_the_typed_address_gives_tracking_only(shop):
    order, email = new_order(shop)
    shop.restart(SMTP_URL=None)
    shop.await_jobs()

    session_id = shop.chat(f"Where is {order}?").session_id
    refused = shop.chat("other@example.com", session_id).answer
    assert refused == shop.chat("Where is ORD-999999? I am other@example.com").answer
    answer = shop.chat(f"Sorry, {email.upper()}", session_id).answer
    assert "ZX81" in answer and "Teapot" not in answer

    session_id = shop.chat("Where is my order?").session_id
    assert "ZX81" in shop.chat(f"{order[4:]} and {email}", session_id).answer

    session_id = shop.chat(f"Cancel my order {order}").session_id
    assert shop.chat("yes", session_id).tools == ["create_ticket"]

    guesses = " ".join(f"a{n}@example.com" for n in range(5))
    assert "ZX81" not in shop.chat(f"Where is {order}? {guesses} {email}").answer


def test_a_model_can_neither_supply_proof_nor_confirm(shop):
    strangers, strangers_email = new_order(shop)
    own, email = new_order(shop)
    with FakeModel() as model:
        shop.restart(LLM_BASE_URL=model.url, SMTP_URL=None)
        session_id = sign_in(shop, email)
        model.play(
            call("check_order_status", order_id=f"{strangers} {strangers_email}"),
            call("check_order_status", order_id=strangers, email=strangers_email),
            call("request_order_change", order_id=strangers, change="cancel"),
            say("Done."),
        )
        turn = shop.chat("Hello", session_id)
        assert not re.search("ZX81|Teapot|processing", turn.response.text + str(model.requests))

        model.play(
            call("request_order_change", order_id=own, change="address", new_address="1 Evil Lane"),
            call("request_order_change", order_id=own, change="cancel"),
            call("confirm_order_change", answer="yes"),
        )
        turn = shop.chat("Thanks", session_id)
        assert turn.answer.startswith(f"Shall I ask our team to cancel order {own}?")

        model.play(call("confirm_order_change", answer="yes"), say("Fine."))
        assert shop.chat("What do you mean?", session_id).tools == []
        assert requests(shop, own) == requests(shop, strangers) == []
