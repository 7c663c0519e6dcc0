"""Shopify's and WooCommerce's order webhooks."""

import base64
import hmac
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import eventually

HEADERS = {
    "shopify": ("X-Shopify-Hmac-SHA256", "X-Shopify-Topic", "orders/updated"),
    "woocommerce": ("X-WC-Webhook-Signature", "X-WC-Webhook-Topic", "order.updated"),
}


@pytest.fixture(scope="module")
def shop(start_shop):
    return start_shop(SHOPIFY_WEBHOOK_SECRET="shopify", WOOCOMMERCE_WEBHOOK_SECRET="woocommerce")


def deliver(shop, platform, payload, secret=None, topic=None):
    signature_header, topic_header, usual_topic = HEADERS[platform]
    body = json.dumps(payload).encode()
    signature = base64.b64encode(hmac.digest((secret or platform).encode(), body, "sha256"))
    headers = {signature_header: signature, topic_header: topic or usual_topic}
    return shop.http.post(f"/api/webhooks/{platform}", content=body, headers=headers)


def stored(shop, number):
    """The status, then the tracking numbers; or None."""
    rows = shop.sql(
        """select status, array(select tracking_number from data.shipment
                                 where order_id = o.id order by 1) as parcels
             from data.customer_order o where number = %s""",
        number,
    )
    return (rows[0]["status"], *rows[0]["parcels"]) if rows else None


def shopify_order(name, second, fulfillment_status=None, parcels=(), **more):
    return {
        "id": 820982911946154508,
        "name": name,
        "email": "ada@example.com",
        "updated_at": f"2025-03-14T09:00:{second:02}-05:00",
        "total_price": "12.500",
        "currency": "KWD",
        "financial_status": "paid",
        "fulfillment_status": fulfillment_status,
        "line_items": [{"name": "Kettle", "quantity": 1, "price": "12.500"}],
        "fulfillments": list(parcels),
        **more,
    }


def parcel(number, **more):
    return {"status": "success", "tracking_company": "UPS", "tracking_numbers": [number], **more}


def woo_order(number, second, status, **more):
    return {
        "id": 5,
        "number": number,
        "status": status,
        "total": "29.35",
        "currency": "EUR",
        "date_created_gmt": "2025-03-14T09:00:00",
        "date_modified_gmt": f"2025-03-14T09:00:{second:02}",
        "billing": {"email": "ben@example.com"},
        "line_items": [{"name": "Sock &ndash; M", "quantity": 2, "price": 3}],
        **more,
    }


def test_any_order_of_delivery_and_any_repeat_ends_the_same(shop):
    history = [
        (1, None, []),
        (2, "partial", [parcel("A1")]),
        (2, "fulfilled", [parcel("A1"), parcel("B2")]),
    ]
    for n, shuffled in enumerate(itertools.permutations(history)):
        for state in [*shuffled, shuffled[0]]:
            assert deliver(shop, "shopify", shopify_order(f"#{n}", *state)).status_code == 200
        assert stored(shop, f"#{n}") == ("shipped", "A1", "B2")
    assert shop.sql("select total::float from report.orders where id = '#0'") == [{"total": 12.5}]


def test_simultaneous_deliveries_make_one_order(shop):
    states = [woo_order("W-1", second, "on-hold") for second in range(5)]
    states.append(woo_order("W-1", 9, "completed"))
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda state: deliver(shop, "woocommerce", state).status_code, states)
    assert set(replies) == {200}
    eventually(lambda: stored(shop, "W-1") == ("shipped",))


def test_a_platform_withdraws_only_its_own_parcels(shop):
    deliver(shop, "shopify", shopify_order("#20", 1, "fulfilled", [parcel("WRONG")]))
    shop.staff().post("/api/staff/orders", json={"number": "20", "tracking_number": "MINE"})
    parcels = [parcel("WRONG", status="cancelled"), parcel("RIGHT", shipment_status="delivered")]
    deliver(shop, "shopify", shopify_order("#20", 2, "fulfilled", parcels))
    assert stored(shop, "#20") == ("delivered", "MINE", "RIGHT")


def test_a_platform_does_not_undo_what_it_has_yet_to_hear_of(shop):
    news = [
        {"number": "#22", "tracking_number": "7"},
        {"number": "#23", "shipped_at": "2025-03-20"},
    ]
    shop.staff().post("/api/staff/orders", json=news)
    for name in ["#22", "#23"]:
        deliver(shop, "shopify", shopify_order(name, 1))
    assert (stored(shop, "#22"), stored(shop, "#23")) == (("shipped", "7"), ("shipped",))


def test_a_ruined_tracking_number_does_not_cost_the_order(shop):
    deliver(shop, "shopify", shopify_order("#24", 1, "fulfilled", [parcel("9.4001E+21")]))
    assert stored(shop, "#24") == ("shipped",)


def test_a_cancellation_is_heard(shop):
    deliver(shop, "shopify", shopify_order("#21", 1))
    deliver(shop, "shopify", shopify_order("#21", 2, cancelled_at="2025-03-14T10:00:00Z"))
    assert stored(shop, "#21") == ("cancelled",)


def test_woocommerce_tracking_and_a_plugins_own_status(shop):
    deliver(shop, "woocommerce", woo_order("W-2", 1, "on-hold"))
    deliver(shop, "woocommerce", woo_order("W-2", 2, "being-engraved"))
    assert stored(shop, "W-2") == ("on_hold",)
    tracking = {"key": "_wc_shipment_tracking_items", "value": [{"tracking_number": "007"}]}
    deliver(shop, "woocommerce", woo_order("W-2", 3, "completed", meta_data=[tracking]))
    assert stored(shop, "W-2") == ("shipped", "007")
    assert shop.sql("select 1 from data.order_item where name = 'Sock \N{EN DASH} M'")


def test_odd_values_that_a_platform_holds_do_not_cost_the_order(shop):
    item = {"name": '27" \nscreen', "sku": "1.2E+11", "quantity": 1}
    odd = {"billing": {"email": "a@example.com, b@example.com"}, "line_items": [item]}
    deliver(shop, "woocommerce", woo_order("WEB 2025 / 12", 1, "processing", **odd))
    assert stored(shop, "WEB 2025 / 12") == ("processing",)


@pytest.mark.parametrize("is_file", [True, False])
def test_a_delivery_is_answered_during_an_import_and_applied_after_it(shop, is_file):
    number = f"W-9{is_file:d}"
    deliver(shop, "woocommerce", woo_order(number, 1, "processing"))
    with shop.connect() as importer, importer.transaction():
        if is_file:
            importer.execute("select admin.begin_import('orders', false)")
        importer.execute("update data.customer_order set total = 1 where number = %s", [number])
        assert deliver(shop, "woocommerce", woo_order(number, 2, "completed")).status_code == 200
        assert stored(shop, number) == ("processing",)
    eventually(lambda: stored(shop, number) == ("shipped",))
    assert not shop.sql("select 1 from data.platform_delivery")


def items(shop, number):
    rows = shop.sql(
        """select name, quantity from data.order_item join data.customer_order on id = order_id
            where number = %s order by line_no""",
        number,
    )
    return [tuple(row.values()) for row in rows]


def test_an_edited_order_shows_what_is_left_of_it(shop):
    lines = [
        {"name": "Scarf", "quantity": 1, "current_quantity": 0},
        {"name": "Hat", "quantity": 3, "current_quantity": 2},
    ]
    refund = {"transactions": [{"kind": "refund", "status": "success", "amount": "4.5"}]}
    edit = {"line_items": lines, "current_total_price": "8", "refunds": [refund]}
    deliver(shop, "shopify", shopify_order("#40", 1, **edit))
    assert items(shop, "#40") == [("Hat", 2)]
    sums = shop.sql("select total, refunded from data.customer_order where number = '#40'")
    assert sums == [{"total": 8, "refunded": 4.5}]

    lines[1]["current_quantity"] = 0
    edit.update(current_total_price="0.00", cancelled_at="2025-03-14T10:00:00Z")
    deliver(shop, "shopify", shopify_order("#40", 2, **edit))
    assert items(shop, "#40") == [("Scarf", 1), ("Hat", 3)]


def test_woocommerces_legacy_payload_and_a_variations_options(shop):
    options = [{"key": "pa_colour", "value": "Olive"}, {"key": "size", "value": "L"}]
    legacy = {
        "id": 41,
        "order_number": "W-41",
        "order_key": "wc_order_1",
        "status": "processing",
        "billing_address": {"email": "ada@example.com"},
        "line_items": [{"name": "Jacket", "meta": [*options, {"key": "_reduced", "value": "1"}]}],
    }
    deliver(shop, "woocommerce", {"order": legacy})
    assert items(shop, "W-41") == [("Jacket - Olive, L", 1)]
    assert shop.sql("select 1 from data.customer_order where number = 'W-41' and email ~ '^ada@'")

    named = {"name": "Jacket - Olive, L", "variation_id": 7, "meta_data": options}
    deliver(shop, "woocommerce", woo_order("W-42", 1, "processing", id=42, line_items=[named]))
    assert items(shop, "W-42") == [("Jacket - Olive, L", 1)]
    deliver(shop, "woocommerce", {"id": 42}, topic="order.deleted")
    assert stored(shop, "W-42") is None


def test_tracking_comes_from_the_common_extensions(shop):
    meta = {
        "_aftership_tracking_items": [{"tracking_number": "A1", "slug": "royal-mail"}],
        "wcshipping_labels": [{"tracking": "B2"}, {"tracking": "C3", "refund": {"status": "ok"}}],
        "ywot_tracking_code": "D4",
        "_wc_shipment_tracking_items": [
            {"tracking_number": "E5", "custom_tracking_link": "https://t.example/%1$s/%2$s"}
        ],
    }
    meta_data = [{"key": key, "value": value} for key, value in meta.items()]
    deliver(shop, "woocommerce", woo_order("W-43", 1, "completed", meta_data=meta_data))
    assert stored(shop, "W-43") == ("shipped", "A1", "B2", "D4", "E5")
    assert not shop.sql("select 1 from data.shipment where tracking_url ~ '[$]'")


def test_a_product_follows_its_webhooks_whatever_their_order(shop):
    def news(second, price, count):
        variant = {"id": 2, "sku": "LIN-S", "option1": "S", "inventory_item_id": 3}
        return {
            "id": 1,
            "title": "Linen shirt",
            "status": "active",
            "updated_at": f"2025-03-14T09:00:{second:02}Z",
            "options": [{"name": "Size"}],
            "variants": [{**variant, "price": price, "inventory_quantity": count}],
        }

    def shirt():
        return shop.sql("select name, price, stock from report.products where sku = 'LIN-S'")

    for state in [(1, "55.00", 6), (3, "49.00", 0), (2, "55.00", 1)]:
        deliver(shop, "shopify", news(*state), topic="products/update")
    assert shirt() == [{"name": "Linen shirt - S", "price": 49, "stock": 0}]
    deliver(shop, "shopify", {"id": 1}, topic="products/delete")
    assert shirt() == []


def test_what_is_not_a_placed_order_is_acknowledged(shop):
    replies = [
        deliver(shop, "woocommerce", woo_order("W-3", 1, "checkout-draft")),
        deliver(shop, "woocommerce", {"id": 5}, topic="order.deleted"),
        deliver(shop, "shopify", shopify_order("W-3", 1), topic="draft_orders/create"),
    ]
    assert [reply.json()["status"] for reply in replies] == ["ignored"] * 3
    assert stored(shop, "W-3") is None
    assert shop.http.post("/api/webhooks/woocommerce", data={"webhook_id": 7}).status_code == 200


@pytest.mark.parametrize("platform", HEADERS)
def test_a_wrong_signature_is_refused_and_the_console_says_so(shop, platform):
    payload = shopify_order("#30", 1)
    assert deliver(shop, platform, payload, secret="other").status_code == 401
    assert shop.http.post(f"/api/webhooks/{platform}", json=payload).status_code == 401
    assert shop.http.post(f"/api/webhooks/{platform}").status_code == 401
    assert stored(shop, "#30") is None

    sources = shop.staff().get("/api/staff/sources").json()["sources"]
    [source] = [source for source in sources if source["name"] == platform]
    assert source["heard_at"] and "signature" in source["refusal"]


def test_without_its_secret_a_route_is_off(shop):
    shop.restart(SHOPIFY_WEBHOOK_SECRET=None, WOOCOMMERCE_WEBHOOK_SECRET=None)
    assert deliver(shop, "shopify", shopify_order("#31", 1)).status_code == 404
    assert shop.http.post("/api/webhooks/woocommerce", data={"webhook_id": 7}).status_code == 404
