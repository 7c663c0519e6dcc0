"""FAQ search, its embeddings, and what staff do with the FAQ."""

import json
import time

import pytest
from fakes.embeddings import FakeEmbeddings
from harness import eventually


def search(shop, query, **more):
    response = shop.http.get("/api/faq/search", params={"q": query, **more})
    assert response.status_code == 200, response.text
    return response.json()


def answer_to(shop, query):
    found = search(shop, query)
    return found["results"][0]["id"] if found["confident"] else None


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("What is your return policy?", "return-policy"),
        ("whats ur retrun polcy", "return-policy"),
        ("FORGOTEN PASWORD", "reset-password"),
        ("will I be reimbursed in full", "refunds"),
        ("can I use american express", "payment-methods"),
        ("giftcard", "gift-cards"),
        ("what is the capital of France", None),
        ("do you sponsor esports teams", None),
        ("Do you offer installation service?", None),
        ("?!", None),
        ("日本語 ' \" \\ %", None),
    ],
)
def test_search_finds_what_is_meant_or_says_that_nothing_fits(shop, query, entry):
    assert answer_to(shop, query) == entry


def test_results_come_best_first_up_to_the_limit(shop):
    scores = [result["score"] for result in search(shop, "return an order", limit=4)["results"]]
    assert len(scores) == 4
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("params", "status"),
    [({}, 400), ({"q": " "}, 400), ({"q": "a", "limit": "-1"}, 400), ({"q": "a" * 2001}, 413)],
)
def test_a_bad_search_is_refused(shop, params, status):
    assert shop.http.get("/api/faq/search", params=params).status_code == status


def test_an_edit_shows_in_the_next_query_and_a_stale_one_is_refused(shop):
    staff = shop.staff("staff")
    draft = {"question": "Can you engrave a laptop?", "answer": "Yes, for free."}
    entry, saved_at = staff.post("/api/staff/faq", json=draft).json(), time.monotonic()
    # A search waits a second for the index, and only then goes on with the old one.
    assert answer_to(shop, "engraving") == entry["id"] or time.monotonic() - saved_at >= 1
    assert staff.post("/api/staff/faq", json=draft).status_code == 409

    edit = {**entry, "answer": "Not any more."}
    assert staff.post("/api/staff/faq/edit", json=edit).status_code == 200
    shop.await_index()
    assert "Not any more." in shop.chat("Do you do engraving?").answer
    assert staff.post("/api/staff/faq/edit", json=edit).status_code == 409

    assert staff.post("/api/staff/faq/delete", json={"id": entry["id"]}).status_code == 200
    shop.await_index()
    assert answer_to(shop, "engraving") is None


def test_unanswered_questions_are_grouped_counted_and_settled(shop):
    staff = shop.staff("staff")
    loyalty = ["Do you have a loyalty scheme?"] * 2 + ["how does the loyalty scheme work"]
    for question in [*loyalty, "Are you hiring?", "What is your return policy?"]:
        assert shop.chat(question).tools == ["search_faq"]

    first, second = staff.get("/api/staff/unanswered").json()["groups"]
    assert (first["count"], second["count"]) == (3, 1)
    assert [each["question"] for each in first["questions"]] == loyalty[1:]

    ids = [each["id"] for each in first["questions"]]
    settle = "/api/staff/unanswered/settle"
    assert staff.post(settle, json={"ids": ids, "entry_id": "gone"}).status_code == 404
    assert staff.post(settle, json={"ids": ["x"]}).status_code == 400
    assert staff.post(settle, json={"ids": ids, "entry_id": "discounts"}).json() == {"settled": 2}
    shop.await_index()
    assert answer_to(shop, "loyalty scheme") == "discounts"
    assert [group["count"] for group in staff.get("/api/staff/unanswered").json()["groups"]] == [1]


def test_embeddings_are_blended_in_and_done_without(start_shop, tmp_path):
    with FakeEmbeddings(alike={"watchword": "password", "moggy": "cats"}) as server:
        shop = start_shop(EMBEDDINGS_URL=server.url, EMBEDDINGS_MODEL="fake")
        eventually(
            lambda: (
                [r["id"] for r in search(shop, "watchword", limit=1)["results"]]
                == ["reset-password"]
            )
        )

        # An import returns when all is encoded, so the next one sends only its own texts.
        file = tmp_path / "faq.json"
        file.write_text(json.dumps({"entries": [{"question": "Dogs", "answer": "Yes."}]}))
        shop.cli("import", "faq", file)
        file.write_text(json.dumps({"entries": [{"id": "c", "question": "Cats", "answer": "No."}]}))
        server.texts.clear()
        shop.cli("import", "faq", file)
        assert answer_to(shop, "moggy") == "c"
        assert set(server.texts) == {"Cats", "Cats: No.", "moggy"}

        server.status = 500
        server.texts.clear()
        assert [answer_to(shop, "cats") for _ in range(10)] == ["c"] * 10
        assert 0 < len(server.texts) < 10, "a server that failed is left alone for a while"
