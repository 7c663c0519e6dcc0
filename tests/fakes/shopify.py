"""Shopify's Admin API. Each query is validated against, and run by, Shopify's published schema."""

import functools
import gzip
import json
import re
import subprocess
from decimal import Decimal
from pathlib import Path
from urllib.parse import parse_qsl

import graphql

from .store import KEY, SECRET, Store, iso, seconds_of

ROOT, SCHEMA = Path(__file__).parents[2], "build/shopify-schema.json.gz"
READ = ["read_orders", "read_products", "read_inventory", "read_locations", "read_legal_policies"]
LOCATION = "gid://shopify/Location/1"


@functools.cache
def schema():
    if not (ROOT / SCHEMA).exists():
        subprocess.run(["make", "-s", SCHEMA], cwd=ROOT, check=True)
    found = json.loads(gzip.decompress((ROOT / SCHEMA).read_bytes()))
    return graphql.build_client_schema(found.get("data", found), assume_valid=True)


@functools.cache
def checked(query):
    document = graphql.parse(query)
    assert not graphql.validate(schema(), document), graphql.validate(schema(), document)
    assert not graphql.validate(schema(), document, [graphql.NoDeprecatedCustomRule])
    if re.search(r"refundCreate|inventoryAdjustQuantities", query):
        assert "@idempotent" in query
    return document


def gid(kind, number):
    return f"gid://shopify/{kind}/{number}"


def number_of(text):
    return int(text.rpartition("/")[2])


def money(amount):
    """Shopify writes 14.00 as "14.0"."""
    return {"presentmentMoney": {"amount": str(float(amount))}}


def connection(things, show, changed=None):
    """A resolver that pages through {id: thing} by cursor."""

    def resolve(_, first, after=None, query=None, reverse=False, sortKey="ID", **__):
        assert first <= 250
        since = seconds_of(re.fullmatch("updated_at:>'(.*)'", query)[1]) if query else None
        ids = [n for n, thing in things.items() if since is None or changed(thing) > since]
        ids.sort(
            key=(lambda n: changed(things[n])) if sortKey == "UPDATED_AT" else None, reverse=reverse
        )
        if after:
            ids = [n for n in ids if (n < int(after) if reverse else n > int(after))]
        page = ids[:first]
        return {
            "nodes": [show(things[n]) for n in page],
            "pageInfo": {
                "hasNextPage": len(ids) > first,
                "endCursor": str(page[-1]) if page else None,
            },
        }

    return resolve


def variant_node(variant):
    count = variant.shelf.count
    return {
        "id": gid("ProductVariant", variant.id),
        "sku": variant.sku,
        "price": str(variant.price),
        "availableForSale": count is None or count > 0,
        "inventoryQuantity": count or 0,
        "inventoryPolicy": "DENY",
        "selectedOptions": [
            {"name": "Size" if variant.size else "Title", "value": variant.size or "Default Title"}
        ],
        "inventoryItem": item_node(variant),
        "product": {"id": gid("Product", variant.product.id)},
    }


def item_node(variant):
    return {
        "id": gid("InventoryItem", variant.id),
        "tracked": variant.shelf.count is not None,
        "variants": lambda *_, **__: {"nodes": [variant_node(variant)]},
        "inventoryLevels": {"nodes": [{"location": {"id": LOCATION}}]},
    }


def product_node(product):
    return {
        "__typename": "Product",
        "id": gid("Product", product.id),
        "title": product.name,
        "handle": str(product.id),
        "status": "ACTIVE" if product.is_published else "DRAFT",
        "tags": [],
        "updatedAt": iso(product.changed),
        "descriptionHtml": "<p>Holds 350&nbsp;ml.</p>",
        "productType": "Kitchen",
        "variants": connection({each.id: each for each in product.variants}, variant_node),
    }


def transactions(order):
    def node(number, kind, amount, is_paid):
        return {
            "id": gid("OrderTransaction", number),
            "kind": kind,
            "status": {True: "SUCCESS", False: "FAILURE", None: "PENDING"}[is_paid],
            "gateway": order.gateway,
            "manualPaymentGateway": order.gateway in ("bank", "cod"),
            "parentTransaction": {"id": gid("OrderTransaction", order.id)} if number == 0 else None,
            "amountSet": money(amount),
        }

    refunds = [node(0, "REFUND", each["amount"], each["is_paid"]) for each in order.refunds]
    return [node(order.id, "SALE", order.total, bool(order.paid)), *refunds]


def order_node(order):
    def line_node(line):
        variant, quantity = line
        return {
            "name": variant.name,
            "sku": variant.sku,
            "quantity": quantity,
            "currentQuantity": quantity * (order.state != "cancelled"),
            "originalUnitPriceSet": money(variant.price),
        }

    address, parcel = order.address, order.tracking
    payment = "REFUNDED" if order.refunded == order.total else "PAID" if order.paid else "PENDING"
    fulfillment = parcel and {
        "status": "SUCCESS",
        "createdAt": iso(order.changed),
        "trackingInfo": [{**parcel, "company": parcel["carrier"]}],
    }
    return {
        "__typename": "Order",
        "id": gid("Order", order.id),
        "name": f"#{order.id}",
        "email": order.email,
        "createdAt": iso(order.created),
        "updatedAt": iso(order.changed),
        "cancelledAt": iso(order.changed) if order.state == "cancelled" else None,
        "displayFinancialStatus": payment,
        "displayFulfillmentStatus": "FULFILLED" if order.state == "shipped" else "UNFULFILLED",
        "presentmentCurrencyCode": "USD",
        "totalPriceSet": money(order.total),
        "currentTotalPriceSet": money(0 if order.state == "cancelled" else order.total),
        "totalReceivedSet": money(order.paid),
        "totalRefundedSet": money(order.refunded),
        "shippingAddress": {
            **address,
            "name": "Ada Example",
            "firstName": "Ada",
            "lastName": "Example",
            "zip": address["postcode"],
            "provinceCode": address["region"],
            "countryCodeV2": address["country"],
        },
        "lineItems": connection(dict(enumerate(order.lines)), line_node),
        "fulfillments": [fulfillment] if fulfillment else [],
        "transactions": transactions(order),
        "refunds": [
            {"note": each["note"], "transactions": {"nodes": [payment]}}
            for each, payment in zip(order.refunds, transactions(order)[1:], strict=True)
        ],
    }


class Shopify(Store):
    name = "shopify"
    topic_header, signature_header = "X-Shopify-Topic", "X-Shopify-Hmac-SHA256"
    order_topic = "orders/updated"

    def __init__(self):
        super().__init__()
        self.scopes = list(READ)
        self.tokens = set()
        self.settings = {
            "SHOPIFY_URL": self.url,
            "SHOPIFY_CLIENT_ID": KEY,
            "SHOPIFY_CLIENT_SECRET": SECRET,
        }
        self._results, self._jobs = {}, {}
        schema()

    def number(self, order):
        return f"#{order.id}"

    def is_write(self, request):
        return b'"mutation ' in request.body

    def throttled(self):
        bucket = {"maximumAvailable": 2000, "currentlyAvailable": 40, "restoreRate": 100}
        cost = {"requestedQueryCost": 45, "throttleStatus": bucket}
        error = {"message": "Throttled", "extensions": {"code": "THROTTLED"}}
        return 200, {"errors": [error], "extensions": {"cost": cost}}, {}

    def serve(self, request):
        if request.path == "/admin/oauth/access_token":
            form = dict(parse_qsl(request.body.decode()))
            if form != {
                "grant_type": "client_credentials",
                "client_id": KEY,
                "client_secret": SECRET,
            }:
                return 400, {"error": "invalid_request"}, {}
            token = f"shpat_{self.new_id()}"
            self.tokens.add(token)
            return 200, {"access_token": token, "expires_in": 86399}, {}
        if request.path != "/admin/api/2026-10/graphql.json":
            return 404, {"errors": "Not Found"}, {}
        if request.headers["X-Shopify-Access-Token"] not in self.tokens:
            return 401, {"errors": "[API] Invalid API key or access token"}, {}

        body = json.loads(request.body)
        self._variables = body["variables"]
        result = graphql.execute_sync(
            schema(), checked(body["query"]), self.root(), variable_values=body["variables"]
        )
        return 200, result.formatted, {}

    def variants(self):
        return {v.id: v for product in self.products.values() for v in product.variants}

    def node(self, text):
        things, show = (
            (self.orders, order_node) if "/Order/" in text else (self.products, product_node)
        )
        return show(things[number_of(text)]) if number_of(text) in things else None

    def location(self, *_, **__):
        levels = connection(
            self.variants(),
            lambda variant: {"id": gid("InventoryLevel", variant.id), "item": item_node(variant)},
            lambda variant: variant.shelf.changed,
        )
        return {"id": LOCATION, "inventoryLevels": levels}

    def root(self):
        scopes = self.scopes + ["write_orders", "write_inventory"] * self.may_write
        kinds = ["REFUND_POLICY", "SHIPPING_POLICY", "PRIVACY_POLICY"]
        policies = [
            {
                "type": kinds[page["id"] % 3],
                "title": page["title"],
                "url": f"https://shop.example/?p={page['id']}",
                "body": page["html"],
                "updatedAt": iso(page["changed"]),
            }
            for page in self.pages.values()
        ]
        hooks = [{"topic": hook["enum"]} for hook in self.webhooks.values() if hook["is_active"]]
        return {
            "shop": {
                "currencyCode": "USD",
                "primaryDomain": {"url": "https://shop.example"},
                "shopPolicies": policies,
            },
            "currentAppInstallation": {"accessScopes": [{"handle": each} for each in scopes]},
            "orders": connection(self.orders, order_node, lambda order: order.changed),
            "products": connection(self.products, product_node, lambda product: product.changed),
            "ordersCount": {"count": len(self.orders)},
            "productsCount": {"count": len(self.products)},
            "nodes": lambda _, ids: [self.node(each) for each in ids],
            "order": lambda _, id: self.node(id),
            "product": lambda _, id: self.node(id),
            "inventoryItem": lambda _, id: item_node(self.variants()[number_of(id)]),
            "location": self.location,
            "locations": lambda *_, **__: {"nodes": [self.location()]},
            "job": self.poll_job,
            "webhookSubscriptions": {"nodes": hooks},
            "webhookSubscriptionCreate": self.subscribe,
            "orderCancel": self.begin_cancelling,
            "orderUpdate": self.update_order,
            "refundCreate": self.once_a_key(self.create_refund),
            "inventoryAdjustQuantities": self.once_a_key(self.adjust),
        }

    def once_a_key(self, mutate):
        def resolve(_, input):
            first_input, result = self._results.get(self._variables["key"], (input, None))
            if first_input != input:
                return {"userErrors": [{"message": "The key was used with other parameters."}]}
            result = result or mutate(input)
            self._results[self._variables["key"]] = input, result
            return result

        return resolve

    def subscribe(self, _, topic, webhookSubscription):
        self.webhooks[self.new_id()] = {
            "enum": topic,
            "topic": "/".join(topic.lower().rsplit("_", 1)),
            "address": webhookSubscription["uri"],
            "secret": SECRET,
            "is_active": True,
        }
        return {"userErrors": []}

    def begin_cancelling(self, _, orderId, refundMethod, restock, **__):
        """The job runs when it is first polled."""
        order = self.orders[number_of(orderId)]
        refunds = refundMethod["originalPaymentMethodsRefund"]
        assert restock
        if order.state != "open":
            return {"orderCancelUserErrors": [{"message": "Cannot cancel this order."}]}
        if refunds and order.gateway == "disputed":
            return {"orderCancelUserErrors": [{"message": "The charge is disputed."}]}
        self._jobs[job := gid("Job", self.new_id())] = order, refunds
        return {"job": {"id": job}, "orderCancelUserErrors": []}

    def poll_job(self, _, id):
        order, refunds = self._jobs[id]
        if order.state == "open":
            self.cancel(order)
            if refunds and order.paid > order.refunded:
                self.refund(order, order.paid - order.refunded)
        return {"done": True}

    def update_order(self, _, input):
        given = input["shippingAddress"]
        assert given["lastName"], "the address is replaced whole"
        names = {"region": "provinceCode", "postcode": "zip", "country": "countryCode"}
        order = self.orders[number_of(input["id"])]
        self.edit(order, address={key: given.get(names.get(key, key), "") for key in order.address})
        return {"userErrors": []}

    def create_refund(self, input):
        order = self.orders[number_of(input["orderId"])]
        amount = sum(Decimal(each["amount"]) for each in input["transactions"])
        if amount > order.paid - order.refunded:
            return {"userErrors": [{"message": "Refund amount is greater than the net payment."}]}
        self.refund(order, amount, input["note"], is_paid=order.gateway != "disputed")
        return {"userErrors": []}

    def adjust(self, input):
        for change in input["changes"]:
            assert "changeFromQuantity" in change
            self.move(self.variants()[number_of(change["inventoryItemId"])], change["delta"])
        return {"userErrors": []}
