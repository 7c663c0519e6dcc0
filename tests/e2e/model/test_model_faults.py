"""A provider fails, and the customer still gets an answer."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fakes.model import (
    CUT,
    DONE,
    Reply,
    call,
    delta,
    document,
    error,
    hang,
    say,
    stream,
    text,
    usage,
    words,
)
from fakes.model_scenes import KEY, QUESTION, asked, only_first, read_until, resting, switches
from harness import eventually, free_port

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


def test_a_silent_model_is_waited_for_once(shop, model):
    model.play(default=only_first(hang()))
    shop.cli("ask", "Hi", LLM_TIMEOUT_S=1, LLM_MODELS="first")
    assert shop.chat("Hi").answer == "Hello!"
    assert asked(model) == ["first", "second"]


def test_a_turn_has_a_deadline(shop, model):
    model.play(stream(*[delta(reasoning="Hmm"), 0.2] * 100))
    assert "30 days" in shop.cli("ask", QUESTION, TURN_TIMEOUT_S=2).stdout
    assert (asked(model), resting(shop)) == (["first"], [])


def test_a_waiting_customer_gets_heartbeats(shop, model):
    go_on = threading.Event()
    model.play(stream(go_on, delta(content="Hello!")))
    with shop.http.stream("POST", "/api/chat", json={"message": "Hi"}) as response:
        lines = response.iter_lines()
        assert any(line.startswith(":") for line in lines)
        go_on.set()
        read_until(lines, '"done"')


def test_a_server_that_is_not_there(shop):
    gone = f"http://127.0.0.1:{free_port()}/v1"
    assert "30 days" in shop.cli("ask", QUESTION, LLM_BASE_URL=gone).stdout
    assert sorted(resting(shop)) == ["first", "second"]
