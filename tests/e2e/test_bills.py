"""Suppliers' bills: their rows and warnings, repeats, and goods that are already in stock."""

import json

from harness import ROOT


def test_bills_give_their_rows_total_and_warnings(office):
    cases = (ROOT / "tests/cases/supplier-bills.jsonl").read_text()
    for case in map(json.loads, cases.splitlines()):
        bill = office.bill(case["text"])
        rows = [
            {key: row[key] for key in ("product", "quantity", "amount")} for row in bill["rows"]
        ]
        assert (rows, bill["total"], bool(bill["warnings"])) == (
            case["rows"],
            case["total"],
            case["warns"],
        )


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
