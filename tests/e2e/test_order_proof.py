"""Proof that an order is the customer's: a mailed code, or the shop's own sign-in."""

import re
import uuid

import pytest
from fakes.model import call, say
from harness.buyers import code_for, identity, new_order, requests, sign_in, talk


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


def wrong(code):
    return f"{(int(code) + 1) % 1_000_000:06}"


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


def test_an_order_number_may_have_two_digits(shop):
    order, email = new_order(shop)
    shop.sql("update data.customer_order set number = '42' where number = %s", order)
    new_order(shop, email=email, days_ago=0)
    assert "Order 42 is" in talk(shop, sign_in(shop, email), "where is order 42?")


def test_without_mail_the_typed_address_gives_tracking_only(start_shop):
    shop = start_shop(ORDER_LOOKUP="verified")
    order, email = new_order(shop)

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


def test_a_model_can_neither_supply_proof_nor_confirm(start_shop, model):
    shop = start_shop(ORDER_LOOKUP="verified", LLM_BASE_URL=model.url)
    strangers, strangers_email = new_order(shop)
    own, email = new_order(shop)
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
