"""What the tests of models say, and how they read what came of it."""

from fakes.model import call, say

KEY = "sk-test-not-a-real-key"
QUESTION = "What is your return policy?"
LOOK_UP = call("search_faq", query="return policy")
ANSWER = "You may return it within 30 days."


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
