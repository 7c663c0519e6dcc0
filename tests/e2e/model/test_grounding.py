"""The defaults: the built-in planner looks up, and the model says only what that bears out."""

import pytest
from fakes.model import call, error, say, text
from fakes.model_scenes import ANSWER, QUESTION, ever_shown

UNKNOWN = "Do you run pottery classes for toddlers?"


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url,
        LLM_MODELS="first",
        CHAT_WORKERS=1,
        LLM_LOOK_UP_FIRST=None,
        LLM_GROUNDING=None,
    )


def test_the_model_starts_from_the_results(shop, model):
    model.play(say("It is $89, and you have 30 days."))

    turn = shop.chat("How much is the mouse, and what is your return policy?")

    assert turn.tools[0] == "get_product_info"
    assert turn.answer == "It is $89, and you have 30 days."
    assert len(model.requests) == 1


@pytest.mark.parametrize("message", ["Hello", "My keyboard is broken"])
def test_nothing_is_opened_for_the_model(shop, model, message):
    model.play(say("I see."))
    assert "create_ticket" not in shop.chat(message).tools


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


def test_if_the_model_fails_both_parts_are_answered(shop, model):
    model.play(default=error(401, "Bad key"))
    answer = shop.chat("What is your return policy? And where is my order?").answer
    assert "30 days" in answer and "order number" in answer


def latest(shop, table):
    return shop.sql(f"select * from data.{table} where turn_id = (select max(id) from data.turn)")


def test_nothing_found_never_becomes_no(shop, model):
    model.play(call("search_faq", query=UNKNOWN + "?"), default=say("No, we run no classes."))
    turn = shop.chat(UNKNOWN)

    assert "No," not in ever_shown(turn) + turn.answer and "ticket" in turn.answer
    assert "pottery" in latest(shop, "unanswered_question")[0]["question"]
    [catch] = latest(shop, "fact_catch")
    assert (catch["kind"], catch["answer"]) == ("statement", "No, we run no classes.")


def test_a_question_that_the_passages_do_not_settle_is_listed(shop, model):
    model.play(say("I don't know. Shall I open a ticket?"))
    assert "30 days" in shop.chat(QUESTION).answer, "the passage that the model overlooked"
    assert latest(shop, "unanswered_question")[0]["question"] == QUESTION


def test_a_model_that_gives_up_leaves_the_passage_to_the_planner(shop, model):
    model.play(say("I'm unable to go into that."))
    assert "30 days" in shop.chat(QUESTION).answer
    model.play(say("I don't know."))
    assert "1234567890" in shop.chat("Where is ORD-482910?").answer


def test_an_answer_that_only_repeats_the_question_gives_way_to_the_shops_words(shop, model):
    model.play(say("The trolley comes bundled with the laptop."))
    assert "trolley" not in shop.chat("Does a trolley come bundled with the laptop?").answer


def test_the_model_reads_the_entry_that_lost_the_vote_too(shop, model):
    for number in 2191, 3810, 9090:
        model.play(call("search_faq", query=f"return policy refund-{number}"), say("I see."))
        assert "30 days" in shop.chat("Hello").of("tool_result")[0]["output"]


def test_a_model_that_gives_up_before_any_look_up_leaves_the_turn_to_the_planner(shop, model):
    model.play(default=say("I don't know. Could you provide more?"))
    assert "order number" in shop.chat("has my order been sent yet").answer


def test_a_missing_parcel_gets_the_offer_of_a_ticket(shop, model):
    model.play(default=say("It is on its way."))
    offer = shop.chat("ORD-482910 should have come last week and still hasn't arrived")
    assert "ticket" in offer.answer and offer.tokens == offer.answer
    assert "TKT-" in shop.chat("yes please", offer.session_id).answer


def test_a_product_may_be_called_by_its_category(shop, model):
    model.play(say("Yes, the mouse is wireless."))
    assert shop.chat("is the mouse wireless").answer == "Yes, the mouse is wireless."


def test_the_question_is_repeated_after_the_passages(shop, model):
    model.play(say(ANSWER))
    shop.chat(QUESTION)
    result = model.requests[0]["messages"][-1]["content"]
    assert result.index("30 days") < result.rindex(QUESTION)


@pytest.mark.parametrize("wish", ["I want to talk to a person", "Posso parlare con una persona?"])
def test_a_wish_for_a_person_does_not_depend_on_the_model(shop, model, wish):
    model.play(default=say("Hm."))
    assert shop.chat(wish).tools == ["escalate_to_human"]


def test_with_nothing_found_the_model_may_say_so_itself(shop, model):
    model.play(say("I don't know. Shall I open a ticket?"))
    assert shop.chat(UNKNOWN).answer.startswith("I don't know")


def test_a_name_that_starts_with_no_is_no_denial(shop, model):
    model.play(say("Our No-Quibble rule for sending parcels is 30 days."))
    assert "No-Quibble" in shop.chat("What is your return policy for sending parcels?").answer


def test_a_sentence_with_little_support_is_shown_and_marked(shop, model):
    model.play(say(f"{ANSWER} Couriers collect bulky furniture kerbside."))
    assert "kerbside" in shop.chat(QUESTION).answer
    assert [mark["sentence"] for mark in latest(shop, "review_mark")] == [
        "Couriers collect bulky furniture kerbside"
    ]


@pytest.mark.parametrize(
    "deed", [call("create_ticket", issue="Cracked"), call("escalate_to_human", reason="Upset")]
)
def test_a_deed_is_stated_with_its_reference(shop, model, deed):
    model.play(deed, say("Thank you."))
    turn = shop.chat("My screen is cracked")
    assert "TKT-" in turn.answer and turn.tokens == turn.answer


def test_a_request_that_was_not_filed_cannot_be_claimed(shop, model):
    model.play(default=say("All set, your cancellation request is in."))
    turn = shop.chat("Where is ORD-482910? Actually, cancel it")
    assert "request is in" not in ever_shown(turn) + turn.answer

    model.play(default=say("That's sorted for you."))
    assert "sorted" not in shop.chat("Where is ORD-482910? Actually, cancel it").answer


def test_a_foreign_question_is_searched_in_the_shops_language(shop, model):
    model.play(call("search_faq", query="return policy"), say("Sie haben 30 Tage Zeit."))
    turn = shop.chat("Wie lange kann ich die Ware zurückgeben?")

    assert [event["input"] for event in turn.of("tool_call")] == [{"query": "return policy"}]
    assert "answer in German" in model.requests[0]["messages"][-1]["content"]
    assert turn.answer == "Sie haben 30 Tage Zeit."

    model.play(call("search_faq", query=UNKNOWN), say("Nein, das bieten wir nicht an."))
    answer = shop.chat("Habt ihr auch Töpferkurse für Kinder?").answer
    assert answer.startswith("Das weiß ich leider nicht")


def test_a_model_that_does_not_search_is_asked_to_translate(shop, model):
    model.play(say("I don't know."), text("What is your return policy?"), say("Sie haben 30 Tage."))
    turn = shop.chat("Wie lange kann ich die Ware zurückgeben?")

    assert turn.tools == ["search_faq"]
    assert turn.tokens == turn.answer == "Sie haben 30 Tage."
    assert latest(shop, "unanswered_question") == []


def test_so_is_one_that_looks_for_an_order_instead(shop, model):
    astray = call("check_order_status", order_id="latest")
    model.play(astray, say("Hm."), text("What is your return policy?"), say("Sie haben 30 Tage."))
    turn = shop.chat("Wie lange kann ich die Ware zurückgeben?")

    assert turn.tools == ["check_order_status", "search_faq"]
    assert turn.answer == "Sie haben 30 Tage."


def test_the_owner_sets_house_rules(shop, model):
    path, rules = "/api/staff/model", {"house_rules": "Sign off as Sam.", "language": "de"}
    assert shop.staff("staff").post(path, json=rules).status_code == 403
    assert shop.staff().post(path, json={"language": "German"}).status_code == 400
    assert shop.staff().post(path, json={"house_rules": "x" * 1001}).status_code >= 400
    assert shop.staff().post(path, json=rules).json()["house_rules"] == "Sign off as Sam."
    shop.chat("Hello")
    shop.staff().post(path, json={"house_rules": "", "language": "en"})

    instructions = model.requests[0]["messages"][0]["content"]
    assert "Sign off as Sam." in instructions and "search in German" in instructions
