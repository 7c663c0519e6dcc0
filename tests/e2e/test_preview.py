"""The Knowledge screen's trial of a message, and `shopdesk eval` on a shop's own folder."""

import json

import pytest

TABLES = [
    "conversation",
    "turn",
    "message",
    "ticket",
    "escalation",
    "unanswered_question",
    "outbox",
]


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


def preview(shop, message):
    reply = shop.staff("staff").post("/api/staff/knowledge/preview", json={"message": message})
    return reply.raise_for_status().json()


def test_a_preview_says_what_it_would_do_and_does_none_of_it(shop):
    def count_rows():
        return [shop.sql(f"select count(*) from data.{table}") for table in TABLES]

    before = count_rows()
    for message, effect in [
        ("My monitor arrived broken, please open a ticket. I am ann@example.com", "ticket"),
        ("I want to talk to a person", "escalation"),
        ("Do you run photography workshops?", "unanswered"),
    ]:
        assert effect in preview(shop, message)["effects"], message
    for message in "Cancel order ORD-482910", "Any news on TKT-000000? And where is ORD-1?":
        assert preview(shop, message)["answer"]
    assert count_rows() == before


@pytest.mark.parametrize(
    "message, kind", [("What is your return policy?", "entry"), ("Price of TabPro 12?", "product")]
)
def test_a_preview_is_the_chats_answer(shop, message, kind):
    trial = preview(shop, message)
    assert trial["answer"] == shop.chat(message).answer
    assert [source["kind"] for source in trial["sources"]] == [kind] and trial["effects"] == []


def test_eval_scores_a_shops_folder(shop, tmp_path):
    def conversation(name, say, **checks):
        return json.dumps({"id": name, "category": "policy", "turns": [{"say": say, **checks}]})

    (tmp_path / "settings.json").write_text('{"name": "Pots", "currency": "GBP"}')
    (tmp_path / "products.csv").write_text("sku,name,price,stock\nT1,Brown Teapot,19.50,4\n")
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/delivery.md").write_text("# Delivery\n\nDelivery takes three days.\n")
    script = tmp_path / "conversations.jsonl"
    lines = [
        conversation("price", "How much is the Brown Teapot?", shows=["£19.50"]),
        conversation("page", "How long does delivery take?", shows=["3 days|THREE days"]),
        conversation("broken", "My teapot arrived broken, open a ticket", opens="either"),
        conversation("unknown", "Do you offer gift wrapping?", shows=["ribbon"]),
        conversation("long", "How much is the Brown Teapot?", max_words=2),
    ]
    script.write_text("\n".join(lines) + "\n\n")

    result = shop.cli("eval", tmp_path, "--transcripts", tmp_path / "out")
    verdicts = [json.loads(line)["verdict"] for line in (tmp_path / "out").read_text().splitlines()]
    assert verdicts == ["right", "right", "right", "miss", "wrong"], (tmp_path / "out").read_text()
    totals = json.loads(result.stdout.splitlines()[-1])
    assert totals["english"] == {"right": 3, "miss": 1, "wrong": 1}
    assert shop.sql("select sku from report.products where sku = 'T1'") == []

    script.write_text(lines[0] + "\n" + conversation("bad", "Hello", opens="a ticket"))
    assert 'line 2: "opens" must be' in shop.cli("eval", tmp_path, check=False).stderr
