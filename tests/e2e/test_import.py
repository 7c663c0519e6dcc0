"""Importing and exporting files, the upsert API, editing, and leaving the demo behind."""

import csv
import io
import json
from datetime import datetime
from decimal import Decimal

import psycopg
import pytest
from harness.imports import FILES, everything, load, order, product, upload

SAMPLES = {
    "shopify-products.csv": "products",
    "woo-products.csv": "products",
    "shopify-orders.csv": "orders",
}


@pytest.fixture(scope="module", autouse=True)
def samples(shop):
    for name, kind in SAMPLES.items():
        shop.cli("import", kind, FILES / name)


def test_exports_give_one_row_for_each_variant_that_can_be_bought(shop):
    rows = shop.sql(
        """select sku, name, price::float, stock::int, category, is_active
             from data.product where source_key is not null order by id"""
    )
    assert [tuple(row.values()) for row in rows] == [
        ("00417", "Linen Apron - Sage / S", 39, 4, "Aprons", True),
        ("APR-SL", "Linen Apron - Sage / L", 42, 0, "Aprons", True),
        (None, "Linen Apron - Rust / L", 42, 7, "Aprons", True),
        (None, "Copper Kettle", 1299, None, "Kettles", True),
        ("WH-S", "Birch Whisk - Small", 6.5, 9, "Tools", False),
        ("WH-L", "Birch Whisk - Large", 8.5, 9, "Tools", False),
        ("SOCK-S", "Wool Sock - S", 8, 12, "Socks & Hats", True),
        (None, "Wool Sock - M", 11, None, "Socks & Hats", True),
        ("GIFT", "=Gift Card", 25, None, "Gifts", True),
        ("HAT", "Felt Hat", 30, 3, "Socks & Hats", False),
    ]
    apron, sock = product(shop, "Linen Apron - Rust / L"), product(shop, "Wool Sock - M")
    assert apron["description"] == "Washed linen & brass.\nTwo pockets\n90 cm"
    assert (sock["description"], sock["is_available"]) == ("Knitted.\nWarm.", False)
    assert "1,299" in shop.chat("How much is the copper kettle?").answer


def test_the_rows_of_an_order_become_one_order(shop):
    first = order(shop, "#2001")
    assert (first["email"], first["total"]) == ("ada@example.com", 1341)
    assert first["placed_at"] == "2025-03-14T14:14:00+00:00"
    assert first["shipping_address"] == "1 Example Road\nSampletown 02134\nUS"
    assert [item["price"] for item in first["items"]] == [1299, 42]
    statuses = [order(shop, f"200{n}")["status"] for n in range(1, 5)]
    assert statuses == ["shipped", "processing", "cancelled", "partly_shipped"]


def resave(text, separator=",", cell=lambda value: value):
    out = io.StringIO()
    rows = csv.reader(io.StringIO(text))
    csv.writer(out, delimiter=separator).writerows(map(cell, row) for row in rows)
    return out.getvalue()


def decimal_comma(value):
    return value.replace(".", ",") if value.replace(".", "").isdigit() else value


def dates_as(spelling):
    def respell(value):
        try:
            return datetime.strptime(value, "%Y-%m-%d %H:%M:%S %z").strftime(spelling)
        except ValueError:
            return value

    return respell


RESAVES = {
    "as it is": lambda text: text,
    "semicolons and decimal commas": lambda text: resave(text, ";", decimal_comma),
    "tabs and a BOM": lambda text: "\ufeff" + resave(text, "\t"),
    "a title, a gap and a sum": lambda text: f"My export, March\n\n{text}\nTotal\n",
    "quoted for a spreadsheet": lambda text: text.replace("'00417", '="00417"'),
    "day first": lambda text: resave(text, cell=dates_as("%d/%m/%Y %H:%M %z")),
    "month first": lambda text: resave(text, cell=dates_as("%-m/%-d/%y %-I:%M %p %z")),
    "month names": lambda text: resave(text, cell=dates_as("%B %d, %Y %H:%M %z")),
}


@pytest.mark.parametrize("how", RESAVES)
def test_importing_again_writes_nothing_however_the_file_was_saved(shop, how):
    before = everything(shop)
    for name, kind in SAMPLES.items():
        text = (FILES / name).read_text("utf-8-sig")
        added, updated, unchanged, _ = load(shop, kind, RESAVES[how](text))
        assert (added, updated) == (0, 0) and unchanged
    assert everything(shop) == before


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("products", "sku,name,price\nA,Mug,4\n\nB,Cup,free\n", "Row 4, column “price”: “free” is"),
        ("products", "sku,name,price\nA,Mug,-4\n", "is negative"),
        ("products", "sku,name,price\nA,Mug,4\nA,Mug,5\n", "Row 3, column “sku”: “A” is also in"),
        ("products", "sku,price\nGIFT,4\nNOPE,5\n", "Row 3, column “sku”: no product has “NOPE”"),
        ("products", "sku,name,price\nA,Mug,1.299\n", "decimals or thousands"),
        ("products", "sku,name,price\nA,Mug, large,4\n", "Row 2 has 4 cells"),
        ("products", 'sku,name,price\nA,"Mug,4\nB,Cup,5\n', "Row 2, column 2: a quote is opened"),
        ("products", "sku,name,price\nA,Mug,4\nB,Cu", "cut off"),
        ("products", b"sku,name\nA,Mug\nB,Th\xe9\n", "Line 3 is not UTF-8"),
        ("products", b"PK\x03\x04\x14\x00", "workbook"),
        ("products", "sku,name\n", "no rows"),
        ("products", '[{"name": "Mug"}, {"name": "Cup", "price": "x"}]', "Entry 2, column “price”"),
        (
            "orders",
            "order,tracking\n1,1.23E+11\n",
            "Row 2, column “tracking”: “1.23E+11” is a long",
        ),
        ("orders", '{"order": 1, "tracking": 9400111899223197428490}', "was rounded"),
        ("orders", "order,order date\n1,01/02/2025\n", "the day or the month first"),
        ("orders", "order,order date\n1,2025-02-30\n", "is not a date"),
        ("orders", "order,email\n1,a@example.com\n1,b@example.com\n", "Row 3, column “email”"),
        ("orders", "order,total\n1-23,5\n12-3,5\n", "Row 3, column “order”"),
        ("orders", "order,total\n1,5\n,6\n", "Row 3, column “order”: the order number is missing"),
        ("orders", "order,total\n1,5\nMade by some report tool\n", "is not an order number"),
        ("orders", "Bestellung,Summe\n1,5\n", "no column is known to hold the order number"),
        ("orders", "ID,Summe\n1,5\n", "Only one of the 2 columns"),
        ("orders", (FILES / "woo-products.csv").read_text(), "not look like a file of orders"),
        (
            "products",
            (FILES / "shopify-orders.csv").read_text(),
            "not look like a file of products",
        ),
        ("faq", "question,answer\nWhy?,So.\nHow?,\n", "Row 3, column “answer”"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_is_named_and_loads_nothing(shop, kind, body, cause):
    before = everything(shop)
    reply = upload(shop, kind, body, replace=1)
    assert 400 <= reply.status_code < 500
    assert cause in reply.json()["error"]
    assert everything(shop) == before


SHOPIFY_API = {
    "title": "Tee",
    "handle": "tee",
    "variants": [{"title": "S", "sku": "T-S", "price": "10.00"}],
    "images": [{"src": "front.jpg"}, {"src": "back.jpg"}],
}


@pytest.mark.parametrize(
    ("kind", "body", "expected"),
    [
        ("products", "SKU,Item Description,Price\nN1,Blue Mug,4\n", {"name": "Blue Mug"}),
        ("products", "[Price list]\nname,price,stock\nJug,4,N/A\n", {"price": 4, "stock": None}),
        ("products", "name,quantity_available\nJug,3\n", {"stock": 3}),
        ("products", "name,status\nJug,Out of stock\n", {"is_available": False}),
        ("products", json.dumps({"products": [SHOPIFY_API]}), {"name": "Tee - S"}),
        ("orders", "Order,Total (EUR)\n9,5\n", {"currency": "EUR"}),
        ("orders", "Order,Item,Qty,Price,Total\n9,Mug,2,4,8\n9,Cup,1,3,3\n", {"total": 11}),
        ("orders", "order,customer_email,billing_email\n9,,a@x.test\n", {"email": "a@x.test"}),
        (
            "orders",
            "order,status,created\n9,n/a,14 Mar 2025 10:00 GMT+0100\n",
            {"status": "processing", "placed_at": "2025-03-14T09:00:00+00:00"},
        ),
        ("orders", "Order,AWB No\n483377,JD01\n", {"number": "ORD-483377", "status": "shipped"}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_ordinary_sheets_are_read_as_their_authors_meant(shop, kind, body, expected):
    [row] = upload(shop, kind, body, dry_run=1).raise_for_status().json()["sample"]
    assert {key: row[key] for key in expected} == expected


def test_a_remark_in_a_header_can_carry_meaning(shop):
    load(shop, "products", "Name,Warranty (years)\nOak Stool,2\n")
    assert product(shop, "Oak Stool")["warranty"] == "2 years"
    header = "Order Number,City (Billing),Address 1&2 (Shipping),City (Shipping)"
    load(shop, "orders", f"{header}\n3002,Billtown,2 Quay St,Shiptown\n")
    assert order(shop, "3002")["shipping_address"] == "2 Quay St\nShiptown"


def test_each_refusal_names_the_option_that_settles_it(shop):
    text = "Bestellung;Order date;Status;Total;Customer\n3001;01/02/2025;Versendet;1.299;Zoë\n"
    options = []
    for name, value in [
        ("--encoding", "windows-1252"),
        ("--status", "Versendet=shipped"),
        ("--decimal", "comma"),
        ("--dates", "dmy"),
        ("--map", "Bestellung=number"),
    ]:
        run = shop.cli("import", "orders", "-", *options, stdin=text.encode("cp1252"), check=False)
        assert run.returncode == 1 and name in run.stderr
        options += [name, value]
    shop.cli("import", "orders", "-", *options, stdin=text.encode("cp1252"))
    found = order(shop, "3001")
    assert (found["customer_name"], found["status"], found["total"]) == ("Zoë", "shipped", 1299)
    assert found["placed_at"].startswith("2025-02-01")


def test_a_tracking_file_blanks_nothing_and_an_old_export_undoes_nothing(shop):
    before = order(shop, "2002")
    text = "Order,Tracking Number,Carrier\n2002,1Z999AA10123456784,\n2002,00340434,DHL Express\n"
    assert load(shop, "orders", text + "2004,77,Our van\n") == (0, 2, 0, 0)
    assert load(shop, "orders", (FILES / "shopify-orders.csv").read_text()) == (0, 0, 4, 0)

    after = order(shop, "2002")
    assert after == {**before, "status": "shipped", "shipments": after["shipments"]}
    assert order(shop, "2004")["status"] == "partly_shipped"
    answer = shop.chat("Where is order #2002?").answer
    assert "tracking-id=00340434" in answer and "tracknum=1Z999AA10123456784" in answer


def test_a_stock_count_goes_through_the_ledger_and_blanks_nothing(shop):
    before = product(shop, "Wool Sock - S")
    assert load(shop, "products", "SKU;In stock\nsock-s;20\n") == (0, 1, 0, 0)
    assert load(shop, "products", "SKU;Price\n;EUR\nSOCK-S;7,25 €\n") == (0, 1, 0, 0)
    changes = {"stock": 20, "price": Decimal("7.25"), "regular_price": None}
    assert product(shop, "Wool Sock - S") == {**before, **changes}
    ledger = shop.sql(
        "select quantity, approved_by from data.stock_movement where product_id = %s order by id",
        before["id"],
    )
    assert [tuple(row.values()) for row in ledger] == [(12, "command line"), (8, "Test owner")]


def test_the_api_upserts_orders_with_a_token(shop):
    new = {
        "number": "API-7",
        "customer": {"name": "Eve Example", "email": "eve@example.com"},
        "total": 12.125,
        "items": [{"sku": "GIFT", "quantity": 2}, {"name": "Card"}],
        "updated_at": "2025-05-02T00:00:00Z",
    }
    send = shop.staff("staff").post
    assert shop.http.post("/api/staff/orders", json=new).status_code == 401
    assert send("/api/staff/orders", json={"orders": [new]}).json()["added"] == 1
    assert [item["name"] for item in order(shop, "API-7")["items"]] == ["=Gift Card", "Card"]

    late = {"number": "API-7", "status": "cancelled", "updated_at": "2025-05-01T00:00:00Z"}
    assert send("/api/staff/orders", json=late).json()["unchanged"] == 1
    send("/api/staff/orders", json={"number": "API-7", "items": [{"name": "Card"}]})
    found = order(shop, "eve@example.com")
    assert (found["status"], found["total"], len(found["items"])) == ("processing", 12.125, 1)

    for path in ["products", "imports/orders", "products/new", "demo/remove"]:
        assert send(f"/api/staff/{path}", json={"name": "x"}).status_code == 403
    assert shop.staff("staff").get("/api/staff/exports/orders").status_code == 403


def test_exports_run_no_formula_and_import_unchanged(shop):
    names = ["=1+1", "@SUM(A1)", "-2+3", "'=quoted", "'90s lamp", 'a;=b "c"', "Twin", "Twin"]
    load(shop, "products", json.dumps([{"name": name, "price": 1.255} for name in names]))
    before = everything(shop)
    for kind in ["products", "orders", "faq"]:
        text = shop.staff().get(f"/api/staff/exports/{kind}").text
        assert text == shop.cli("export", kind).stdout
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
        added, updated, unchanged, removed = load(shop, kind, text, replace=1)
        assert (added, updated, removed) == (0, 0, 0) and unchanged
    assert everything(shop) == before
    assert "Add a column of SKUs" in upload(shop, "products", "name,stock\nTwin,3\n").text


def test_a_preview_reports_progress_and_saves_nothing(shop):
    before = everything(shop)
    body = "order,total\n" + "".join(f"P{n},5\n" for n in range(10_001))
    reply = upload(shop, "orders", body, dry_run=1, progress=1)
    *steps, last = [json.loads(line[6:]) for line in reply.text.split("\n\n") if line]
    assert {step["stage"] for step in steps} == {"reading", "saving"}
    assert (last["type"], last["added"], len(last["sample"])) == ("done", 10_001, 8)
    assert everything(shop) == before


def test_an_open_import_holds_up_only_another_import(shop):
    with shop.connect() as other, other.transaction(force_rollback=True):
        other.execute("select admin.begin_import('orders', false)")
        other.execute("update data.customer_order set total = 1")
        assert upload(shop, "orders", "order,total\n1,5\n").status_code == 409
        assert "1234567890" in shop.chat("Where is ORD-482910?").answer
        assert shop.staff().post("/api/staff/orders", json={"number": "API-8"}).status_code == 200


def test_the_steps_refuse_tables_that_the_caller_made(shop):
    with shop.connect(user="shopdesk_desk") as desk:
        desk.execute("create temp table import_run as select 'orders' as kind")
        with pytest.raises(psycopg.Error, match="No import has been opened"):
            desk.execute("select intake.advance()")


def test_an_edit_changes_only_what_it_names(shop):
    post = shop.staff().post
    form = {"name": "Tea Towel", "sku": "TT", "price": 5, "stock": 3, "warranty": "None"}
    made = post("/api/staff/products/new", json=form).json()["product"]
    path = f"/api/staff/products/{made['id']}"
    assert post(path, json={"warranty": None}).json()["product"] == {**made, "warranty": None}
    assert post(path, json={"sku": "gift"}).status_code == 409
    assert post(path, json={"price": -1}).status_code == 400
    assert shop.staff().get("/api/staff/products?q=towel+tea").json()["products"][0]["stock"] == 3

    path = f"/api/staff/orders/{order(shop, '2001')['id']}"
    parcel = {"tracking_number": "42", "carrier": "FedEx"}
    saved = post(path, json={"status": "delivered", "shipments": [parcel]}).json()["order"]
    assert saved["delivered_at"] and saved["shipments"][0]["tracking_url"].endswith("trknbr=42")
    bad = {**parcel, "tracking_url": "javascript:alert(1)"}
    assert post(path, json={"shipments": [bad]}).status_code == 400
    assert post(path, json={"status": "lost"}).status_code == 400


def test_a_real_row_inherits_nothing_from_a_demo_row(shop):
    load(shop, "orders", "order,email\nORD-471126,real@example.com\n")
    load(shop, "products", "sku,name,price\nAUD-MAX,Real Radio,20\n")
    taken, radio = order(shop, "471126"), product(shop, "Real Radio")
    assert (taken["is_demo"], taken["items"], taken["shipments"]) == (False, [], [])
    assert (radio["is_demo"], radio["specs"], radio["stock"]) == (False, None, None)


def test_removing_the_demo_leaves_only_the_shops_own(shop):
    shop.chat("I want to open a ticket: my laptop is broken")
    shop.chat("I want to talk to a human")
    shop.chat("Is the TabPro 12 in stock?")
    load(shop, "faq", "Question,Answer\nDo you gift wrap?,Yes.\n")
    shop.await_jobs()
    own = shop.sql("select * from data.product where not is_demo order by id")
    assert shop.sql("select 1 from report.tickets")

    tickets = shop.sql("select id from report.tickets order by id")
    assert shop.staff().post("/api/staff/demo/remove").json() == {"removed": True}
    assert shop.sql("select id from report.tickets order by id") == tickets

    shop.sql("update data.shop set is_demo = true")
    shop.staff().post("/api/staff/demo/remove", json={"delete_conversations": True})
    assert shop.sql("select * from data.product order by id") == own
    assert shop.sql("select question from data.faq_entry") == [{"question": "Do you gift wrap?"}]
    for table in ["conversation", "ticket", "supplier", "customer_order where is_demo"]:
        assert shop.sql(f"select 1 from data.{table}") == []
    assert shop.sql("select 1 from data.shop where is_demo or shows_traces") == []

    shop.chat("Hello")
    assert shop.staff().post("/api/staff/demo/remove").json() == {"removed": False}
    assert shop.sql("select 1 from data.conversation")


def test_replace_removes_what_the_file_lacks(shop):
    load(shop, "orders", "order,total\n2001,1341\n", replace=1)
    load(shop, "products", "sku,price\nGIFT,25\n", replace=1)
    assert shop.sql("select id from report.orders") == [{"id": "#2001"}]
    assert shop.sql("select sku from report.products") == [{"sku": "GIFT"}]
