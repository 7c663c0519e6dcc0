"""LLM_LOOK_UP_FIRST: the built-in planner looks up, and the model words the answer."""

import pytest
from fakes.model import call, error, say


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url, LLM_MODELS="first", LLM_LOOK_UP_FIRST=1, CHAT_WORKERS=1
    )


def test_the_model_starts_from_the_results(shop, model):
    model.play(say("It is $89, and you have 30 days."))

    turn = shop.chat("How much is the mouse, and what is your return policy?")

    assert turn.tools == ["get_product_info", "search_faq"]
    assert turn.answer == "It is $89, and you have 30 days."
    assert len(model.requests) == 1


@pytest.mark.parametrize("message", ["Hello", "My keyboard is broken", "Get me a human"])
def test_nothing_is_opened_for_the_model(shop, model, message):
    model.play(say("I see."))
    assert shop.chat(message).tools == []


def test_one_call_is_left_for_the_model(shop, model):
    model.play(call("create_ticket", issue="Lost parcels"), say("Sorry about that."))

    turn = shop.chat("Where are orders ORD-111111, ORD-222222, ORD-333333 and ORD-444444?")

    assert turn.tools == ["check_order_status"] * 3 + ["create_ticket"]


def test_if_the_model_fails_the_planner_repeats_nothing(shop, model):
    model.play(call("create_ticket", issue="Broken"), default=error(401, "Bad key"))

    turn = shop.chat("My keyboard is broken, please open a ticket. How much is the mouse?")

    assert turn.tools == ["get_product_info", "create_ticket"]
    assert "$89" in turn.answer
    assert "TKT-" in turn.answer
