"""A customer's requests to cancel, readdress or return an order."""

import re

import pytest
from harness.buyers import code_for, new_order, requests, sign_in, talk


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


def status_of(shop, order):
    return shop.sql("select status from report.orders where id = %s", order)[0]["status"]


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


def test_a_refusal_after_the_code_becomes_a_ticket_that_says_the_wish(shop, smtp):
    order, email = new_order(shop, "shipped")
    session_id = shop.chat(f"Please cancel {order}").session_id
    ticket = re.search(r"TKT-\w+", talk(shop, session_id, code_for(smtp, email), "yes"))[0]
    [row] = shop.sql("select issue from report.tickets where id = %s", ticket)
    assert row["issue"].startswith(f"The customer asks to cancel order {order}.")
