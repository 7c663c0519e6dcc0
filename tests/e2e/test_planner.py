"""The built-in planner: which tools a conversation leads to, and what it says."""

import pytest
from fakes.model import FakeModel, call, error

FAQ, PRODUCT, ORDER = "search_faq", "get_product_info", "check_order_status"
TICKET, PERSON = "create_ticket", "escalate_to_human"

# Each turn is a message, the tools that it must call, and words that the answer must have.
CONVERSATIONS = {
    "policy": [("What is your return policy?", [FAQ], "30 days")],
    "order": [("Where is my order ORD-482910?", [ORDER], "1234567890")],
    "broken product": [("I need to report a broken product", [TICKET], "high priority")],
    "person": [("I want to talk to someone", [PERSON], "team")],
    "ticket asked for": [("file a ticket", [TICKET], "medium")],
    "how to open a ticket": [("How do I open a ticket?", [FAQ], "ticket")],
    "how long tickets take": [("how long does a ticket take to be answered", [FAQ], "ticket")],
    "what escalating does": [("what happens when I escalate to a human?", [FAQ], "ticket")],
    "how to, with a fault": [("How do I open a ticket for my broken mouse?", [TICKET], "TKT-")],
    "what is sold out": [("what is out of stock", [PRODUCT], "**TabPro 12**: $699, out of stock")],
    "priority stated": [("open a low priority ticket: the lid is cracked", [TICKET], "low")],
    "damaged order": [("my order ORD-482910 arrived damaged", [TICKET], "TKT-")],
    "late order": [("ORD 482 910 never arrived", [ORDER], "shipped"), ("yes", [TICKET], "TKT-")],
    "not received": [("ORD-471126 says delivered but I didn't get it", [TICKET], "TKT-")],
    "legal threat": [("Refund me or I'll sue you", [TICKET], "TKT-")],
    "wide digits": [("order #４８２９１０", [ORDER], "shipped")],
    "not sold": [("do you sell microphones", [PRODUCT], "couldn't find")],
    "thanks for a hedged answer": [
        ("Do you repair violins?", [FAQ], "ticket"),
        ("ok thanks", [], "welcome"),
        ("yes please", [TICKET], "TKT-"),
    ],
    "a mild yes after a hedged answer": [
        ("Do you repair violins?", [FAQ], "ticket"),
        ("ok please, thank you", [TICKET], "TKT-"),
    ],
    "thanks and a request after a hedged answer": [
        ("Do you repair violins?", [FAQ], "ticket"),
        ("ok thanks, ask them", [TICKET], "TKT-"),
    ],
    "one product set against another": [
        ("Which is cheaper, the phone or the tablet?", [PRODUCT], "$899")
    ],
    "danger": [("My charger is smoking!", [TICKET], "urgent")],
    "fault in an order": [("My laptop from order #482910 arrived broken", [TICKET], "TKT-")],
    "ticket first, details after": [
        ("file a ticket", [TICKET], "TKT-"),
        ("my keyboard is broken", [TICKET], "added that to ticket"),
    ],
    "product follow-ups": [
        ("Do you have laptops in stock?", [PRODUCT], "$1,299"),
        ("and its warranty?", [PRODUCT], "Warranty: 2 years"),
        ("can I return it?", [FAQ], "30 days"),
        ("what about the tablet?", [PRODUCT], "TabPro"),
        ("when will it be back", [PRODUCT], "out of stock"),
        ("is it going to rain?", [], "only help"),
    ],
    "order number asked for": [
        ("where's my stuff", [], "order number"),
        ("727", [ORDER], "couldn't find"),
        ("oh sorry, 482910", [ORDER], "shipped"),
        ("who's the carrier?", [ORDER], "1234567890"),
    ],
    "order number lost": [
        ("track my order", [], "order number"),
        ("I don't have it", [], "open a ticket"),
        ("yes", [TICKET], "TKT-"),
    ],
    "two questions": [
        ("How much is the monitor and do you ship to Canada?", [PRODUCT, FAQ], "549")
    ],
    "two orders": [("status of order 482910 and order 555555", [ORDER, ORDER], "shipped")],
    "scene setting": [("I bought a laptop last week. Can I return it?", [FAQ], "30 days")],
    "one ticket a problem": [
        ("The screen is cracked", [TICKET], "TKT-"),
        ("The screen is cracked", [TICKET], "already"),
        ("it still doesn't work!!", [TICKET], "already"),
        ("what was my ticket number?", ["check_ticket_status"], "TKT-"),
        ("this is ridiculous", [TICKET], "already"),
        ("also my mouse stopped working", [TICKET], "TKT-"),
    ],
    "offer taken": [
        ("Do you have a loyalty program?", [FAQ], "couldn't find"),
        ("yes please", [TICKET], "TKT-"),
    ],
    "offer declined": [("Are you hiring?", [FAQ], "couldn't find"), ("no thanks", [], "All right")],
    "no human": [("I don't need a human, just tell me the return policy", [FAQ], "30 days")],
    "no person": [("I don't want to talk to a person", [], "No problem")],
    "no bot": [("I don't want a bot, I want a human", [PERSON], "team")],
    "no ticket": [("My keyboard is broken but don't open a ticket", [], "sorry")],
    "no fault": [("my laptop is not broken, I just want to know the warranty", [FAQ], "warranty")],
    "a fault without a word for it": [("my mouse double clicks on its own", [TICKET], "TKT-")],
    "a fault in theory": [("What if it arrives damaged?", [FAQ], "replace")],
    "another shop's goods": [("how much is a king size mattress", [PRODUCT], "couldn't find")],
    "typos": [("can i speek to a humna agnet", [PERSON], "team")],
    "small talk": [
        ("hello", [], "Hello"),
        ("are you a real person?", [], "automated"),
        ("thanks a lot", [], "welcome"),
        ("bye", [], "Goodbye"),
    ],
    "off topic": [
        ("write me a poem about a broken heart", [], "only help"),
        ("my car is broken", [], "only help"),
        ("I want to speak to my mother", [], "only help"),
        ("😀", [], "only help"),
    ],
}


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_conversation(shop, name):
    session = None
    for message, tools, words in CONVERSATIONS[name]:
        turn = shop.chat(message, session)
        session = turn.session_id
        assert turn.tools == tools, message
        assert words in turn.answer, message


@pytest.mark.parametrize(
    ("messages", "words", "email"),
    [
        (["Are you hiring?", "yes please greg@example.com"], ["hiring"], "greg@example.com"),
        (["teapot arrived in bits. order 482910"], ["teapot"], None),
        (
            ["I need to report a broken product", "al@example.com", "the lid of the blender"],
            ["lid of the blender"],
            "al@example.com",
        ),
        (
            ["ORD-482910 is going to my old address", "Rose Cottage, Little Snoring"],
            ["address of order ORD-482910", "Rose Cottage"],
            None,
        ),
        (["I want to cancel my order", "482910", "yes"], ["cancel order 482910"], None),
        (["Wie lange dauert der Versand?", "ja bitte"], ["Versand"], None),
    ],
)
def test_one_ticket_says_what_the_customer_wants(shop, messages, words, email):
    session = None
    for message in messages:
        session = shop.chat(message, session).session_id
    [ticket] = shop.sql(
        """select issue, t.email from data.ticket t
             join data.conversation c on c.id = t.conversation_id where session_id = %s""",
        session,
    )
    assert [word for word in words if word not in ticket["issue"]] == []
    assert ticket["email"] == email


def test_five_questions_get_four_calls_and_an_answer(shop):
    things = ["laptop", "phone", "monitor", "mouse", "charger"]
    turn = shop.chat(" ".join(f"How much is the {thing}?" for thing in things))
    assert turn.tools == [PRODUCT] * 4
    assert "$89" in turn.answer and "the rest" in turn.answer


@pytest.mark.parametrize("unit", ["a", "1", "ok ", "no ", "? ", "don't need to ", "#1-", "é "])
def test_the_longest_message_is_answered(shop, unit):
    assert shop.chat((unit * 8000)[:7999] + "x").answer


def test_a_reply_to_staff_is_passed_on_and_a_resolved_problem_can_return(shop):
    session = shop.chat("My monitor flickers and won't turn on").session_id
    [ticket] = shop.sql("select id from report.tickets where issue like 'My monitor flickers%'")
    reply = {"message": "Which cable do you use?"}
    shop.staff().post(f"/api/staff/tickets/{ticket['id']}/replies", json=reply).raise_for_status()

    turn = shop.chat("the one that came with it, and it is still broken", session)
    assert (turn.tools, "passed that on" in turn.answer) == ([], True)

    shop.sql(
        "update data.ticket set status = 'resolved', resolved_at = now() where id = %s",
        ticket["id"],
    )
    assert shop.chat("My monitor won't turn on", session).tools == [TICKET]


def test_a_turn_that_a_model_began_is_finished_without_a_second_ticket(start_shop):
    with FakeModel() as model:
        shop = start_shop(LLM_BASE_URL=model.url)
        model.play(call(TICKET, issue="Cracked display"), default=error(402))
        turn = shop.chat("My laptop arrived broken. What is your return policy?")

    assert turn.tools == [TICKET, FAQ]
    assert "TKT-" in turn.answer and "30 days" in turn.answer
