"""One connection keeps orders, products and pages current."""

import os
import signal
from decimal import Decimal

import pytest
from fakes.shopify import Shopify
from fakes.store import KEY, LONG_AGO, SECRET
from fakes.woocommerce import WooCommerce
from harness import eventually
from harness.system import free_port

woocommerce = pytest.mark.parametrize("store", [WooCommerce], indirect=True)
shopify = pytest.mark.parametrize("store", [Shopify], indirect=True)


def test_connecting_loads_everything_and_changes_follow(link, store, shop, mug):
    apron = store.add_product("Salt & Apron", sizes=[f"S{n}" for n in range(10)], at=LONG_AGO)
    plain = store.add_product("Gift wrap", stock=None, sku="", at=LONG_AGO)
    orders = [store.sell(mug, at=LONG_AGO + n) for n in range(30)]
    orders[0].lines *= 7
    store.write_page(1, "Returns", "<p>Return it within 45 days.</p>")
    link.begin()
    link.assert_equal()
    assert link.product(mug)["description"] == "Holds 350 ml."
    assert (
        len(
            shop.sql(
                "select 1 from data.order_item where order_id = %s", link.order(orders[0])["id"]
            )
        )
        == 7
    )
    assert shop.sql("select 1 from data.page_block where text = 'Return it within 45 days.'")

    store.edit(apron, price=Decimal("39.00"))
    store.move(apron, -10)
    store.ship(orders[1], "Acme Post", "AC 1", "https://track.example.com/?n=%1$s")
    store.ship(orders[2], "DPD", "15501234567890")
    store.edit(orders[2], address={**orders[2].address, "country": "GB"})
    store.refund(orders[3], "5.00")
    store.edit(mug.product, is_published=False)
    del store.orders[orders[4].id], store.products[plain.product.id], store.pages[1]
    apron.product.variants.pop()
    link.sync()
    link.assert_equal()
    assert not shop.sql("select 1 from data.page where origin = 'platform'")
    links = shop.sql(
        "select tracking_url from data.shipment where reported_by is not null order by 1"
    )
    assert [row["tracking_url"] for row in links] == [
        "https://track.dpd.co.uk/search?reference=15501234567890",
        "https://track.example.com/?n=AC%201",
    ]

    link.sync()
    store.requests.clear()
    link.sync()
    assert len(store.requests) == 3
    assert SECRET not in shop.log() + link.owner.get("/api/staff/platform").text
    assert "ok     platform" in shop.cli("doctor", check=False).stdout


def test_what_is_wrong_is_said_in_plain_words(link, store):
    def refusal(reply):
        assert reply.status_code in (400, 422)
        return reply.json()["error"]

    assert "secret" in refusal(link.connect(secret="cs_other"))
    assert "needs a" in refusal(link.connect(secret=" "))
    assert "Write the shop's address" in refusal(link.connect(url="my shop"))
    assert "did not answer" in refusal(link.connect(url=f"http://127.0.0.1:{free_port()}"))
    if store.name == "shopify":
        store.scopes.remove("read_products")
        assert "lacks a permission: read_products" in refusal(link.connect())
        store.scopes.append("read_products")
    else:
        assert "does not know this consumer key" in refusal(link.connect(key="ck_other"))
        assert "Check the address" in refusal(link.connect(url=f"{store.url}/blog"))
        store.has_plain_permalinks = True
    assert link.state() is None

    assert (
        link.connect(url=f" {store.url}/wp-admin/edit.php?x=1 ", key=f"{KEY}\n").status_code == 200
    )
    store.may_write = False
    said = refusal(link.owner.post("/api/staff/platform/write-back", json={"orders": True}))
    assert "write_orders" in said or "Read/Write" in said
    assert link.shop.staff("staff").get("/api/staff/platform").status_code == 403


def test_webhooks_are_registered_mended_and_taken_as_hints(link, store, shop, mug):
    link.begin()
    order = store.sell(mug, 2)
    assert store.deliver(store.order_topic, {"id": order.id, "status": "stale"}) == [200]
    eventually(lambda: link.order(order) and link.product(mug)["stock"] == 38)

    topics = sorted(hook["topic"] for hook in store.webhooks.values())
    next(iter(store.webhooks.values()))["is_active"] = False
    shop.sql("update data.platform set subscribed_at = now() - interval '2 hours'")
    link.sync()
    assert sorted(hook["topic"] for hook in store.webhooks.values() if hook["is_active"]) == topics


@woocommerce
def test_paging_loses_nothing_to_deletions_or_a_kill(link, store, shop, mug):
    orders = [store.sell(mug, at=LONG_AGO) for _ in range(330)]
    orders[7].email = "not an address"
    orders[8].total = "a lot"

    def meddle(request):
        if "orders?" in request.path and "page=2" in request.path and len(store.orders) == 330:
            for order in orders[-3:]:
                del store.orders[order.id]
        elif "page=3" in request.path:
            store.trouble = lambda request: None
            os.kill(shop.worker_pids("jobs")[0], signal.SIGKILL)

    store.trouble = meddle
    link.connect()
    eventually(lambda: link.state()["pulled_at"], timeout=60)
    link.sync()
    assert [each["id"] for each in link.state()["refused"]] == [orders[8].id]
    del store.orders[orders[8].id]
    link.assert_equal()


@shopify
def test_a_token_is_renewed_and_a_lasting_failure_is_told_once(link, store, shop, mug, listens):
    link.begin()
    store.tokens.clear()
    link.sync()

    shop.sql("""update data.platform set keys = keys || '{"secret": "revoked"}', pass = null""")
    shop.sql("update data.platform set failing_since = now() - interval '1 hour'")
    for _ in range(2):
        assert "does not take this client ID" in shop.cli("sync", check=False).stderr
    assert ["Shopify cannot be read" in alert for alert in link.alerts()] == [True]
    assert "FAULT  platform" in shop.cli("doctor", check=False).stdout
    link.connect()
    link.sync()
    assert link.state()["failure"] is None


@shopify
def test_an_sku_may_be_shared_or_swapped(link, store, mug):
    twin = store.add_product("Twin", sku=mug.sku, at=LONG_AGO)
    one, two = (store.add_product(name, sku=name, at=LONG_AGO) for name in "AB")
    link.begin()
    ids = [link.product(each)["id"] for each in (mug, twin, one, two)]
    store.edit(one, sku="B")
    store.edit(two, sku="A")
    store.edit(mug, price=Decimal(15))
    store.edit(twin.shelf, count=None)
    link.sync()
    link.assert_equal()
    assert [link.product(each)["id"] for each in (mug, twin, one, two)] == ids
    assert (link.product(one)["sku"], link.product(two)["sku"]) == ("B", "A")


@woocommerce
def test_settings_connect_too_and_an_erased_customer_stays_away(link, store, shop, mug):
    order = store.sell(mug, email="zelda@example.com", at=LONG_AGO)
    assert "No platform is connected" in shop.cli("sync", check=False).stderr
    assert "orders: 1" in shop.cli("sync", **store.settings).stdout

    link.owner.post("/api/staff/privacy/erase", json={"email": order.email}).raise_for_status()
    store.ship(order)
    link.sync()
    stored = link.order(order)
    assert (stored["status"], stored["email"], stored["shipping_address"]) == (
        "shipped",
        None,
        None,
    )
