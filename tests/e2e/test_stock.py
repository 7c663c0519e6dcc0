"""The stock back office: commands, bills, approval, purchasing, and what customers hear of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psycopg
import pytest
from harness import ROOT, eventually
from harness.office import Office

CASES = ROOT / "tests/cases"


def read_cases(name):
    return [json.loads(line) for line in (CASES / name).read_text().splitlines()]


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


@pytest.fixture(scope="module")
def office(shop):
    return Office(shop)


def test_commands_give_their_rows_or_a_question_and_move_nothing(shop, office):
    before = shop.sql("table report.stock_movements")
    for case in read_cases("stock-commands.jsonl"):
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


def test_bills_give_their_rows_total_and_warnings(office):
    for case in read_cases("supplier-bills.jsonl"):
        bill = office.bill(case["text"])
        rows = [
            {key: row[key] for key in ("product", "quantity", "amount")} for row in bill["rows"]
        ]
        assert (rows, bill["total"], bool(bill["warnings"])) == (
            case["rows"],
            case["total"],
            case["warns"],
        )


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


def test_a_correction_is_remembered_and_a_new_product_created(office):
    id_ = office.add_product("Garden Trowel", 0)
    text = "Acme Tools Ltd\nInvoice {}\nHND DIGGER S/S 3 x 4.00 12.00\nSeed Tray 2 x 1.50 3.00"
    bill = office.bill(text.format(901))
    assert [row["product"] for row in bill["rows"]] == [None, None]
    assert "matches no product" in office.approve(bill, 409)["error"]

    digger, tray = bill["rows"]
    bill = office.edit(
        bill, [{**digger, "product_id": id_}, {**tray, "new_product": "Seedling Tray"}]
    )
    assert bill["warnings"] == []
    office.approve(bill)
    assert (office.stock("Garden Trowel"), office.stock("Seedling Tray")) == (3, 2)
    assert office.product(id_)["supplier"] == "Acme Tools Ltd"

    later = office.bill(text.format(902))
    assert [(r["product"], r["confidence"]) for r in later["rows"]] == [
        ("Garden Trowel", 1),
        ("Seedling Tray", 1),
    ]
    assert later["warnings"] == []
    assert "entered before" in office.bill(text.format(901).lower() + "\nThanks")["warnings"][0]


def test_warnings_follow_the_edits(office):
    bill = office.bill("Invoice 7001\nKEY-MECH 4 x 87.00 384.00\nTotal 348.00")
    assert bill["warnings"] == [
        "The sum of the rows is 384.00, but the bill's total is 348.00.",
        "MechType Pro: 4 × 87 is 348.00, but the bill says 384.00.",
    ]
    assert office.edit(bill, [{**bill["rows"][0], "amount": 348}])["warnings"] == []


def test_digits_that_end_a_name_are_no_quantity_on_a_bill(office):
    [row] = office.bill("TabPro 12 480.00\nTotal 480.00")["rows"]
    assert (row["product"], row["quantity"]) == ("TabPro 12", None)
    [row] = office.bill("TabPro 12 x2 960.00")["rows"]
    assert (row["product"], row["quantity"], row["unit_cost"]) == ("TabPro 12", 2, 480)


def test_a_credit_note_takes_stock_out(office):
    note = office.bill("CREDIT NOTE 56\nMechType Pro 2 x 87.00 -174.00")
    [row], [warning] = note["rows"], note["warnings"]
    assert (row["op"], row["quantity"], row["cause"]) == ("remove", 2, "returned")
    assert "credit note" in warning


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


def test_a_doubtful_row_waits_until_it_is_confirmed(office):
    office.add_product("Coach Screw", 0)
    bill = office.bill("Coach Screw 50 40 2000")
    assert "quantity may be" in bill["warnings"][0]
    office.approve(bill, 409)
    bill = office.edit(bill, bill["rows"])
    office.approve(bill, 409)
    office.approve(office.edit(bill, [{**bill["rows"][0], "doubt": None}]))


def test_boxes_on_a_bill_become_pieces(office):
    id_ = office.add_product("Tea Light", 0, case_size=12)
    office.approve(office.bill("Tea Light 2 boxes 6.00 12.00"))
    assert (office.stock("Tea Light"), office.product(id_)["unit_cost"]) == (24, 0.5)


def test_a_bill_is_known_again_by_all_that_it_says(office):
    def repeats(text):
        return any("entered before" in warning for warning in office.bill(text)["warnings"])

    text = "Fen Traders\nInvoice {}\nDate {}\nAudioMax Pro 7 x 151.00 1057.00\nTotal 1057.00"
    assert not repeats(text.format("NW-20418", "03/11/2026"))
    assert repeats(text.format("NW 20418", "3 Nov 2026"))
    assert not repeats(text.format("NW-20419", "03/11/2026"))
    assert repeats(text.format("", "2026-11-03"))
    assert not repeats(text.format("", "10/11/2026"))


def test_a_photo_is_known_again_by_its_figures_but_a_standing_order_is_not(shop, office):
    def repeats(date, time, total):
        rows = "Rye 3 x 2.15 6.45\nBap 7 x 0.65 4.55\nTin 5 x 1.95 9.75"
        bill = office.bill(f"Dawn Bakery\n{date} {time}\n{rows}\nTotal {total}")
        shop.sql(
            "update data.proposal set detail = jsonb_set(detail, '{is_scanned}', 'true')"
            " where id = %s",
            bill["id"],
        )
        return any("entered before" in warning for warning in office.reload(bill)["warnings"])

    assert not repeats("03/10/2026", "06:12", "20.75")
    assert not repeats("04/10/2026", "06:25", "20.75")
    assert repeats("08/10/2026", "06:12", "20.75")
    assert repeats("", "06:12", "20.78")


def test_an_invoice_for_a_booked_delivery_adds_nothing_twice(office):
    id_ = office.add_product("Clay Pot", 0)
    path = office.order(id_, 18)
    waiting = office.bill("Kiln Ltd\nInvoice 31\nClay Pot 18 x 2.10 37.80")
    office.approve(office.deliver(path, id_, 18))
    assert "received since" in office.approve(waiting, 409)["error"]

    bill = office.reload(waiting)
    assert "already been received" in bill["warnings"][0]
    assert [bill["rows"][0][key] for key in ("ordered", "received", "quantity")] == [18, 18, 18]
    office.approve(bill)
    assert (office.stock("Clay Pot"), office.product(id_)["unit_cost"]) == (18, 2.1)
    assert office.http.get(path).json()["rows"][0]["billed"] == 18

    office.approve(office.bill("Kiln Ltd\nInvoice 32\nClay Pot 18 x 2.10 37.80"))
    assert office.stock("Clay Pot") == 36


def test_a_delivery_note_and_its_invoice_count_once(office):
    office.add_product("Slate Tile", 0)
    office.approve(office.bill("Quarry Ltd\nDelivery note 7\n10 x Slate Tile"))
    invoice = office.bill("Quarry Ltd\nInvoice 8\nSlate Tile 14 x 1.00 14.00")
    assert invoice["rows"][0]["booked"] == 10 and invoice["warnings"]
    office.approve(invoice, stock="rest")
    assert office.stock("Slate Tile") == 14

    filed = office.approve(
        office.bill("Quarry Ltd\nInvoice 9\nSlate Tile 3 x 1.00 3.00\nOdd thing 1 x 1.00 1.00"),
        stock="none",
    )
    assert (filed["detail"]["stock"], office.stock("Slate Tile")) == ("none", 14)
    office.approve(office.command("add 1 slate tile"), 400, stock="none")


def test_waiting_deliveries_stay_and_say_when_they_are_too_much(office):
    id_ = office.add_product("Jute Sack", 0)
    path = office.order(id_, 18)
    first, second = office.deliver(path, id_, 5), office.deliver(path, id_, 7)
    rest = office.post(f"{path}/receive")
    assert (rest["rows"][0]["quantity"], office.post(f"{path}/receive")["id"]) == (6, rest["id"])
    assert "1800 is more than the 18" in office.deliver(path, id_, 1800)["warnings"][0]
    office.approve(first)
    office.approve(second)

    office.approve(office.command("received 6 jute sacks"))
    office.approve(rest, 409)
    assert "needless" in office.reload(rest)["warnings"][0]


def test_an_order_gets_a_supplier_and_is_mailed_again_only_on_purpose(office):
    id_ = office.add_product("Tin Funnel", 0)
    path = office.order(id_, 4)
    assert "no supplier" in office.post(f"{path}/mail", 409)["error"]
    supplier = office.post("/api/staff/suppliers", name="Tinsmith", email="tin@smith.example")
    office.post(path, supplier_id=supplier["id"], is_closed=True)
    assert office.post(path, is_closed=False)["status"] == "open"
    office.approve(office.post(f"{path}/receive"))
    assert "already received" in office.post(f"{path}/mail", 409)["error"]
    office.post(f"{path}/mail", again=True)


def test_an_edited_reorder_draft_is_not_replaced(shop, office):
    draft = office.post("/api/stock/reorder")["proposal"]
    office.edit(draft, [{**draft["rows"][0], "quantity": 77}])
    kept = shop.staff("staff").post("/api/stock/reorder").json()["proposal"]
    assert (kept["id"], kept["rows"][0]["quantity"]) == (draft["id"], 77)
    office.post(f"/api/staff/proposals/{draft['id']}/reject")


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


def test_reordering_from_draft_to_delivery(shop, office, smtp):
    supplier = office.post(
        "/api/staff/suppliers", name="Wick & Co", email="sales@wick.example", lead_days=10
    )
    id_ = office.add_product(
        "=Beeswax Candle", 75, supplier_id=supplier["id"], reorder_at=5, case_size=12
    )
    office.approve(office.command("sold 60 beeswax candles"))

    stale, _ = office.draft_row("=Beeswax Candle")
    draft, row = office.draft_row("=Beeswax Candle")
    office.approve(stale, 409)
    # Two a day: 5 + 20 to last until delivery, + 60 to cover a month, - 15 in stock, in cases.
    assert (row["quantity"], row["supplier"]) == (72, "Wick & Co")
    assert "60 sold in 30 days" in row["reason"]
    office.approve(office.edit(draft, [row]))
    assert (office.stock("=Beeswax Candle"), office.product(id_)["on_order"]) == (15, 72)
    assert office.draft_row("=Beeswax Candle")[1] is None

    order = office.http.get("/api/staff/purchasing").json()["orders"][0]
    path = f"/api/staff/purchase-orders/{order['id']}"
    assert (
        f"{order['number']},Wick & Co,,'=Beeswax Candle,72"
        in office.http.get(f"{path}/export").text
    )
    office.post(f"{path}/mail")
    smtp.wait_for("sales@wick.example", "72 x =Beeswax Candle")

    part = shop.staff("staff").post(
        f"{path}/receive", json={"rows": [{"product_id": id_, "quantity": 30}]}
    )
    assert office.stock("=Beeswax Candle") == 15
    office.approve(part.json())
    assert office.http.get(path).json()["status"] == "partly_received"
    office.approve(office.post(f"{path}/receive"))
    assert (office.stock("=Beeswax Candle"), office.http.get(path).json()["status"]) == (
        87,
        "received",
    )
    office.post(f"{path}/receive", 409)

    office.post(f"/api/staff/movements/{office.product(id_)['movements'][0]['id']}/reverse")
    assert office.product(id_)["on_order"] == 42
    office.approve(office.bill("Wick & Co\nBeeswax Candle 50 x 2.00 100.00"))
    assert office.product(id_)["on_order"] == 0


def test_customers_hear_the_date_and_get_one_mail(shop, office, smtp):
    first = shop.chat("Is the TabPro 12 in stock?")
    assert "out of stock" in first.answer and "expected" not in first.answer
    assert "ann@example.com" in shop.chat("ann@example.com", first.session_id).answer
    second = shop.chat("Let me know when the tablet is back in stock")
    assert "e-mail address" in second.answer
    shop.chat("It's ANN@example.com", second.session_id)

    draft, row = office.draft_row("TabPro 12")
    assert row["lost_demand"] == 2 and "2 customers asked" in row["reason"]
    assert shop.sql("select customers, waiting from report.lost_demand") == [
        {"customers": 2, "waiting": 1}
    ]
    office.approve(office.edit(draft, [row]))
    order = office.http.get("/api/staff/purchasing").json()["orders"][0]
    path = f"/api/staff/purchase-orders/{order['id']}"
    office.post(path, expected_on="2099-03-04")
    assert "March 4, 2099" in shop.chat("Do you have the TabPro 12?").answer

    office.approve(office.post(f"{path}/receive"))
    for command in ("tablets are finished", "received 3 tablets"):
        office.approve(office.command(command))
    eventually(lambda: smtp.to("ann@example.com"))
    assert len(shop.sql("select id from data.outbox where recipient = 'ann@example.com'")) == 1
    assert (
        "in stock now" in shop.chat("Email me at bo@example.com when the TabPro 12 is back").answer
    )


def test_a_customer_asks_to_be_told_in_their_own_words(shop, office):
    office.add_product("Quokka Lamp", 0)
    for wish in (
        "Please tell me when you get more quokka lamps. di@example.com",
        "Can you let me know when you restock the Quokka Lamp? di@example.com",
        "I'd like to know when the Quokka Lamp is back in stock, I am di@example.com",
    ):
        assert "di@example.com when **Quokka Lamp**" in shop.chat(wish).answer, wish
    for wish in (
        "ok, let me know when it is there",
        "Yes, I would really like to be told about that. My address is ed@example.com, thank you!",
    ):
        offer = shop.chat("When will the Quokka Lamp be back?")
        assert "out of stock" in offer.answer
        assert shop.chat(wish, offer.session_id).tools == ["notify_when_in_stock"], wish


def test_an_alert_is_for_the_variant_that_was_named_or_picked(shop):
    sheet = shop.folder / "capes.csv"
    sheet.write_text(
        "Handle,Title,Option1 Name,Option1 Value,Variant Inventory Qty,Variant Price\n"
        "cape,Numbat Cape,Colour,Teal,0,40\ncape,,,Ochre,0,40\ncape,,,Plum,3,40\n"
    )
    shop.cli("import", "products", sheet)

    named = shop.chat("Let me know when the teal numbat cape is back, fi@example.com").answer
    assert "Teal" in named and "Ochre" not in named
    shown = shop.chat("What colours does the Numbat Cape come in?")
    picked = shop.chat("Tell me when ochre is back in stock, fi@example.com", shown.session_id)
    assert "Ochre" in picked.answer and "Teal" not in picked.answer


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
