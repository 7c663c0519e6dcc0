"""Connecting a shop in the console, and approving what moves money."""

from fakes.store import KEY, LONG_AGO, SECRET
from fakes.woocommerce import WooCommerce
from harness.browser import sign_in
from harness.linked import Linked
from playwright.sync_api import expect


def test_from_connecting_to_a_refunded_cancellation(shop, page):
    sign_in(page, shop, "owner@example.com")

    with WooCommerce() as store:
        link, mug = Linked(shop, store), store.add_product("Stoneware Mug", at=LONG_AGO)
        cancelled, moved = (store.sell(mug, 2, at=LONG_AGO) for _ in range(2))
        page.goto(f"{shop.url}/staff#/platform")
        page.get_by_label("Shop address").fill(store.url)
        page.get_by_label("Consumer key").fill("ck_other")
        page.get_by_label("Consumer secret").fill(SECRET)
        page.get_by_role("button", name="Connect", exact=True).click()
        expect(page.get_by_text("does not know this consumer key")).to_be_visible()
        page.get_by_label("Consumer key").fill(KEY)
        page.get_by_role("button", name="Connect", exact=True).click()
        expect(page.get_by_text("Up to date")).to_be_visible()
        page.get_by_role("switch", name="Orders").check()
        expect(page.get_by_text("Saved")).to_be_visible()
        page.goto(f"{shop.url}/staff#/imports")
        expect(page.locator("summary", has_text="WooCommerce")).to_contain_text("Connected")
        expect(page.locator("summary", has_text="Shopify")).to_contain_text("Off")

        link.propose_stock(mug, "add", 10)()
        link.request(cancelled, "cancel")
        link.request(moved, "address", "4 Pine St, Portland, OR 97201")
        page.goto(f"{shop.url}/staff#/approvals")
        expect(page.get_by_text("Add 10 to the stock of Stoneware Mug")).to_be_visible()
        expect(page.get_by_label("Town")).to_have_value("Portland")
        page.get_by_role("button", name="Approve and refund $28.00").click()
        expect(page.get_by_text("On its way to WooCommerce")).to_be_visible()

        page.goto(f"{shop.url}/staff#/orders/{link.order(moved)['id']}")
        page.get_by_label("Amount to refund").fill("5")
        page.get_by_role("button", name="Refund", exact=True).click()
        page.get_by_role("button", name="Refund $5.00").click()
        expect(page.get_by_text("$5.00 refunded")).to_be_visible()
        assert (cancelled.state, cancelled.refunded, moved.refunded) == ("cancelled", 28, 5)
