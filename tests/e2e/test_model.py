"""A model drives the loop, through real servers' habits and failures."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fakes.model import (
    CUT,
    DONE,
    FakeModel,
    Reply,
    call,
    delta,
    document,
    error,
    hang,
    native_call,
    say,
    stream,
    text,
    usage,
    words,
)
from harness import ROOT, eventually, free_port

KEY = "sk-test-not-a-real-key"
QUESTION = "What is your return policy?"
LOOK_UP = call("search_faq", query="return policy")
ANSWER = "You may return it within 30 days."
CASES = [json.loads(line) for line in (ROOT / "tests/cases/model-outputs.jsonl").open()]


@pytest.fixture(scope="module")
def model():
    with FakeModel() as server:
        yield server


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url,
        LLM_API_KEY=KEY,
        LLM_MODELS="first,second",
        LLM_DAILY_TOKENS=10_000_000,
        CHAT_WORKERS=2,
    )


@pytest.fixture(scope="module")
def hasty_shop(start_shop, model):
    """One model in text mode, and little patience."""
    return start_shop(
        LLM_BASE_URL=model.url,
        LLM_MODELS="first",
        LLM_TOOL_MODE="text",
        LLM_TIMEOUT_S=2,
        TURN_TIMEOUT_S=6,
        CHAT_WORKERS=1,
    )


@pytest.fixture(autouse=True)
def start_afresh(running_shops, model):
    model.play()
    for running in running_shops:
        running.sql("delete from data.model_state")
        running.sql("delete from data.token_spend")


def asked(model):
    return [request["model"] for request in model.requests]


def last_message(model, request=-1):
    return model.requests[request]["messages"][-1]


def switches(turn):
    return [(event["from"], event["to"]) for event in turn.of("model_switch")]


def ever_shown(turn):
    return "".join(event["content"] for event in turn.of("token", "thought"))


def resting(shop):
    return [
        row["model"] for row in shop.sql("select * from data.model_state where down_until > now()")
    ]


def only_first(reply):
    return lambda body: reply if body["model"] == "first" else say("Hello!")


def read_until(lines, wanted):
    assert any(wanted in line for line in lines)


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


def test_a_text_turn_keeps_its_connection(hasty_shop, model):
    hasty_shop.chat("Hello")
    connections = model.connections
    model.play(LOOK_UP, say(ANSWER))
    turn = hasty_shop.chat(QUESTION)

    assert (turn.tools, turn.tokens) == (["search_faq"], ANSWER)
    assert turn.of("thought")[0]["content"] == "I need search_faq."
    assert "tools" not in model.requests[0]
    assert last_message(model)["role"] == "user"
    assert last_message(model)["content"].startswith("Observation: ")
    assert model.connections == connections


@pytest.mark.parametrize("which", ["shop", "hasty_shop"])
def test_each_request_begins_with_the_last(request, which, model):
    shop = request.getfixturevalue(which)
    model.play(call("get_product_info", product_name="laptop"), say("We have it."), say("Yes."))
    shop.chat("And its warranty?", shop.chat("Any laptops?").session_id)

    one, two, three = (request["messages"] for request in model.requests)
    assert two[: len(one)] == one and three[: len(two)] == two
    assert "2 years" in json.dumps(three)


@pytest.mark.parametrize("which", ["shop", "hasty_shop"])
def test_every_kind_of_reply(request, which, model):
    shop = request.getfixturevalue(which)
    for case in CASES:
        model.play(stream(*(delta(content=letter) for letter in case["output"])), say("Done."))
        turn, expect = shop.chat("Hello, about ORD-482910"), case["expect"]

        calls = [(event["name"], event["input"]) for event in turn.of("tool_call")]
        assert calls == ([(expect["tool"], expect["input"])] if "tool" in expect else []), case
        assert turn.tokens == turn.answer == expect.get("answer", "Done."), case
        if which == "hasty_shop" or case["kind"] not in ("preamble", "think-close-only"):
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


def fragments(*parts):
    return stream(*(delta(tool_calls=[part]) for part in parts), finish="tool_calls")


NAMED = {"name": "search_faq", "arguments": '{"query": '}
REST = {"arguments": '"returns"}'}
WHOLE = {"name": "search_faq", "arguments": '{"query": "returns"}'}
HABITS = {
    "no index": fragments({"id": "a", "function": NAMED}, {"function": REST}),
    "index from one, empty id": fragments(
        {"index": 1, "id": "a", "function": NAMED}, {"index": 1, "id": "", "function": REST}
    ),
    "index reused": fragments(
        {"index": 0, "id": "a", "function": WHOLE},
        {"index": 0, "id": "b", "function": {"name": "search_faq", "arguments": '{"query": "x"}'}},
    ),
    "finish reason stop": stream(delta(tool_calls=[{"function": WHOLE}])),
    "function_call": stream(delta(function_call=WHOLE), finish="function_call"),
    "keep-alives and reasoning": stream(
        b": OPENROUTER PROCESSING\r\n\r\n",
        delta(reasoning="SECRET", content=""),
        delta(reasoning_content="SECRET", refusal=None, tool_calls=None),
        delta(tool_calls=[{"function": WHOLE}]),
    ),
    "not streamed": document({"choices": [{"message": {"tool_calls": [{"function": WHOLE}]}}]}),
    "no [DONE]": Reply([delta("tool_calls", tool_calls=[{"function": WHOLE}])]),
    "runs on after its call": text(
        'Action: search_faq\nAction Input: {"query": "returns"}\nObservation:' + " SECRET" * 900
    ),
}


@pytest.mark.parametrize("reply", HABITS.values(), ids=HABITS)
def test_a_servers_habits(shop, model, reply):
    model.play(reply, say(ANSWER))
    turn = shop.chat(QUESTION)

    assert [event["input"] for event in turn.of("tool_call")] == [{"query": "returns"}]
    assert (turn.answer, asked(model)) == (ANSWER, ["first", "first"])
    assert "SECRET" not in turn.response.text


def test_tokens_that_the_server_does_not_count_are_estimated(shop, model):
    model.play(Reply([*words("Hello!"), delta("stop"), DONE]))
    assert shop.chat("Hi").done["analytics"]["total_tokens"] > 100


def test_unopened_reasoning_is_held_back_once_a_model_is_known_for_it(shop, model):
    model.play(default=stream(*words("SECRET plans made"), 0.1, *words("</think>Hello!")))
    assert shop.chat("Hi").tokens == "Hello!"
    assert ever_shown(shop.chat("Hi")) == "Hello!"


def has(field):
    return lambda body: field in body


def has_system_role(body):
    return any(message["role"] == "system" for message in body["messages"])


DROPPED_TOOLS = Reply([(ROOT / "tests/cases/streams/llama-cpp-drops-tools.sse").read_bytes()])
REFUSALS = {
    "llama.cpp, silently": (has("tools"), DROPPED_TOOLS),
    "vLLM": (
        has("tools"),
        document(
            {"object": "error", "message": '"auto" tool choice requires --enable-auto-tool-choice'},
            400,
        ),
    ),
    "Ollama": (has("tools"), error(400, "library/gemma does not support tools")),
    "llama.cpp": (has("tools"), error(500, "tools param requires --jinja flag")),
    "OpenRouter": (has("tools"), error(404, "No endpoints found that support tool use.")),
    "max_tokens": (has("max_tokens"), error(400, "Unsupported parameter.", param="max_tokens")),
    "temperature": (
        has("temperature"),
        error(400, "Unsupported value.", param="temperature", code=None),
    ),
    "stream_options": (has("stream_options"), error(422, "Unknown field stream_options")),
    "system role": (has_system_role, error(500, "System role not supported")),
}


@pytest.mark.parametrize("is_refused, refusal", REFUSALS.values(), ids=REFUSALS)
def test_what_a_server_refuses_is_left_out_and_remembered(shop, model, is_refused, refusal):
    model.play(default=lambda body: refusal if is_refused(body) else say("Hello!"))

    assert [shop.chat("Hi").answer for _ in range(3)] == ["Hello!"] * 3
    assert asked(model) == ["first"] * 4

    shop.sql("update data.model_state set learnt_at = now() - interval '1 day'")
    model.play()
    shop.chat("Hi")
    assert is_refused(model.requests[0])


def test_a_refused_stop_word_is_dropped(hasty_shop, model):
    model.play(error(400, "Unsupported parameter.", param="stop"), say("Hello!"))
    assert hasty_shop.chat("Hi").answer == "Hello!"
    assert ["stop" in request for request in model.requests] == [True, False]


def test_native_mode_never_falls_back_to_text(shop, model):
    model.play(default=error(400, "This model does not support tools"))
    assert "30 days" in shop.cli("ask", QUESTION, LLM_TOOL_MODE="native").stdout
    assert ["tools" in request for request in model.requests] == [True, True]


def test_a_server_that_passes_over_the_tools_gets_its_result_in_text(shop, model):
    model.play(text('Action: search_faq\nAction Input: {"query": "returns"}'), say(ANSWER))
    assert shop.chat(QUESTION).answer == ANSWER
    assert last_message(model)["content"].startswith("Observation: ")


def test_a_routers_tool_is_shown_to_the_model_but_not_offered(shop, model):
    model.play(call("create_ticket", issue="Cracked screen"))
    session = shop.chat("My screen is cracked").session_id
    model.play(call("save_contact", email="other@example.com"), say("Thank you."))
    turn = shop.chat("me@example.com", session)

    assert (turn.tools, turn.answer) == (["save_contact"], "Thank you.")
    assert last_message(model, 0)["content"] == turn.of("tool_result")[0]["output"]
    assert "save_contact" not in json.dumps(model.requests[0]["tools"])
    assert "no such tool" in last_message(model)["content"]


def test_a_quirk_that_did_not_help_is_forgotten(shop, model):
    model.play(default=only_first(error(400, "Bad input: 'my tools broke'")))
    assert switches(shop.chat("my tools broke")) == [("first", "second")]
    assert shop.sql("select * from data.model_state") == []


@pytest.mark.parametrize(
    "overflow",
    [
        error(400, "Too big.", type="exceed_context_size_error"),
        error(500, "Context size has been exceeded."),
        error(400, "Too big.", code="context_length_exceeded"),
    ],
)
def test_an_overflow_is_answered_with_less_history(shop, model, overflow):
    session = shop.chat("An old message").session_id
    model.play(default=lambda body: overflow if "old message" in str(body) else say("Hello!"))
    turn = shop.chat("A new one", session)

    assert (turn.answer, switches(turn)) == ("Hello!", [])
    assert last_message(model)["content"] == "A new one"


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


HALF = words("Half of the answer is")
FAULTS = {
    "HTML 503": document("<html>SECRET</html>", 503),
    "408": error(408, "SECRET"),
    "connection cut": Reply([*HALF, 0.05, CUT]),
    "Ollama's empty delta": Reply([*HALF, delta()]),
    "error event": Reply([*HALF, {"error": {"code": 502, "message": "SECRET"}}, DONE]),
    "llama.cpp's error line": Reply([*HALF, b'error: {"message": "SECRET"}\n\n', DONE]),
    "vLLM's error object": Reply([{"object": "error", "message": "SECRET"}, DONE]),
    "finish reason error": Reply([*HALF, delta("error"), usage(1, 1), DONE]),
    "error as the body": document({"error": {"code": 429, "message": "SECRET"}}),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_passing_fault_is_retried(shop, model, fault):
    model.play(fault, say("Hello!"))
    turn = shop.chat("Hi")

    assert turn.tokens == turn.answer == "Hello!"
    assert asked(model) == ["first", "first"]
    assert "SECRET" not in turn.response.text


def test_retry_after_is_honoured(shop, model):
    model.play(error(429, headers={"Retry-After": "1"}), say("Hello!"))
    started = time.monotonic()
    assert switches(shop.chat("Hi")) == []
    assert time.monotonic() - started >= 1


OUTAGES = {
    "500": (error(500), 3),
    "no credit": (document({"error": "You have exceeded your monthly credits."}, 402), 1),
    "not served": (error(400, "No provider.", code="model_not_supported"), 1),
    "wrong key": (error(401, f"Incorrect key {KEY}"), 1),
    "long Retry-After": (error(429, headers={"Retry-After": "600"}), 1),
}


@pytest.mark.parametrize("outage, tries", OUTAGES.values(), ids=OUTAGES)
def test_a_dead_model_is_passed_over_and_then_skipped(shop, model, outage, tries):
    model.play(default=only_first(outage))

    for turn in shop.chat("Hi"), shop.chat("Hi"):
        assert (turn.answer, switches(turn)) == ("Hello!", [("first", "second")])
    assert asked(model) == ["first"] * tries + ["second"] * 2
    assert KEY not in shop.log()


REJECTIONS = {
    "400": error(400, "Invalid input."),
    "moderation": error(403, "Your input was flagged."),
    "firewall": document("<html>Blocked</html>", 403),
    "content filter": text("Well", finish="content_filter"),
    "refusal": stream(delta(refusal="No.")),
    "overflow": error(500, "Context size has been exceeded."),
}


@pytest.mark.parametrize("rejection", REJECTIONS.values(), ids=REJECTIONS)
def test_one_customers_request_takes_no_model_from_the_others(shop, model, rejection):
    model.play(default=rejection)
    assert switches(shop.chat("Hi")) == [("first", "second"), ("second", "builtin")]
    assert resting(shop) == []


def test_one_turn_tries_a_rested_model_while_the_others_skip_it(shop, model):
    shop.sql("insert into data.model_state (model, down_until) values ('first', now())")
    go_on = threading.Event()
    model.play(stream(go_on, delta(content="I am back.")))
    with ThreadPoolExecutor() as pool:
        trial = pool.submit(shop.chat, "Hi")
        eventually(lambda: model.requests)
        shop.chat("Hi")
        go_on.set()
        assert trial.result().answer == "I am back."
    shop.chat("Hi")
    assert asked(model) == ["first", "second", "first"]


def test_the_planner_carries_on_from_the_results_so_far(shop, model):
    model.play(call("check_order_status", order_id="ORD-482910"), default=error(402))
    turn = shop.chat("Where is ORD-482910?", model="second")

    assert switches(turn) == [("second", "first"), ("first", "builtin")]
    assert turn.tools == ["check_order_status"] and "1234567890" in turn.answer


def test_past_the_daily_budget_the_planner_answers(shop, model):
    model.play(Reply([*words("Hello!"), usage(10_000_000, 1), DONE]))
    assert switches(shop.chat("Hi")) == []
    assert switches(shop.chat("Hi")) == [("first", "builtin")]
    assert len(model.requests) == 1


def test_a_silent_model_is_waited_for_once(hasty_shop, model):
    model.play(default=hang())
    assert all("30 days" in hasty_shop.chat(QUESTION).answer for _ in range(2))
    assert len(model.requests) == 1


def test_a_turn_has_heartbeats_and_a_deadline(hasty_shop, model):
    model.play(stream(*[delta(reasoning="Hmm"), 0.2] * 100))
    turn = hasty_shop.chat(QUESTION)

    assert "\n\n:" in turn.response.text
    assert "30 days" in turn.answer and switches(turn) == [("first", "builtin")]
    assert resting(hasty_shop) == []


def test_a_server_that_is_not_there(shop):
    gone = f"http://127.0.0.1:{free_port()}/v1"
    assert "30 days" in shop.cli("ask", QUESTION, LLM_BASE_URL=gone).stdout
    assert sorted(resting(shop)) == ["first", "second"]


def test_an_owner_can_test_the_models(shop, model):
    shop.sql("insert into data.model_state (model, down_until) values ('first', 'infinity')")
    model.play(error(400, "No tools here."), LOOK_UP, error(401, f"Incorrect key {KEY}"))
    assert shop.staff("staff").post("/api/staff/model/test").status_code == 403
    reply = shop.staff().post("/api/staff/model/test")

    first, second = reply.json()["models"]
    assert (first["ok"], first["mode"], first["warning"]) == (True, "text", None)
    assert not second["ok"] and "does not accept the API key" in second["error"]
    assert KEY not in reply.text and resting(shop) == []
