"""Tickets and hand-offs keep their promises whatever a model makes of them."""

import pytest
from fakes.model import call, say

pytestmark = pytest.mark.usefixtures("empty_desk")

ESCALATE = call("escalate_to_human", reason="Asked for a person")
OPEN_TICKET = call("create_ticket", issue="Broken monitor", priority="high")


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(LLM_BASE_URL=model.url)


def tickets(shop):
    return shop.sql("select id, issue, priority, email from report.tickets")


def test_a_model_cannot_promise_a_person_who_is_not_there(shop, model):
    model.play(ESCALATE, say("A colleague will be right with you!"))
    turn = shop.chat("A human please, I am on jo@example.com")
    assert turn.answer.startswith("Nobody from the team is online")
    assert turn.tokens == turn.answer
    assert tickets(shop)[0]["email"] == "jo@example.com"


def test_one_notice_gives_the_place_and_then_the_model_is_not_asked(shop, model):
    staff = shop.staff()
    staff.post("/api/staff/presence", json={"online": True})
    model.play(ESCALATE, ESCALATE)
    turn = shop.chat("A human please")
    [result] = turn.of("tool_result")
    assert "number 1 in the queue" in result["output"]
    messages = shop.http.get(f"/api/session/{turn.session_id}").json()["messages"]
    assert [message["role"] for message in messages] == ["user", "assistant"]

    model.play()
    assert shop.chat("Reach me at jo@example.com", turn.session_id).done["handed_off"]
    assert model.requests == []
    [escalation] = staff.get("/api/staff/escalations").json()["escalations"]
    staff.post(f"/api/staff/escalations/{escalation['id']}/release", json={"ticket": True})
    assert tickets(shop)[0]["email"] == "jo@example.com"
    assert shop.chat("Hello", turn.session_id).answer == "Hello! How can I help?"


def test_a_faithful_wording_stands(shop, model):
    model.play(ESCALATE, lambda body: say(f"So sorry. {body['messages'][-1]['content']}"))
    assert shop.chat("A human please").answer.startswith("So sorry. Nobody")


@pytest.mark.parametrize("calls", [(ESCALATE, OPEN_TICKET), (OPEN_TICKET, ESCALATE)])
def test_a_ticket_and_a_hand_off_in_one_turn_make_one_ticket(shop, model, calls):
    model.play(*calls, say("Done."))
    shop.chat("My monitor is broken, get me a human")
    assert [(row["issue"], row["priority"]) for row in tickets(shop)] == [
        ("Broken monitor", "high")
    ]


@pytest.mark.parametrize(
    "messages",
    [
        ["jo@example.com"],
        ["Of course, that would be Jo Lee <Jo@Example.com>, and thanks a lot for all the help"],
        ["jo@example.com, order ORD-482910"],
        ["not old@example.com, use jo@example.com"],
        ["it is jo at example dot com"],
        ["jo [at] example.com"],
        ["jo @ example.com"],
        ["jo@example", "jo@example.com"],
        ["jo@exmaple.com", "oops jo@example.com"],
        [
            "I bought it at shop.example",
            "Before I forget it again, my email is jo@example.com, is that ok?",
        ],
    ],
)
def test_an_address_is_kept_however_it_is_asked_for_and_given(shop, model, messages):
    model.play(OPEN_TICKET, say("I opened a ticket for your order. What is your email?"))
    session = shop.chat("My monitor is broken").session_id
    for message in messages:
        shop.chat(message, session)
    assert tickets(shop)[0]["email"] == "jo@example.com"


@pytest.mark.parametrize("opening", [call("create_ticket", issue="Cracked"), ESCALATE])
def test_mail_is_not_promised_without_an_address(shop, model, opening):
    model.play(opening, say("Please check your email for our reply."))
    turn = shop.chat("My screen is cracked")
    assert turn.answer.endswith("What address should we also send it to?")
    assert turn.tokens == turn.answer

    model.play(opening, say("Please check your email for our reply."))
    assert shop.chat("Cracked! I am jo@example.com").answer.endswith("our reply.")


def test_an_address_does_not_open_the_ticket_again(shop, model):
    opening = call("create_ticket", issue="Dead space bar")
    model.play(opening, say("What is your e-mail address?"), opening, say("Noted."))
    session = shop.chat("My space bar is dead").session_id
    shop.chat("You can reach me at jo@example.com", session)

    assert len(shop.sql("select id from report.tickets where issue = 'Dead space bar'")) == 1


def test_a_correction_is_not_passed_on_as_the_answer(shop, model):
    model.play(say(""), say("The customer did not see that reply. Fine."), say("Hello!"))
    assert shop.chat("Hi").answer == "Hello!"
