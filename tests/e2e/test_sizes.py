"""A plain sheet that lists each size as a product of its own."""

import pytest

SHEET = """SKU,Name,Price,Stock,Description
V1,Stoneware Vase Small,18,4,Hand thrown vase. Dishwasher safe.
V2,Stoneware Vase Medium,26,0,Hand thrown vase. Dishwasher safe.
V3,Stoneware Vase Large,39,2,Hand thrown vase. Dishwasher safe.
T1,Harbour Tee - S,22,5,Organic cotton t-shirt.
T2,Harbour Tee - M,22,0,Organic cotton t-shirt.
T3,Harbour Tee - L,22,7,Organic cotton t-shirt.
T4,Harbour Tee - XL,24,1,Organic cotton t-shirt.
M1,Blue Mug,9,3,Made in our workshop.
P1,Large Plate,12,3,Made in our workshop.
K1,Salmon Kibble 2 kg,12,5,Dry food for dogs.
K2,Salmon Kibble 12 kg,54,5,Dry food for dogs.
"""
NAMES = [line.split(",")[1] for line in SHEET.splitlines()[1:]]
SMALL, MEDIUM, LARGE, S, M, L, XL, MUG, PLATE, KG2, KG12 = NAMES

# Each turn is a message, and all the products that its answer must name.
CONVERSATIONS = {
    "a size in other words": [("got the harbour tee in medium?", M)],
    "a size turned down": [("the tee, not the small", M, L, XL)],
    "the big one": [("can i get the big vase by friday", LARGE)],
    "no size asked for": [("is the vase dishwasher safe", SMALL, MEDIUM, LARGE)],
    "follow-ups": [("harbour tee", S, M, L, XL), ("and in xl?", XL), ("medium?", M)],
    "another size by name": [
        ("small tee please", S),
        ("is the harbour tee in large made of organic cotton", L),
        ("how much is the medium vase", MEDIUM),
    ],
    "a size word that picks none": [("harbour tee in L", L), ("does it run small", L)],
    "a count is no size": [("12kg kibble", KG12), ("can i order 2", KG12), ("and the 2?", KG2)],
    "one description for other goods": [
        ("how much is the blue mug", MUG),
        ("do you have a large one", MUG),
        ("is the plate made in your own workshop", PLATE),
    ],
}


@pytest.fixture(scope="module")
def shop(start_shop, tmp_path_factory):
    shop = start_shop(DEMO=0)
    sheet = tmp_path_factory.mktemp("sizes") / "products.csv"
    sheet.write_text(SHEET)
    shop.cli("import", "products", sheet)
    shop.await_index()
    return shop


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_conversation(shop, name):
    session = None
    for message, *products in CONVERSATIONS[name]:
        turn = shop.chat(message, session)
        session = turn.session_id
        assert [name for name in NAMES if f"**{name}**" in turn.answer] == products, turn.answer
