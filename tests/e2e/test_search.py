"""One search over a shop's pages and catalogue, on the coffee shop of tests/shops."""

import json

import pytest
from harness import ROOT, eventually

COFFEE = ROOT / "tests/shops/coffee"


@pytest.fixture(scope="module")
def shop(start_shop):
    shop = start_shop()
    owner = shop.staff("owner")
    owner.post("/api/staff/demo/remove", json={"delete_conversations": True}).raise_for_status()
    settings = json.loads((COFFEE / "settings.json").read_text())
    owner.post("/api/staff/settings", json=settings).raise_for_status()
    shop.cli("import", "products", COFFEE / "products.csv")
    shop.cli("import", "pages", COFFEE / "pages")
    shop.await_index()
    return shop


# Each turn is a message, then words that its answer must have and, after a "!", must lack.
CONVERSATIONS = {
    "a page, by meaning": [
        ("water is v hard here (kent) how often should i be descaling", "four weeks", "Source:")
    ],
    "a table's row, and follow-ups": [
        ("how much is delivery to france", "£12.40", "!£24.30"),
        ("and canada?", "£19.75"),
        ("how long would that take", "8 to 12", "!6 to 9"),
    ],
    "a town, in a table of regions": [
        ("what do you charge to send to vienna", "£12.40"),
        ("what about the states", "£19.75"),
    ],
    "a country that no row covers": [("how much is postage to oslo", "not sure")],
    "a fact from a description": [("how much water does the gooseneck kettle hold", "0.9 litres")],
    "the colours there are": [("what colours do the mugs come in", "Heather, Oatmeal, Slate")],
    "a variant, then another": [
        ("12oz travel cup in coral?", "out of stock", "!Navy"),
        ("navy then", "12oz, Navy", "in stock"),
    ],
    "a backorder is not sold out": [("is the derwent available", "backorder", "!out of stock")],
    "a budget is a filter": [("need a grinder under £100", "Pennine", "!Derwent")],
    "a sale": [("anything reduced atm?", "Winter Ember", "was £10.50", "!Foundry")],
    "something similar": [
        ("is the kenya in stock", "out of stock"),
        ("shame. anything similar?", "Guji", "!Nyeri"),
    ],
    "a product and a policy": [
        ("how much is the pennine grinder and how long is the warranty on it", "£64", "five years")
    ],
    "a rule comes with the exception for that product": [
        ("does FIRSTPOUR work on the winter ember", "15% off", "already reduced")
    ],
    "and without it for another": [
        ("does FIRSTPOUR work on the foundry blend", "15% off", "!already reduced")
    ],
    "a usual theme in other words": [
        ("i work for the ambulance service, anything off", "Blue Light")
    ],
    "a question that only sounds off topic": [("should beans go in the fridge", "Never keep")],
    "a supposition is no refusal": [
        ("do you do a subscription", "subscription"),
        ("and if i want to stop it", "cancel", "!All right"),
    ],
    "a word of the product just shown": [
        ("how much is the gooseneck kettle", "£71.20"),
        ("how long does the temperature hold", "60 minutes"),
    ],
    "what may be a fault gets the offer of a ticket": [
        ("the glaze came away from my mug in the sink", "ticket")
    ],
    "goods do not hide a fault": [("my kettle is broken", "TKT-")],
    "a story about an order gets the offer of a ticket": [
        ("order 7304 i asked for an 8 and the label says 3", "ticket")
    ],
    "goods do not hide an order": [("hey my mugs havent shown up yet", "order number")],
}


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_conversation(shop, name):
    session = None
    for message, *expected in CONVERSATIONS[name]:
        turn = shop.chat(message, session)
        session = turn.session_id
        for words in expected:
            assert (words.lstrip("!") in turn.answer) != words.startswith("!"), turn.answer


def unanswered(shop):
    return [row["question"] for row in shop.sql("select question from data.unanswered_question")]


def test_what_the_shop_has_not_written_is_admitted_and_listed(shop):
    question = "is there anywhere to park near you"
    assert "ticket" in shop.chat(question).answer
    assert question in unanswered(shop)


def test_an_unhelpful_answer_lists_its_question(shop):
    question = "how often should i descale"
    turn = shop.chat(question)
    assert question not in unanswered(shop)
    rating = {"session_id": turn.session_id, "message_id": turn.done["message"]["id"]}
    shop.http.post("/api/ratings/answer", json={**rating, "helpful": False}).raise_for_status()
    assert question in unanswered(shop)


def test_a_price_is_read_when_asked_and_a_lost_index_is_made_anew(shop):
    files = shop.state_dir.glob("**/index/*.index")
    files = [file for file in files if not file.name.startswith("examples")]
    assert len(files) == 2
    for file in files:
        file.unlink()
    shop.sql("update data.product set price = 99 where name like 'Glass Teapot%%'")
    assert "£99" in shop.chat("how much is the glass teapot").answer
    eventually(lambda: all(file.exists() for file in files))


def test_a_product_is_found_by_a_sku_that_it_has_just_been_given(shop):
    shop.sql("update data.product set sku = 'QZ-7781' where name like 'Glass Teapot%%'")
    shop.await_index()
    assert "Glass Teapot" in shop.chat("is (qz-7781) in stock?").answer


def test_two_questions_with_one_answer_get_it_once(shop):
    answer = shop.chat("how long does the travel cup keep stuff hot and does it leak").answer
    assert answer.count("fully leakproof") == 1 and answer.count("open a ticket") <= 1


def test_a_search_that_the_planner_made_counts_as_its_tools_time(shop):
    events = shop.chat("how should i store my beans so they stay fresh").events
    (result,) = (event for event in events if event["type"] == "tool_result")
    # No machine reranks passages in less; only fetching the result takes a hundredth of it.
    assert result["latency_ms"] > 1
