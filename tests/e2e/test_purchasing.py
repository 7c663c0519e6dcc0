"""Reordering, deliveries, and what customers hear of goods that are out of stock."""

import pytest
from harness import eventually


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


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
