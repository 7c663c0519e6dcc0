"""What a model writes becomes a call, an answer or a correction, and nothing else shows."""

import json
import threading

import pytest
from fakes.model import (
    call,
    delta,
    native_call,
    say,
    stream,
    text,
    words,
)
from fakes.model_scenes import (
    ANSWER,
    KEY,
    LOOK_UP,
    QUESTION,
    asked,
    ever_shown,
    last_message,
    read_until,
    resting,
    switches,
)
from harness import ROOT

CASES = [json.loads(line) for line in (ROOT / "tests/cases/model-outputs.jsonl").open()]


@pytest.fixture(scope="module")
def text_shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url, LLM_MODELS="first", LLM_TOOL_MODE="text", CHAT_WORKERS=1
    )


def test_a_native_turn(shop, model):
    model.play(LOOK_UP, say(ANSWER))
    turn = shop.chat(QUESTION)

    assert (turn.tools, turn.tokens, turn.answer) == (["search_faq"], ANSWER, ANSWER)
    *_, made, result = model.requests[1]["messages"]
    assert json.loads(made["tool_calls"][0]["function"]["arguments"]) == {"query": "return policy"}
    assert result == {
        "role": "tool",
        "tool_call_id": made["tool_calls"][0]["id"],
        "content": turn.of("tool_result")[0]["output"],
    }
    assert model.request_headers[0]["Authorization"] == f"Bearer {KEY}"
    assert shop.sql(
        "select model, prompt_tokens, completion_tokens from data.turn order by id desc limit 1"
    ) == [{"model": "first", "prompt_tokens": 200, "completion_tokens": 20}]


def test_a_text_turn_keeps_its_connection(text_shop, model):
    text_shop.chat("Hello")
    model.play(LOOK_UP, say(ANSWER))
    turn = text_shop.chat(QUESTION)

    assert (turn.tools, turn.tokens) == (["search_faq"], ANSWER)
    assert turn.of("thought")[0]["content"] == "I need search_faq."
    assert "tools" not in model.requests[0]
    assert last_message(model)["role"] == "user"
    assert last_message(model)["content"].startswith("Observation: ")
    assert (len(model.requests), len(model.connections)) == (2, 1)


@pytest.mark.parametrize("which", ["shop", "text_shop"])
def test_each_request_begins_with_the_last(request, which, model):
    shop = request.getfixturevalue(which)
    model.play(call("get_product_info", product_name="laptop"), say("We have it."), say("Yes."))
    shop.chat("And its warranty?", shop.chat("Any laptops?").session_id)

    one, two, three = (request["messages"] for request in model.requests)
    assert two[: len(one)] == one and three[: len(two)] == two
    assert "2 years" in json.dumps(three)


@pytest.mark.parametrize("which", ["shop", "text_shop"])
def test_every_kind_of_reply(request, which, model):
    shop = request.getfixturevalue(which)
    for case in CASES:
        model.play(stream(*(delta(content=letter) for letter in case["output"])), say("Done."))
        turn, expect = shop.chat("Hello, about ORD-482910"), case["expect"]

        calls = [(event["name"], event["input"]) for event in turn.of("tool_call")]
        assert calls == ([(expect["tool"], expect["input"])] if "tool" in expect else []), case
        assert turn.tokens == turn.answer == expect.get("answer", "Done."), case
        assert not turn.of("answer_reset"), case


@pytest.mark.parametrize("opening", ["Hello there", "Thought: Greet.\nFinal Answer: Hello there"])
def test_the_answer_streams_while_the_model_writes(shop, model, opening):
    go_on = threading.Event()
    model.play(stream(*words(opening + " my friend"), go_on, delta(content=".")))
    with shop.http.stream("POST", "/api/chat", json={"message": "Hi"}) as response:
        lines = response.iter_lines()
        read_until(lines, "Hello")
        assert shop.sql("select id from data.turn where finished_at is null")
        go_on.set()
        read_until(lines, '"done"')


@pytest.mark.parametrize(
    "opening, ending",
    [
        ("Checking now.", delta(content='\nAction: search_faq("returns")')),
        (
            "Checking now.",
            delta(tool_calls=[{"function": {"name": "search_faq", "arguments": "x"}}]),
        ),
        ("They said hello.", delta(content="</think>Hello!")),
    ],
)
def test_what_comes_before_a_call_or_a_lone_tag_never_shows(shop, model, opening, ending):
    model.play(stream(*words(opening), 0.05, ending), say("Hello!"))
    assert ever_shown(shop.chat("Hi")) == "Hello!"


def test_long_reasoning_is_told_by_its_words(shop, model):
    model.play(
        stream(*words("So the user"), 1, *words(" says hello"), 0.05, *words("</think>Hello!"))
    )
    assert ever_shown(shop.chat("Hi")) == "Hello!"


def test_unopened_reasoning_is_held_back_once_it_has_slipped_out(shop, model):
    thinker = stream(*words("SECRET plans made"), 0.1, *words("</think>Hello!"))
    model.play(LOOK_UP, thinker, LOOK_UP, thinker)
    assert shop.chat("Hi").tokens == "Hello!"
    assert ever_shown(shop.chat("Hi")) == "Hello!"


def test_reasoning_before_a_call_warns_of_reasoning_before_the_answer(shop, model):
    look_up = delta(tool_calls=[{"function": {"name": "search_faq", "arguments": "returns"}}])
    model.play(
        stream(*words("Plans</think>"), look_up),
        stream(*words("SECRET plans made"), 0.1, *words("</think>Hello!")),
    )
    assert ever_shown(shop.chat("Hi")) == "Hello!"


def test_a_routers_tool_is_shown_to_the_model_but_not_offered(shop, model):
    model.play(call("create_ticket", issue="Cracked screen"))
    session = shop.chat("My screen is cracked").session_id
    model.play(call("save_contact", email="other@example.com"), say("Thank you."))
    turn = shop.chat("me@example.com", session)

    assert (turn.tools, turn.answer) == (["save_contact"], "Thank you.")
    assert last_message(model, 0)["content"] == turn.of("tool_result")[0]["output"]
    assert "save_contact" not in json.dumps(model.requests[0]["tools"])
    assert "no such tool" in last_message(model)["content"]


BAD_REPLIES = {
    "unknown tool": (native_call("issue refund", "{}"), "no such tool"),
    "missing argument": (native_call("search_faq", ""), '"query" is missing'),
    "cut call": (native_call("search_faq", '{"query": "ret'), "complete JSON"),
    "cut answer": (text("You may ret", finish="length"), "cut off"),
    "only reasoning": (stream(delta(reasoning="Hmm")), "no answer"),
}


@pytest.mark.parametrize("reply, reason", BAD_REPLIES.values(), ids=BAD_REPLIES)
def test_a_bad_reply_goes_back_with_the_reason_a_few_times(shop, model, reply, reason):
    model.play(default=reply)
    turn = shop.chat(QUESTION)

    assert reason in last_message(model, 1)["content"]
    assert asked(model) == ["first"] * 3 + ["second"] * 3
    assert "30 days" in turn.answer and turn.tokens == turn.answer
    assert resting(shop) == []


def test_an_identical_call_runs_once(shop, model):
    model.play(default=call("create_ticket", issue="The screen is cracked"))
    turn = shop.chat("My screen is cracked")

    assert turn.tools == ["create_ticket"]
    assert "already" in last_message(model)["content"]
    assert "TKT-" in turn.answer


@pytest.mark.parametrize("obeys", [True, False])
def test_the_limit_on_calls_still_ends_in_an_answer(shop, model, obeys):
    products = ["laptop", "mouse", "monitor", "charger"]
    model.play(
        *(call("get_product_info", product_name=name) for name in products),
        default=say("The laptop is $1,299.") if obeys else LOOK_UP,
    )
    turn = shop.chat("How much are the laptop, mouse, monitor and charger?")

    assert turn.tools == ["get_product_info"] * 4
    assert model.requests[4]["tool_choice"] == "none"
    assert "$1,299" in turn.answer


def test_an_unsupported_figure_is_corrected_once_and_then_left_to_the_planner(shop, model):
    look_up, lie = call("get_product_info", product_name="laptop"), say("It costs just $999 now.")
    model.play(look_up, lie, say("It costs $1,299."))
    turn = shop.chat("How much is the laptop?")
    assert turn.tokens == "It costs $1,299." and "999" not in ever_shown(turn)
    assert "$999" in last_message(model)["content"]

    model.play(look_up, default=lie)
    turn = shop.chat("How much is the laptop?")
    assert (asked(model), switches(turn)) == (["first"] * 3, [("first", "builtin")])
    assert "$1,299" in turn.answer and "999" not in ever_shown(turn)


def test_a_caught_answer_is_not_waited_for(shop, model):
    endless = [part for word in words(" and so on" * 300) for part in (word, 0.1)]
    model.play(LOOK_UP, stream(*words("You have 90 days"), *endless), say(ANSWER))
    turn = shop.chat(QUESTION)

    assert (turn.tokens, switches(turn)) == (ANSWER, [])
    assert model.requests[2]["messages"][-2]["content"].count("and so on") < 100
