"""Idempotency-Key, waits for locks, and what SQL's own errors become."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from harness import eventually


@pytest.fixture(scope="module")
def owner(shop):
    return shop.staff("owner")


@pytest.fixture
def ticket(shop):
    shop.chat("My ProBook X15 arrived with a cracked screen. Please open a ticket.")
    return shop.sql("select id from data.ticket order by created_at desc")[0]["id"]


def new_key():
    return {"Idempotency-Key": str(uuid4())}


def replies(shop, ticket):
    query = "select body from data.ticket_reply where ticket_id = %s and kind = 'staff'"
    return [row["body"] for row in shop.sql(query, ticket)]


def test_a_repeat_gets_the_first_reply_even_at_the_same_moment(shop, owner, ticket):
    path, key = f"/api/staff/tickets/{ticket}/replies", new_key()

    def send(_):
        return owner.post(path, json={"message": "Sorry!"}, headers=key).raise_for_status().text

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(8)))) == 1
    assert replies(shop, ticket) == ["Sorry!"]

    other = owner.post(path, json={"message": "Other words"}, headers=key)
    assert other.status_code == 422 and "different request" in other.json()["error"]
    shop.staff("staff").post(path, json={"message": "Sorry!"}, headers=key).raise_for_status()
    assert replies(shop, ticket) == ["Sorry!", "Sorry!"]


def test_no_write_stays_if_its_reply_cannot_be_stored(shop, owner, ticket):
    path, key = f"/api/staff/tickets/{ticket}/replies", new_key()
    with shop.connect() as other, other.transaction():
        other.execute("lock data.remembered_reply in share mode")
        busy = owner.post(path, json={"message": "Once"}, headers=key)
    assert busy.status_code == 503 and "such as an import" in busy.json()["error"]
    assert replies(shop, ticket) == []

    owner.post(path, json={"message": "Once"}, headers=key).raise_for_status()
    assert replies(shop, ticket) == ["Once"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/stock/command", {"json": {"text": "received 3 PowerBlock 65W"}}),
        ("/api/staff/orders", {"json": {"number": "API-1", "status": "processing"}}),
        ("/api/staff/imports/products?progress=1", {"content": "sku,name,price\nN-1,Nail,2\n"}),
        ("/api/staff/tokens", {"json": {"name": "Script"}}),
    ],
)
def test_each_kind_of_route_repeats_its_reply(owner, path, body):
    key = new_key()
    first, second = (owner.post(path, headers=key, **body).raise_for_status() for _ in range(2))
    assert first.text.strip().splitlines()[-1] == second.text.strip()
    assert first.headers["Content-Type"] == second.headers["Content-Type"]


def test_a_preview_with_a_key_loads_nothing_and_a_refusal_is_judged_afresh(shop, owner):
    sheet, key = "sku,name,price\nP-1,Peg,1\n", new_key()
    owner.post("/api/staff/imports/products?dry_run=1", content=sheet, headers=new_key())
    assert not shop.sql("select 1 from data.product where sku = 'P-1'")

    assert owner.post("/api/staff/imports/products", content="?", headers=key).status_code == 422
    assert (
        owner.post("/api/staff/imports/products", content=sheet, headers=key).json()["added"] == 1
    )


def test_stored_replies_hold_no_secret_and_expire(shop, owner):
    token = owner.post("/api/staff/tokens", json={"name": "x"}, headers=new_key()).json()["token"]
    stored = shop.sql("select decode(sealed, 'base64') as bytes from data.remembered_reply")
    assert stored and all(token.encode() not in row["bytes"] for row in stored)

    shop.sql("update data.remembered_reply set created_at = now() - interval '25 hours'")
    shop.run_timer("forget_replies")
    assert not shop.sql("table data.remembered_reply")


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("proposals/abc", None, 404, "nothing with that id"),
        ("orders/99999999999999999999", None, 404, "nothing with that id"),
        ("proposals?before=soon", None, 400, "'before'"),
        ("stock/1", {"case_size": 0}, 400, "case"),
        ("stock/1/count", {"count": 1e15}, 400, ""),
        ("saved-replies", {"id": 2**63 + 5, "title": "a", "body": "b"}, 400, "'id'"),
    ],
)
def test_a_bad_value_is_refused_in_plain_words(owner, path, body, status, words):
    reply = owner.request("POST" if body else "GET", f"/api/staff/{path}", json=body)
    said = reply.json()["error"]
    assert reply.status_code == status and words in said
    assert not any(
        word in said for word in ("constraint", "syntax", "bigint", "relation", "_check")
    )


def test_a_data_error_in_a_tool_is_logged_and_is_not_the_answer(shop):
    shop.await_jobs()
    shop.sql("alter table data.ticket add constraint planted check (false) not valid")
    turn = shop.chat("My ProBook X15 arrived with a cracked screen. Please open a ticket.")
    shop.sql("alter table data.ticket drop constraint planted")

    assert "planted" not in str(turn.events) and turn.of("error")
    eventually(lambda: 'violates check constraint "planted"' in shop.log())
