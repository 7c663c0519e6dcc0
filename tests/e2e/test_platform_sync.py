"""One connection keeps orders, products and pages current, and approvals act on the platform."""

import os
import random
import signal
from decimal import Decimal

import pytest
from fakes.shopify import Shopify
from fakes.store import KEY, LONG_AGO, SECRET, Shelf
from fakes.woocommerce import WooCommerce
from harness import eventually
from harness.linked import Linked
from harness.system import free_port, kill

NEW_ADDRESS = "4 Pine St, Flat 2, Portland, OR 97201"
both = pytest.mark.parametrize("store", [WooCommerce, Shopify], indirect=True)
woocommerce = pytest.mark.parametrize("store", [WooCommerce], indirect=True)
shopify = pytest.mark.parametrize("store", [Shopify], indirect=True)


@pytest.fixture(scope="module")
def shop(start_shop):
    port = free_port()
    return start_shop(PORT=port, PUBLIC_URL=f"http://127.0.0.1:{port}")


@pytest.fixture
def store(request):
    with request.param() as server:
        yield server


@pytest.fixture
def link(shop, store):
    link = Linked(shop, store)
    yield link
    link.disconnect()


@pytest.fixture
def mug(store):
    return store.add_product("Stoneware Mug", stock=40, at=LONG_AGO)


def begin(link, **write_back):
    reply = link.connect()
    assert reply.status_code == 200, reply.text
    link.sync()
    if write_back:
        link.write_back(**write_back)
    link.shop.await_jobs()


def writes(store):
    return sum(request.is_write for request in store.requests)


def alerts(shop):
    rows = shop.sql("select body from data.outbox where subject like 'alert.%%' order by id")
    return [row["body"] for row in rows]


@pytest.fixture
def listens(shop):
    """Alerts are queued for an endpoint that takes none, so they can be read."""
    hook = {"url": f"http://127.0.0.1:{free_port()}/", "topics": ["alert"]}
    shop.staff().post("/api/staff/webhooks", json=hook).raise_for_status()
    yield
    shop.sql("delete from data.webhook_endpoint")


@both
def test_connecting_loads_everything_and_changes_follow(link, store, shop, mug):
    apron = store.add_product("Salt & Apron", sizes=[f"S{n}" for n in range(10)], at=LONG_AGO)
    plain = store.add_product("Gift wrap", stock=None, sku="", at=LONG_AGO)
    orders = [store.sell(mug, at=LONG_AGO + n) for n in range(30)]
    orders[0].lines *= 7
    store.write_page(1, "Returns", "<p>Return it within 45 days.</p>")
    begin(link)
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


@both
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


@both
def test_webhooks_are_registered_mended_and_taken_as_hints(link, store, shop, mug):
    begin(link)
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
    begin(link)
    store.tokens.clear()
    link.sync()

    shop.sql("""update data.platform set keys = keys || '{"secret": "revoked"}', pass = null""")
    shop.sql("update data.platform set failing_since = now() - interval '1 hour'")
    for _ in range(2):
        assert "does not take this client ID" in shop.cli("sync", check=False).stderr
    assert ["Shopify cannot be read" in alert for alert in alerts(shop)] == [True]
    assert "FAULT  platform" in shop.cli("doctor", check=False).stdout
    link.connect()
    link.sync()
    assert link.state()["failure"] is None


@shopify
def test_an_sku_may_be_shared_or_swapped(link, store, mug):
    twin = store.add_product("Twin", sku=mug.sku, at=LONG_AGO)
    one, two = (store.add_product(name, sku=name, at=LONG_AGO) for name in "AB")
    begin(link)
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


@both
def test_a_cancellation_is_refunded_once_and_told_when_confirmed(link, store, shop, mug):
    order = store.sell(mug, 2, at=LONG_AGO)
    begin(link, orders=True)
    path, session = link.request(order, "cancel")
    plan = link.owner.get(f"{path}/plan").json()
    assert (plan["refund"], plan["moves_money"]) == (28, True)
    refused = shop.staff("staff").post(f"{path}/approve", json={})
    assert refused.status_code == 403 and "$28" in refused.json()["error"]
    assert link.owner.post(f"{path}/approve", json={"refund": 20}).status_code == 409

    store.once("lost")
    link.owner.post(f"{path}/approve", json={"refund": 28, "note": "Sorry!"}).raise_for_status()
    link.wait_for_tasks()
    assert link.told(session) == []
    link.sync()
    assert (order.state, order.refunded, len(order.refunds)) == ("cancelled", 28, 1)
    assert link.told(session) == [
        f"Order {store.number(order)} has been cancelled.\n\n"
        "$28 has been refunded to you.\n\nSorry!"
    ]
    assert link.tasks() == []


@both
def test_a_refusal_goes_back_to_staff(link, store, shop, mug, listens):
    disputed = store.sell(mug, gateway="disputed", at=LONG_AGO)
    shipped, repaid = (store.sell(mug, at=LONG_AGO) for _ in range(2))
    begin(link, orders=True)
    requests = [link.request(order, "cancel") for order in (disputed, shipped, repaid)]
    store.ship(shipped)
    store.refund(repaid, 4)
    for path, _ in requests:
        link.owner.post(f"{path}/approve", json={}).raise_for_status()
    link.wait_for_tasks()

    tasks = link.tasks()
    for task, words in zip(
        tasks, ["is disputed", "is shipped", "refunds have changed"], strict=True
    ):
        assert task["status"] == "todo" and words in task["reason"]
    assert len(alerts(shop)) == 3
    assert [order.refunded for order in (disputed, shipped, repaid)] == [0, 0, 4]
    assert [link.told(session) for _, session in requests] == [[], [], []]

    disputed.gateway = "card"
    retry = f"/api/staff/tasks/{tasks[0]['id']}/retry"
    assert shop.staff("staff").post(retry).status_code == 403
    assert [link.owner.post(retry).status_code for _ in range(2)] == [200, 409]
    link.owner.post(f"/api/staff/tasks/{tasks[1]['id']}/drop").raise_for_status()
    link.wait_for_tasks()
    assert (disputed.state, disputed.refunded) == ("cancelled", 14)
    assert "could not cancel" in link.told(requests[1][1])[0]


@both
def test_money_that_came_by_bank_is_not_called_refunded(link, store, shop, mug):
    order = store.sell(mug, gateway="bank", at=LONG_AGO)
    begin(link, orders=True)
    assert link.refund(order, 5).status_code == 409
    path, session = link.request(order, "cancel")
    shop.staff("staff").post(f"{path}/approve", json={}).raise_for_status()
    link.wait_for_tasks()
    assert (order.state, order.refunds) == ("cancelled", [])
    assert [task["title"] for task in link.tasks()] == [
        f"Refund $14 for order {store.number(order)}"
    ]
    assert "Your refund of $14 will follow." in link.told(session)[0]

    store.refund(order, 14)
    link.sync()
    assert link.tasks() == [] and "has been refunded" in link.told(session)[1]


@both
def test_a_cancellation_moves_only_the_money_that_its_approver_saw(link, store, shop, mug):
    by_hand, unpaid = (store.sell(mug, gateway=way, at=LONG_AGO) for way in ("bank", "cod"))
    begin(link, orders=True)
    requests = [link.request(order, "cancel") for order in (by_hand, unpaid)]
    by_hand.gateway = unpaid.gateway = "card"  # Neither has been heard of yet.
    for path, _ in requests:
        shop.staff("staff").post(f"{path}/approve", json={"refund": 0}).raise_for_status()
    link.wait_for_tasks()
    assert (by_hand.state, by_hand.refunds, unpaid.state) == ("cancelled", [], "open")
    assert "payments or refunds have changed" in link.tasks()[0]["reason"]

    store.refund(unpaid, 4)
    link.sync()
    store.cancel(unpaid)
    link.sync()
    assert [task["amount"] for task in link.tasks()] == [14, 10]
    assert "Your refund of $10 will follow." in link.told(requests[1][1])[0]


@shopify
def test_a_declined_refund_can_be_tried_again_and_a_pending_one_is_not_doubled(link, store, mug):
    declined, pending = (store.sell(mug, gateway=way, at=LONG_AGO) for way in ("disputed", "card"))
    begin(link, orders=True)
    store.refund(pending, 5, is_paid=None)
    for order in declined, pending:
        link.refund(order, 5).raise_for_status()
    link.wait_for_tasks()
    first, second = link.tasks()
    assert "declined" in first["reason"] and "on its way" in second["reason"]

    declined.gateway = "card"
    link.owner.post(f"/api/staff/tasks/{first['id']}/retry").raise_for_status()
    link.wait_for_tasks()
    assert (declined.refunded, len(pending.refunds), link.tasks()) == (5, 1, [second])


@both
def test_trying_an_unconfirmed_movement_again_does_not_double_it(link, store, shop, mug):
    begin(link, stock=True)
    store.trouble = lambda request: "lost" if request.is_write else None
    link.propose_stock(mug, "add", 10)()
    link.wait_for_tasks()
    shop.sql("update data.platform_task set queued_at = now() - interval '21 hours'")
    shop.sql("select intake.settle_task(id, 'No answer.', false) from data.platform_task")
    store.trouble = lambda request: None
    link.owner.post(f"/api/staff/tasks/{link.tasks()[0]['id']}/retry").raise_for_status()
    link.sync()
    assert (mug.shelf.count, link.tasks()) == (50, [])
    link.assert_equal()


@both
def test_an_address_and_a_part_refund(link, store, shop, mug):
    order = store.sell(mug, at=LONG_AGO)
    begin(link, orders=True)
    path, session = link.request(order, "address", NEW_ADDRESS)
    address = link.owner.get(f"{path}/plan").json()["address"]
    nowhere = {"address": {**address, "country": "UK"}}
    assert "such as GB" in link.owner.post(f"{path}/approve", json=nowhere).json()["error"]
    link.owner.post(f"{path}/approve", json={"address": address}).raise_for_status()

    assert link.refund(order, 5, shop.staff("staff")).status_code == 403
    assert [link.refund(order, amount).status_code for amount in (0, 14.01, 1.005)] == [400] * 3
    refunds = f"/api/staff/orders/{link.order(order)['id']}/refunds"
    taps = [link.owner.post(refunds, json={"amount": 5.55, "refundable": 14}) for _ in range(2)]
    link.wait_for_tasks()
    taps.append(link.owner.post(refunds, json={"amount": 5.55, "refundable": 14}))
    assert [tap.status_code for tap in taps] == [200, 409, 409]
    assert order.refunded == Decimal("5.55")
    assert list(order.address.values()) == ["4 Pine St", "Flat 2", "Portland", "OR", "97201", "US"]
    assert "has been changed" in link.told(session)[0] and "$5.55" in link.told(session)[1]


@woocommerce
def test_a_refund_that_was_booked_and_never_paid_is_neither_repeated_nor_told(
    link, store, shop, mug
):
    order = store.sell(mug, at=LONG_AGO)
    begin(link, orders=True)
    store.once(lambda: order.refunds[0].update(is_paid=False))
    link.refund(order, 5).raise_for_status()
    link.wait_for_tasks()
    shop.sql("update data.platform_task set queued_at = now() - interval '2 hours'")
    link.sync()
    link.sync()
    [task] = link.tasks()
    assert len(order.refunds) == 1 and "look in your shop first" in task["reason"]


@woocommerce
def test_without_write_back_a_task_stays_until_the_platform_agrees(link, store, shop, mug, listens):
    entered, forgotten, moved = (store.sell(mug, gateway="cod", at=LONG_AGO) for _ in range(3))
    begin(link)
    before = writes(store)
    for order, *wish in [
        (entered, "cancel"),
        (forgotten, "cancel"),
        (moved, "address", NEW_ADDRESS),
    ]:
        link.owner.post(f"{link.request(order, *wish)[0]}/approve", json={}).raise_for_status()
        store.edit(order)
    link.propose_stock(mug, "add", 10)()
    store.sell(mug, 1)
    link.sync()
    assert link.order(entered)["status"] == "cancelled"
    assert link.order(moved)["shipping_address"] == NEW_ADDRESS
    assert (link.product(mug)["stock"], len(link.tasks())) == (49, 4)

    store.edit(entered, state="cancelled")
    store.edit(
        moved, address={**moved.address, "address1": "4 Pine Street #2", "postcode": "97201"}
    )
    store.ship(forgotten)
    store.move(mug, 10)
    store.sell(mug, 3)
    link.sync()
    link.assert_equal()
    assert [(task["kind"], task["has_shipped"]) for task in link.tasks()] == [("cancel", True)]
    assert ["has shipped, though its cancellation" in alert for alert in alerts(shop)] == [True]
    assert writes(store) == before


@both
def test_stock_goes_as_a_change_and_no_sale_is_lost(link, store, shop, mug):
    towel = store.add_product("Towel", sizes=["Red", "Blue"], at=LONG_AGO)
    if store.name == "woocommerce":
        towel.product.shared = Shelf(20)
        for variant in towel.product.variants:
            variant.shelf = towel.product.shared
    begin(link, stock=True)
    towels = towel.shelf.count
    approvals = [link.propose_stock(mug, "set", 50), link.propose_stock(towel, "remove", 2)]
    store.sell(mug, 3)
    store.once("lost")
    for approve in approvals:
        approve()
    link.wait_for_tasks()
    shop.cli("sync")
    assert link.product(mug)["stock"] == 50
    link.sync()
    assert (mug.shelf.count, towel.shelf.count) == (47, towels - 2)
    link.assert_equal()


class Rough:
    """A random day of trade on a bad connection. It keeps its own books, to check the store's."""

    def __init__(self, link, seed):
        self.link, self.store, self.dice = link, link.store, random.Random(seed)
        self.network = random.Random(seed)
        self.variants = [self.store.add_product(f"Item {n}", 100, at=LONG_AGO) for n in range(3)]
        self.variants.append(self.store.add_product("Shirt", 100, sizes="SM", at=LONG_AGO))
        self.moved = dict.fromkeys((variant.id for variant in self.variants), 100)
        self.free = [self.store.sell(self.variants[0], at=LONG_AGO) for _ in range(14)]
        self.moved[self.variants[0].id] += len(self.free)
        self.owed = {}
        self.kills = 2

    def kill(self):
        kill(self.link.shop.worker_pids("jobs"))

    def trouble(self, request):
        if not request.is_write:
            return self.network.choices([None, "throttled", "fault", "cut"], [40, 1, 1, 1])[0]
        fate = self.network.choice(
            [None, None, "throttled", "fault", "cut", "lost", "lost", "kill"]
        )
        if fate == "kill":
            self.kills -= 1
            return self.kill if self.kills >= 0 else "lost"
        return fate

    def step(self):
        link, store, dice = self.link, self.store, self.dice
        variant = dice.choice(self.variants)
        act = dice.choice(["sell", "edit", "stock", "stock", "order", "order"])
        if act == "sell":
            store.sell(variant, dice.randint(1, 3))
        elif act == "edit":
            store.edit(variant, price=Decimal(dice.randint(5, 50)))
        elif act == "stock" or not self.free:
            quantity = dice.randint(1, 9)
            op = dice.choice(["add", "remove"])
            link.propose_stock(variant, op, quantity)()
            self.moved[variant.id] += quantity if op == "add" else -quantity
        else:
            self.touch(
                self.free.pop(), dice.choice(["ship", "cancel", "cancel", "refund", "refund"])
            )
        link.shop.sql("update data.platform set pull_due_at = now()")

    def touch(self, order, act):
        if act == "ship":
            self.store.ship(order)
        elif act == "cancel":
            path, _ = self.link.request(order, "cancel")
            self.link.owner.post(f"{path}/approve", json={}).raise_for_status()
            self.owed[order.id] = "cancelled", [order.total]
        else:
            self.link.refund(order, 3).raise_for_status()
            self.owed[order.id] = "open", [3]

    def check_books(self):
        for order in self.store.orders.values():
            refunds = [each["amount"] for each in order.refunds]
            assert (order.state, refunds) == self.owed.get(order.id, (order.state, []))
            variant, quantity = order.lines[0]
            self.moved[variant.id] -= quantity * (order.state != "cancelled")
        assert {variant.id: variant.shelf.count for variant in self.variants} == self.moved


@both
def test_a_rough_day_ends_with_both_sides_equal(link, store, shop):
    """ROUGH_SEED tries another day."""
    day = Rough(link, int(os.environ.get("ROUGH_SEED", "1")))
    begin(link, orders=True, stock=True)
    store.trouble = day.trouble
    for _ in range(36):
        day.step()

    def hurry():
        shop.sql("update data.platform_task set due_at = now() where status = 'sending'")
        return not link.tasks()

    eventually(hurry, timeout=120)
    store.trouble = lambda request: None
    link.sync()
    day.check_books()
    link.assert_equal()
