"""Orders and products as the console finds, changes and exports them."""

import re

import pytest


def order_path(shop, number):
    [order] = shop.staff().get("/api/staff/orders", params={"q": number}).json()["orders"]
    return f"/api/staff/orders/{order['id']}"


@pytest.mark.parametrize(
    "query", ["1Z999", "1z999 aa1", "456784", "zoe.quimby@", "@quimby.test", "quimby zoe", "Zoë"]
)
def test_an_order_is_found_by_part_of_its_tracking_number_name_or_address(shop, query):
    details = {
        "email": "zoe.quimby@quimby.test",
        "customer_name": "Zoë Quimby",
        "shipments": [{"tracking_number": "1Z999AA10123456784"}],
    }
    shop.staff().post(order_path(shop, "ORD-471126"), json=details).raise_for_status()
    found = shop.staff().get("/api/staff/orders", params={"q": query}).json()["orders"]
    assert [order["number"] for order in found] == ["ORD-471126"]


def test_a_product_is_found_with_or_without_its_accents(shop):
    shop.staff().post("/api/staff/products", json={"name": "Café Größe"}).raise_for_status()
    for query, count in ("cafe", 1), ("CAFÉ grosse", 1), ("cafe\u0301", 1), ("c_fe", 0), ("%", 0):
        reply = shop.staff().get("/api/staff/products", params={"q": query})
        assert len(reply.json()["products"]) == count, query


def test_an_order_set_back_from_delivered_is_not_called_delivered(shop):
    path = order_path(shop, "ORD-482910")
    for status in "delivered", "shipped":
        order = shop.staff().post(path, json={"status": status}).json()["order"]
    assert (order["delivered_at"], bool(order["shipped_at"])) == (None, True)
    assert "delivered on" not in shop.chat("Where is ORD-482910?").answer.lower()


def test_exported_times_are_local_and_as_a_spreadsheet_reads_them(shop):
    shop.staff().post("/api/staff/hours", json={"time_zone": "Asia/Tokyo"})
    shop.sql("update data.customer_order set placed_at = '2026-01-01 00:00Z'")
    assert ",2026-01-01 09:00:00," in shop.cli("export", "orders").stdout
    assert re.search(
        r",2026-01-01 09:00:00[,\r]", shop.staff().get("/api/staff/reports/orders").text
    )


def test_removing_the_demo_keeps_a_product_that_the_owner_rewrote(shop):
    ids = {row["sku"]: row["id"] for row in shop.sql("select sku, id from data.product")}
    for sku, change in ("CHG-65W", {"name": "My teapot"}), ("KEY-MECH", {"price": 1}):
        shop.staff().post(f"/api/staff/products/{ids[sku]}", json=change).raise_for_status()
    shop.staff().post("/api/staff/demo/remove").raise_for_status()
    assert shop.sql("select name, stock from report.products where sku is not null") == [
        {"name": "My teapot", "stock": 120}
    ]
