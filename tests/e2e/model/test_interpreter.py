"""A small model only rewords: the built-in planner decides, and answers in the shop's words."""

import pytest
from fakes.model import error, say, text
from fakes.model_scenes import QUESTION, ever_shown

SMALL, LARGE = "SmolLM3-3B-Q4_K_M.gguf", "llama-3.3-70b-4bit"
SLANG = "whats the craic with togs that are no use to me"
RETURNS = "What is your return policy?"
REPORT = "Meine Tastatur ist kaputt und ich kann nicht arbeiten"
IN_ENGLISH = "My keyboard arrived broken"


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(
        LLM_BASE_URL=model.url,
        LLM_MODELS=f"{SMALL},{LARGE}",
        CHAT_WORKERS=1,
        LLM_LOOK_UP_FIRST=None,
        LLM_GROUNDING=None,
    )


def test_its_words_are_never_shown(shop, model):
    model.play(text("Yes, you can return opened software for ever."))
    turn = shop.chat(QUESTION)

    assert "30 days" in turn.answer and "for ever" not in ever_shown(turn)
    assert turn.done["model"] == SMALL
    assert len(model.requests) == 1 and "tools" not in model.requests[0]


def test_its_restatement_finds_what_the_customers_words_do_not(shop, model):
    model.play(text(SLANG))
    assert "30 days" not in shop.chat(SLANG).answer

    model.play(text(RETURNS))
    answer = shop.chat(SLANG).answer
    assert "30 days" in answer
    assert "ticket" in answer, "the model may have misunderstood"


def test_a_sure_answer_does_not_yield_to_a_restatement(shop, model):
    model.play(text("How much is the mouse?"))
    assert "$89" not in shop.chat(QUESTION).answer


@pytest.mark.parametrize(
    ("message", "translation", "fact"),
    [
        ("Wie lange kann ich die Ware zurückgeben?", RETURNS, "30 days"),
        ("Wo ist meine Bestellung ORD-482910?", "Where is my order ORD-482910?", "1234567890"),
    ],
)
def test_what_was_looked_up_is_not_translated(shop, model, message, translation, fact):
    model.play(text(translation))
    turn = shop.chat(message)

    assert "auf Englisch" in turn.answer and fact in turn.answer
    assert turn.tokens == turn.answer and len(model.requests) == 1


def test_a_language_that_is_not_recognised_is_still_understood(shop, model):
    model.play(text(RETURNS))
    assert "30 days" in shop.chat("Jakie są zasady zwrotu towaru?").answer


def test_a_ticket_has_the_customers_own_words(shop, model):
    model.play(text(IN_ENGLISH))

    assert "TKT-" in shop.chat(REPORT).answer
    assert shop.sql("select 1 from data.ticket where issue = %s", REPORT)


def test_a_restatement_opens_nothing(shop, model):
    model.play(text(IN_ENGLISH))
    assert "create_ticket" not in shop.chat("probok viewmax diffrence").tools


def test_a_translation_cannot_name_an_order(shop, model):
    model.play(text("Where is my order ORD-482910?"))
    assert shop.chat("Wo ist mein Paket, ich warte schon lange").tools == []


def test_a_customer_may_go_on_in_english(shop, model):
    model.play(default=text(RETURNS))
    first = shop.chat("Wie lange kann ich die Ware zurückgeben?")
    assert "auf Englisch" not in shop.chat("Is it free?", first.session_id).answer


def test_a_translation_gives_no_consent(shop, model):
    model.play(default=text("Do you run pottery classes for toddlers?"))
    offer = shop.chat("Habt ihr auch Töpferkurse für Kinder?")
    assert "ticket" in offer.answer

    model.play(default=text("Yes please"))
    assert "create_ticket" not in shop.chat("Das muss ich mir überlegen", offer.session_id).tools


def test_a_reply_that_runs_on_leaves_the_model_in_service(shop, model):
    model.play(text("Once upon a", finish="length"))

    assert "30 days" in shop.chat(QUESTION).answer
    assert not shop.sql("select 1 from data.model_state where down_until is not null")


def test_when_it_is_down_a_larger_model_is_the_agent(shop, model):
    model.play(error(503), default=say("You have 30 days."))

    assert shop.chat(QUESTION).done["model"] == LARGE
    assert shop.sql("select model from data.model_state where down_until > now()") == [
        {"model": SMALL}
    ]
