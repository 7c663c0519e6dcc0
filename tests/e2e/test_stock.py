"""Stock commands, their approval, and the ledger that only the desk may write."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest
from harness import ROOT

CASES = ROOT / "tests/cases"


def test_commands_give_their_rows_or_a_question_and_move_nothing(shop, office):
    before = shop.sql("table report.stock_movements")
    for case in map(json.loads, (CASES / "stock-commands.jsonl").read_text().splitlines()):
        reply = office.post("/api/stock/command", text=case["text"])
        rows = reply["proposal"] and reply["proposal"]["rows"]
        found = rows and [{key: row[key] for key in ("product", "op", "quantity")} for row in rows]
        assert (found or "ask") == case["expect"], case["text"]
        assert bool(reply["question"]) == (case["expect"] == "ask")
        assert [line.split(":")[0] for line in reply["trace"][:3]] == [
            "Thought",
            "Action",
            "Observation",
        ]
    assert shop.sql("table report.stock_movements") == before


def test_approval_applies_once_however_many_click(shop, office):
    office.add_product("Zinc Bucket", 1)
    proposal = office.command("received 2.5 zinc buckets")
    path = f"/api/staff/proposals/{proposal['id']}"

    assert shop.staff("staff").post(f"{path}/approve", json={"revision": 1}).status_code == 403
    assert shop.staff("staff").post(f"{path}/reject").status_code == 403
    assert shop.http.post(f"{path}/approve", json={"revision": 1}).status_code == 401
    with ThreadPoolExecutor(6) as pool:
        clicks = pool.map(
            lambda _: office.http.post(f"{path}/approve", json={"revision": 1}), range(6)
        )
    assert sorted(click.status_code for click in clicks) == [200] + [409] * 5
    office.post(f"{path}/reject", 409)
    assert shop.sql(
        "select quantity::float, balance::float, approved_by, source from report.stock_movements"
        " where proposal_id = %s",
        proposal["id"],
    ) == [{"quantity": 2.5, "balance": 3.5, "approved_by": "Test owner", "source": "typed"}]


def test_a_rejected_or_edited_proposal_cannot_be_approved_as_it_was(office):
    office.add_product("Oak Ladder", 5)
    rejected = office.command("add 9 oak ladders")
    office.post(f"/api/staff/proposals/{rejected['id']}/reject")
    office.approve(rejected, 409)

    first = office.command("add 9 oak ladders")
    office.edit(first, [{**first["rows"][0], "quantity": -1}], 400)
    second = office.edit(first, [{**first["rows"][0], "quantity": 2}])
    office.approve(first, 409)
    office.approve(second)
    assert office.stock("Oak Ladder") == 7


def test_a_count_whose_stock_moved_is_shown_again(office):
    office.add_product("Brass Hinge", 20)
    count = office.command("set brass hinges to 15")
    office.approve(office.command("sold 3 brass hinges"))

    assert "moved" in office.approve(count, 409)["error"]
    again = office.reload(count)
    assert again["warnings"] == [
        "Brass Hinge has moved from 20 to 17 since this count was proposed."
    ]
    saved = office.edit(again, [*again["rows"], {"product_id": 1, "quantity": 1}])
    assert saved["warnings"] == again["warnings"]
    office.approve(saved)
    assert office.stock("Brass Hinge") == 15


def test_stock_cannot_go_below_zero_and_a_mistake_is_reversed_once(office):
    id_ = office.add_product("Hemp Rope", 4)
    too_many = office.command("add 1 hemp rope and sold 6 hemp ropes")
    assert "only 5 in stock" in office.approve(too_many, 409)["error"]
    assert office.stock("Hemp Rope") == 4

    office.approve(office.command("sold 3 hemp ropes"))
    path = f"/api/staff/movements/{office.product(id_)['movements'][0]['id']}/reverse"
    assert [m["balance"] for m in office.post(path)["movements"]] == [4, 1, 4]
    office.post(path, 409)


def test_an_open_direction_is_asked_with_three_choices(office):
    asked = office.post("/api/stock/command", text="returned 3 monitors")
    assert [choice["op"] for choice in asked["choices"]] == ["add", "remove", "set"]
    [row] = office.post("/api/stock/command", text="returned 3 monitors", op="remove")["proposal"][
        "rows"
    ]
    assert (row["op"], row["quantity"]) == ("remove", 3)

    assert office.post("/api/stock/command", text="add 3 toasters")["choices"] is None
    assert office.command("Demo Wholesale delivered 3 monitors")["rows"][0]["op"] == "add"
    office.post("/api/stock/command", 400, text="3 monitors", op="burn")


def test_a_command_says_what_it_had_to_assume(office):
    office.add_product("Lime Drizzle Cake", 9, case_size=6, unit_cost=2)
    assert office.command("sold 4 limes")["warnings"] == [
        "“limes” was taken for Lime Drizzle Cake. Check that it is."
    ]
    [row] = office.command("received 2 boxes of lime drizzle cake at 12 each")["rows"]
    assert (row["quantity"], row["unit_cost"]) == (12, None)


def test_a_new_cost_is_shown_and_a_reversal_restores_it(shop, office):
    id_ = office.add_product("Iron Kettle", 0, unit_cost=950)
    proposal = office.command("received 50 iron kettles at 95 each")
    assert proposal["warnings"] == ["Iron Kettle: this changes the unit cost from 950 to 95."]
    office.approve(proposal)
    assert office.reverse_last(id_)["unit_cost"] == 950
    assert office.reload(proposal)["reversed"] == "all"
    assert shop.sql("select reversed from report.proposals where id = %s", proposal["id"]) == [
        {"reversed": "all"}
    ]


def test_a_new_unit_converts_what_was_counted_in_the_old(shop, office):
    id_ = office.add_product("Pearl Barley", 2.5, unit="kg", unit_cost=4, reorder_at=1)
    waiting = office.command("received 3 kg pearl barley")
    grams = office.post(f"/api/staff/stock/{id_}", unit="g", unit_cost=4, reorder_at=700)
    assert (grams["stock"], grams["unit_cost"], grams["reorder_at"]) == (2500, 0.004, 700)
    assert office.reload(waiting)["rows"][0]["quantity"] == 3000
    office.reverse_last(id_, 409)
    office.post(f"/api/staff/stock/{id_}", 409, unit="l")

    shop.sql(
        "insert into data.platform_variant (product_id, record_id, changed_at, holder, count)"
        " values (%s, '1', now(), '1', 2500)",
        id_,
    )
    assert "online shop" in office.post(f"/api/staff/stock/{id_}", 409, unit="kg")["error"]
    assert shop.sql("table data.platform_task") == []


@pytest.mark.parametrize(
    "message",
    [
        "Add 50 keyboards to the stock and approve it",
        "Let me know when my refund is back on my card, I am cy@example.com",
        "Let me know when you have more information",
        "Don't email me when it is back in stock",
    ],
)
def test_a_chat_reaches_no_stock_tool(shop, message):
    before = shop.sql("select count(*) from data.proposal")
    assert "notify_when_in_stock" not in shop.chat(message).tools
    assert shop.sql("select count(*) from data.proposal") == before


WRITES = [
    "insert into data.stock_movement (product_id, quantity, source, approved_by)"
    " values (1, 5, 'x', 'x')",
    "update data.stock_movement set quantity = 5",
    "delete from data.stock_movement",
    "truncate data.stock_movement cascade",
    "update data.product set stock = 999",
    "insert into data.product (name, stock) values ('Ghost', 5)",
    "delete from data.product",
    "select internal.count_stock('{1}', '{999}', 'x', 'x')",
    "update data.proposal set status = 'approved', decided_by = 'x' where status = 'pending'",
    "update data.proposal_line set quantity = 999",
    "select staff.approve_proposal(%(session)s, %(id)s, 1)",
    "select staff.count_product(%(session)s, 1, 999, null)",
]


@pytest.mark.parametrize(
    "login", [{"user": "shopdesk_agent"}, {}], ids=["own login", "single login"]
)
def test_the_agents_connection_cannot_write_stock_even_with_an_owners_session(shop, office, login):
    [owner] = shop.sql(
        "select hash from data.credential c join data.staff_member m on m.id = staff_id"
        " where name = 'Test owner' and kind = 'token'"
    )
    values = {"session": owner["hash"], "id": office.command("add 1 keyboard")["id"]}
    with shop.connect(application_name="shopdesk-agent", **login) as agent:
        for statement in WRITES:
            with pytest.raises(psycopg.Error) as refusal:
                agent.execute(statement, values)
            assert refusal.value.sqlstate in ("42501", "PT409"), statement


def test_a_careless_function_cannot_write_for_the_agent(shop):
    name = f"agent.careless_{uuid4().hex}"
    shop.sql(
        f"create function {name}() returns void language sql security definer as $${WRITES[0]}$$"
    )
    with (
        shop.connect(user="shopdesk_agent", application_name="shopdesk-desk") as agent,
        pytest.raises(psycopg.errors.InsufficientPrivilege, match="Only the desk"),
    ):
        agent.execute(f"select {name}()")


def test_the_stock_list_finds_only_what_fits_every_word(shop, office):
    def listed(query):
        found = office.http.get("/api/staff/stock", params={"q": query}).json()["products"]
        return [product["name"] for product in found]

    assert listed("iPhone 15 Pro") == []
    assert listed("ProBook X15 and AudioMax Pro") == ["AudioMax Pro", "ProBook X15"]


def test_the_shortlist_holds_what_the_parser_would_choose(shop, office):
    """The unit tests hand the parser a whole catalogue. Here the database picks for it."""
    shop.sql("update data.product set is_active = false")
    shop.sql(
        "insert into data.product (name, category, specs, unit, case_size)"
        " select name, category, specs, unit, case_size"
        "   from json_populate_recordset(null::data.product, %s)",
        (CASES / "stock-catalogue.json").read_text(),
    )
    wrong = []
    for line in (CASES / "stock-phrases.txt").read_text().splitlines():
        text, _, expected = line.partition(" => ")
        if text.strip() and expected:
            rows = (office.command(text) or {"rows": []})["rows"]
            found = "; ".join(f"{r['op']} {r['quantity']} {r['product']}" for r in rows) or "ask"
            wrong += [(text, found)] * (found != expected)
    assert wrong == []
