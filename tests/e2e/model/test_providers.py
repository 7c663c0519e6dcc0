"""Providers that want more than the plain protocol, and the choice and check of a model."""

import json

import pytest
from fakes.model import FakeModel, call, delta, error, say, stream
from fakes.model_scenes import ANSWER, LOOK_UP, QUESTION, asked, switches

CALL = {
    "index": 0,
    "id": "their-id",
    "function": {"name": "search_faq", "arguments": '{"query": "returns"}'},
}
SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}
DETAIL = {"type": "reasoning.encrypted", "id": "their-id", "data": "c2lnbmVk"}


def calls_in(body):
    return [message for message in body["messages"] if "tool_calls" in message]


def provider(chunks, accepts, complaint):
    """Makes one call and then answers, if it `accepts` every call that it is shown."""

    def reply(body):
        if not all(map(accepts, calls_in(body))):
            return error(400, complaint)
        return say(ANSWER) if calls_in(body) else stream(*chunks, finish="tool_calls")

    return reply


def openai(body):
    if "tools" in body and body.get("reasoning_effort") != "none":
        complaint = "Function tools with reasoning_effort are not supported for this model."
        return error(400, complaint, param="reasoning_effort")
    return say(ANSWER) if body["messages"][-1]["role"] == "tool" else LOOK_UP


PROVIDERS = {
    "deepseek": provider(
        [
            delta(reasoning_content="Look "),
            delta(reasoning_content="up."),
            delta(tool_calls=[CALL]),
        ],
        lambda message: message.get("reasoning_content") == "Look up.",
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
    ),
    "gemini": provider(
        [delta(tool_calls=[{**CALL, "extra_content": SIGNATURE}])],
        lambda message: message["tool_calls"][0].get("extra_content") == SIGNATURE,
        "Function call is missing a thought_signature in functionCall parts.",
    ),
    "openrouter": provider(
        [delta(reasoning_details=[DETAIL]), delta(tool_calls=[CALL])],
        lambda message: (
            (message.get("reasoning_details"), message["tool_calls"][0]["id"])
            == ([DETAIL], "their-id")
        ),
        "Function call is missing a thought_signature in functionCall parts.",
    ),
    "openai": openai,
}


@pytest.fixture(scope="module")
def shop(start_shop, model):
    model.listed = [
        {"id": "text-embedding-3-small"},
        {"id": "some/odd-model"},
        {"id": "Qwen/Qwen3-235B-A22B-Instruct-2507", "providers": []},
        {"id": "meta-llama/Llama-3.3-70B-Instruct", "providers": [{"status": "live"}]},
    ]
    extra = {"top_k": 5, "temperature": None}
    return start_shop(LLM_BASE_URL=model.url, LLM_EXTRA_BODY=json.dumps(extra), CHAT_WORKERS=1)


def test_the_model_is_chosen_from_the_servers_list(shop, model):
    shop.chat("Hello")
    assert asked(model) == ["meta-llama/Llama-3.3-70B-Instruct"]
    assert "The model is meta-llama/Llama-3.3-70B-Instruct" in shop.log()


def test_the_extra_body_adds_and_removes(shop, model):
    shop.chat("Hello")
    assert model.requests[0]["top_k"] == 5 and "temperature" not in model.requests[0]


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_provider_gets_what_it_insists_on(shop, model, name):
    model.play(default=PROVIDERS[name])
    first = shop.chat(QUESTION)
    second = shop.chat("And the return policy for laptops?", first.session_id)

    assert (first.answer, second.answer) == (ANSWER, ANSWER)
    assert switches(first) == switches(second) == []
    assert all("tools" in request for request in model.requests)
    assert "30 days" in json.dumps(model.requests[-1])


def test_the_check_plays_a_whole_turn(shop, model):
    def fails_on_a_result(body):
        return error(400, "No.") if calls_in(body) else call("search_faq", query="returns")

    model.play(default=fails_on_a_result)
    [report] = shop.staff().post("/api/staff/model/test").json()["models"]
    assert not report["ok"]
    assert "refused" in shop.staff().get("/api/staff/model").json()["models"][0]["failure"]

    model.play(default=PROVIDERS["gemini"])
    assert "calls tools in native mode" in shop.cli("doctor", check=False).stdout
    assert len(model.requests) == 2
    assert shop.staff().get("/api/staff/model").json()["models"][0]["failure"] is None


def test_a_model_that_cannot_answer_is_seen_at_start_up(start_shop):
    with FakeModel() as server:
        server.play(error(400, "Not served.", code="model_not_supported"))
        shop = start_shop(LLM_BASE_URL=server.url, LLM_MODELS="gone", CHAT_WORKERS=1)

        assert "The model gone cannot answer. The server does not offer this model" in shop.log()
        assert shop.sql("select title from data.standing_alert") == [
            {"title": "The model gone cannot answer"}
        ]
        shop.chat("Hello")
        assert shop.sql("select title from data.standing_alert") == []
