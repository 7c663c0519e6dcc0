"""The customer routes, the loop and the order and product tools, with the built-in planner."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from harness import eventually
from harness.openapi import specification


def test_a_turn_streams_the_documented_events(shop):
    turn = shop.chat("What is your return policy?")

    schema = {"$ref": "#/components/schemas/Event", "components": specification()["components"]}
    for event in turn.events:
        jsonschema.validate(event, schema)
    nodes = [event["node"] for event in turn.of("node_enter")]
    assert nodes == ["router", "agent", "tool_executor", "agent", "responder"]
    assert [row["node_name"] for row in turn.done["analytics"]["node_traces"]] == nodes
    assert turn.tools == ["search_faq"]
    assert "30 days" in turn.answer and turn.tokens == turn.answer


def test_a_conversation_is_stored_and_read_from_a_cursor(shop):
    first = shop.chat("How much is the laptop?")
    second = shop.chat("and its warranty?", first.session_id)
    assert "$1,299" in first.answer and "2 years" in second.answer

    session = shop.http.get(f"/api/session/{first.session_id}").json()
    assert [m["role"] for m in session["messages"]] == ["user", "assistant"] * 2
    assert session["messages"][-1] == second.done["message"]
    assert session["analytics"] == second.done["analytics"]
    assert session["analytics"]["turn_count"] == 2
    assert session["tool_calls"][0]["tool_output"] == first.of("tool_result")[0]["output"]
    after = shop.messages(first.session_id, after=first.done["message"]["id"])
    assert after == session["messages"][2:]


@pytest.mark.parametrize("typed", ["ORD-482910", "ord 482910", "#482910", "order no. 482910"])
def test_an_order_is_found_as_people_type_it(shop, typed):
    answer = shop.chat(f"Where is {typed}?").answer
    assert "ORD-482910" in answer and "shipped" in answer and "1234567890" in answer
    assert "buyer" not in answer.lower() and "Example Street" not in answer


def test_no_order_is_invented(shop):
    turn = shop.chat("Where is my order ORD-999999?")
    assert turn.tools == ["check_order_status"] and "couldn't find" in turn.answer


def test_stock_and_price_are_live(shop):
    shop.sql("update data.product set price = 47.5 where name = 'PowerBlock 65W'")
    assert "$47.50" in shop.chat("How much is the charger?").answer
    assert "out of stock" in shop.chat("Is the tablet in stock?").answer


def test_products_are_listed_by_price(shop):
    answer = shop.chat("What is the most expensive product you sell?").answer
    assert answer.startswith("Highest price first:\n\n- **ProBook X15**")


def test_a_repeated_request_does_nothing_twice(shop):
    ask = {"message": "My screen is broken, open a ticket", "session_id": str(uuid.uuid4())}
    with ThreadPoolExecutor(4) as pool:
        turns = list(pool.map(lambda _: shop.chat(**ask, request_id="r1"), range(4)))

    assert len({json.dumps(turn.done["message"]) for turn in turns}) == 1
    assert all(turn.tokens == turn.answer for turn in turns)
    assert len(shop.messages(ask["session_id"])) == 2
    [ticket] = shop.sql("select id from report.tickets where issue like 'My screen is broken%'")
    assert ticket["id"] in turns[0].answer


def test_turns_in_one_conversation_do_not_interleave(shop):
    session_id = str(uuid.uuid4())
    prices = {"laptop": "$1,299", "mouse": "$89", "keyboard": "$149", "monitor": "$549"}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: shop.chat(f"Price of the {name}", session_id), prices))

    stored = [message["content"] for message in shop.messages(session_id)]
    assert len(stored) == 8
    for question, answer in zip(stored[::2], stored[1::2], strict=True):
        assert prices[question.split()[-1]] in answer


def test_reset_empties_the_chat_and_keeps_the_ticket(shop):
    session_id = shop.chat("Please open a ticket, my mouse is dead").session_id
    reply = shop.http.post("/api/reset", json={"session_id": session_id}).json()

    assert reply == {"status": "ok", "session_id": session_id}
    assert shop.messages(session_id) == []
    assert shop.sql(
        """select 1 from data.ticket t join data.message m using (conversation_id)
            where m.content like '%mouse is dead'"""
    )
    assert shop.messages(shop.http.post("/api/reset").json()["session_id"]) == []


def test_odd_text_is_kept_whole_and_cards_are_not(shop):
    turn = shop.chat("before\0after '); -- \\ \u2028 🎧 4111 1111 1111 1111")
    stored = shop.messages(turn.session_id)[0]["content"]
    assert stored == "before\ufffdafter '); -- \\ \u2028 🎧 [card ending 1111]"
    assert shop.chat("🎧" * 8000).answer


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"message": ', 400, "malformed"),
        (b'{"message": "hi"} and more', 400, "malformed"),
        (b"[]", 400, "object"),
        (b"", 400, "missing"),
        (b'{"message": " \\n"}', 400, "empty"),
        (b'{"message": 5}', 400, "text"),
        (b'{"message": "\xed\xa0\x80"}', 400, "UTF-8"),
        (b'{"message": "hi", "x": ' + b"[" * 5000 + b"]" * 5000 + b"}", 400, "deep"),
        (b'{"message": "hi", "session_id": "1"}', 400, "UUID"),
        (b'{"message": "hi", "model": "other"}', 400, "model"),
        (b'{"message": "%s"}' % (b"a" * 8001), 413, "8000"),
        (b'{"message": "%s"}' % (b"a" * 300_000), 413, "large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_refused_with_its_cause(shop, body, status, cause):
    reply = shop.http.post("/api/chat", content=body)
    assert reply.status_code == status and cause in reply.json()["error"]


def test_other_refusals(shop):
    assert shop.http.get(f"/api/session/{uuid.uuid4()}").status_code == 404
    assert shop.http.get("/api/session/nonsense").status_code == 400
    assert shop.http.get("/api/nothing").status_code == 404
    wrong_method = shop.http.get("/api/chat")
    assert (wrong_method.status_code, wrong_method.headers["allow"]) == (405, "POST")


def test_a_request_is_one_log_line_with_no_secret(shop):
    session_id = shop.chat("hello").session_id
    request_id = shop.http.get(f"/api/session/{session_id}").headers["x-request-id"]
    shop.http.get("/api/health")

    [line] = eventually(lambda: [line for line in shop.log().splitlines() if request_id in line])
    assert "GET /api/session/:id 200" in line and session_id not in shop.log()


def test_ask_answers_on_the_command_line(shop):
    assert "1234567890" in shop.cli("ask", "Where is my order ORD-482910?").stdout
    assert "Usage" in shop.cli("ask", check=False).stderr
    assert "must be a UUID" in shop.cli("ask", "--session=1", "hi", check=False).stderr
    assert [model["id"] for model in shop.http.get("/api/models").json()] == ["builtin"]


def test_ask_says_when_a_person_has_the_conversation(shop):
    session_id = shop.chat("hello").session_id
    shop.sql("update data.conversation set handed_off = true where session_id = %s", session_id)
    asked = shop.cli("ask", "--session", session_id, "Still there?")
    assert asked.stdout == "" and "A person has" in asked.stderr


def test_migrate_repeats_safely_and_refuses_what_it_does_not_know(shop):
    products = shop.sql("select * from report.products order by sku")
    shop.sql("create view public.owners_own as select id from report.tickets")
    version = shop.sql("select schema_version from data.shop")

    shop.sql("update data.shop set schema_version = 'older'")
    shop.sql("insert into data.migration values ('migrations/999_later.sql', 'x')")
    assert "newer shopdesk" in shop.cli("migrate", check=False).stderr
    shop.sql("delete from data.migration where checksum = 'x'")
    shop.sql("update data.migration set checksum = reverse(checksum)")
    assert "has changed" in shop.cli("migrate", check=False).stderr
    shop.sql("update data.migration set checksum = reverse(checksum)")

    shop.cli("migrate", DEMO=1)
    assert shop.sql("select schema_version from data.shop") == version
    assert shop.sql("select * from report.products order by sku") == products
    assert shop.sql("select count(*) from public.owners_own")


def test_an_outage_gives_503_and_loses_nothing(shop):
    turn = shop.chat("My keyboard arrived damaged, please open a ticket")
    shop.await_jobs()
    tickets = shop.sql("select * from report.tickets order by id")

    shop.crash_postgres()
    for reply in shop.http.get("/api/health"), shop.http.post("/api/chat", json={"message": "hi"}):
        assert reply.status_code == 503 and reply.headers["retry-after"]
    shop.start_postgres()
    assert shop.chat("hello").answer

    shop.restart(RATE_LIMIT_PER_MINUTE=2)
    assert shop.messages(turn.session_id)[-1] == turn.done["message"]
    assert shop.sql("select * from report.tickets order by id") == tickets
    replies = [shop.http.post("/api/chat", json={"message": "hi"}) for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
