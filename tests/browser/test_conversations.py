"""The owner looks over what the agent said, fixes an answer, and reads why customers write."""

import pytest
from harness import eventually
from harness.browser import sign_in
from harness.customer import Customer
from playwright.sync_api import expect

RETURNS, UNKNOWN = "What is your return policy?", "Do you run a loyalty scheme?"


@pytest.fixture(scope="module", autouse=True)
def chats(shop):
    def rate(route, turn, **fields):
        shop.http.post(f"/api/ratings/{route}", json={"session_id": turn.session_id, **fields})

    turn = shop.chat(RETURNS)
    rate("answer", turn, message_id=turn.done["message"]["id"], helpful=False)
    shop.chat(UNKNOWN)
    rate("solved", shop.chat("Where is my order ORD-482910?"))
    shop.sql("insert into data.fact_catch (turn_id, model, kind, text)"
             " select max(id), 'm', 'money', '$999' from data.turn")  # fmt: skip
    Customer(shop, "My monitor arrived broken at the café")
    shop.sql("update data.conversation set active_at = now() - interval '1 hour'")


def listed(shop, **query):
    reply = shop.staff("staff").get("/api/staff/conversations", params=query).json()
    return [chat["opening"].split()[-1] for chat in reply["conversations"]]


def test_each_filter_and_a_search_find_their_chat(shop):
    assert listed(shop) == ["café", "ORD-482910?", "scheme?", "policy?"]
    assert listed(shop, flag="unsure") == ["scheme?"]
    assert shop.sql(
        """select internal.is_unsure('{"confident": true, "sureness": "likely"}')"""
    ) == [{"is_unsure": True}]
    assert listed(shop, flag="unhelpful") == ["policy?"]
    assert listed(shop, flag="handed_over") == listed(shop, q="CAFE monitor") == ["café"]
    assert listed(shop, flag="stopped") == listed(shop, q="1234567890") == ["ORD-482910?"]
    for path, status in ("?flag=x", 400), ("?after=x", 400), ("/99999", 404):
        assert shop.staff("staff").get(f"/api/staff/conversations{path}").status_code == status


def test_confirmed_and_abandoned_are_counted_apart(shop):
    assert shop.sql(
        "select sum(confirmed) yes, sum(abandoned) gone, sum(needed_staff) staff"
        "  from report.resolved_without_staff"
    ) == [{"yes": 1, "gone": 2, "staff": 1}]
    assert shop.sql("select reason from report.contact_reasons where confirmed = 1") == [
        {"reason": "order_status"}
    ]


def test_a_wrong_and_a_missing_answer_are_fixed_from_their_chats(shop, page):
    sign_in(page, shop)
    page.get_by_role("link", name="Reports").click()
    page.get_by_role("button", name="Reasons").click()
    expect(page.locator(".stat", has_text="Confirmed solved")).to_contain_text("25%")

    for question, way, answer in (
        (RETURNS, "Correct the entry", "Returns are taken within 45 days."),
        (UNKNOWN, "Write the right answer", "Every tenth cable is free."),
    ):
        page.get_by_role("link", name="Conversations").click()
        page.get_by_role("link", name=question).last.click()
        page.get_by_role("button", name="Fix this answer").click()
        page.get_by_role("link", name=way).first.click()
        page.get_by_label("Answer", exact=True).fill(answer)
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_role("dialog")).to_have_count(0)
        eventually(lambda q=question, a=answer: a in shop.chat(q).answer)
