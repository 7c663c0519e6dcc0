"""Approved requests, refunds and stock movements reach the platform, each once."""

import os
import random
from decimal import Decimal

import pytest
from fakes.shopify import Shopify
from fakes.store import LONG_AGO, Shelf
from fakes.woocommerce import WooCommerce
from harness import eventually
from harness.system import kill

NEW_ADDRESS = "4 Pine St, Flat 2, Portland, OR 97201"
woocommerce = pytest.mark.parametrize("store", [WooCommerce], indirect=True)
shopify = pytest.mark.parametrize("store", [Shopify], indirect=True)


def writes(store):
    return sum(request.is_write for request in store.requests)


def test_a_cancellation_is_refunded_once_and_told_when_confirmed(link, store, shop, mug):
    order = store.sell(mug, 2, at=LONG_AGO)
    link.begin(orders=True)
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


def test_a_refusal_goes_back_to_staff(link, store, shop, mug, listens):
    disputed = store.sell(mug, gateway="disputed", at=LONG_AGO)
    shipped, repaid = (store.sell(mug, at=LONG_AGO) for _ in range(2))
    link.begin(orders=True)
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
    assert len(link.alerts()) == 3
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


def test_money_that_came_by_bank_is_not_called_refunded(link, store, shop, mug):
    order = store.sell(mug, gateway="bank", at=LONG_AGO)
    link.begin(orders=True)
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


def test_a_cancellation_moves_only_the_money_that_its_approver_saw(link, store, shop, mug):
    by_hand, unpaid = (store.sell(mug, gateway=way, at=LONG_AGO) for way in ("bank", "cod"))
    link.begin(orders=True)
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
    link.begin(orders=True)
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


def test_trying_an_unconfirmed_movement_again_does_not_double_it(link, store, shop, mug):
    link.begin(stock=True)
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


def test_an_address_and_a_part_refund(link, store, shop, mug):
    order = store.sell(mug, at=LONG_AGO)
    link.begin(orders=True)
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
    link.begin(orders=True)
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
    link.begin()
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
    assert ["has shipped, though its cancellation" in alert for alert in link.alerts()] == [True]
    assert writes(store) == before


def test_stock_goes_as_a_change_and_no_sale_is_lost(link, store, shop, mug):
    towel = store.add_product("Towel", sizes=["Red", "Blue"], at=LONG_AGO)
    if store.name == "woocommerce":
        towel.product.shared = Shelf(20)
        for variant in towel.product.variants:
            variant.shelf = towel.product.shared
    link.begin(stock=True)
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


def test_a_rough_day_ends_with_both_sides_equal(link, store, shop):
    """ROUGH_SEED tries another day."""
    day = Rough(link, int(os.environ.get("ROUGH_SEED", "1")))
    link.begin(orders=True, stock=True)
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
