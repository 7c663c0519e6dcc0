"""Real servers' habits, and what they refuse."""

import pytest
from fakes.model import DONE, Reply, delta, document, error, say, stream, text, words
from fakes.model_scenes import (
    ANSWER,
    KEY,
    LOOK_UP,
    QUESTION,
    asked,
    last_message,
    only_first,
    resting,
    switches,
)
from harness import ROOT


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


def test_a_refused_stop_word_is_dropped(shop, model):
    model.play(error(400, "Unsupported parameter.", param="stop"), say("Hello!"))
    assert "Hello!" in shop.cli("ask", "Hi", LLM_TOOL_MODE="text").stdout
    assert ["stop" in request for request in model.requests] == [True, False]


def test_native_mode_never_falls_back_to_text(shop, model):
    model.play(default=error(400, "This model does not support tools"))
    assert "30 days" in shop.cli("ask", QUESTION, LLM_TOOL_MODE="native").stdout
    assert ["tools" in request for request in model.requests] == [True, True]


def test_a_server_that_passes_over_the_tools_gets_its_result_in_text(shop, model):
    model.play(text('Action: search_faq\nAction Input: {"query": "returns"}'), say(ANSWER))
    assert shop.chat(QUESTION).answer == ANSWER
    assert last_message(model)["content"].startswith("Observation: ")


def test_a_call_that_came_as_text_is_retold_as_text_until_one_comes_natively(shop, model):
    """SmolLM3's template leaves `tool_calls` out, so llama.cpp neither parses nor shows them."""
    recorded = Reply([(ROOT / "tests/cases/streams/smollm3-call-in-content.sse").read_bytes()])
    model.play(recorded, say("It is $1,299."))
    assert shop.chat("How much is the laptop?").tools == ["get_product_info"]
    assert '"name": "get_product_info"' in model.requests[-1]["messages"][-2]["content"]

    model.play(LOOK_UP, say(ANSWER))
    assert shop.chat(QUESTION).answer == ANSWER
    assert model.requests[-1]["messages"][-2]["content"] == ""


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


def test_an_owner_can_test_the_models(shop, model):
    shop.sql("insert into data.model_state (model, down_until) values ('first', 'infinity')")
    model.play(
        error(400, "No tools here."), LOOK_UP, say(ANSWER), error(401, f"Incorrect key {KEY}")
    )
    assert shop.staff("staff").post("/api/staff/model/test").status_code == 403
    reply = shop.staff().post("/api/staff/model/test")

    first, second = reply.json()["models"]
    assert (first["ok"], first["mode"], first["warning"]) == (True, "text", None)
    assert not second["ok"] and "does not accept the API key" in second["error"]
    assert KEY not in reply.text and resting(shop) == []
