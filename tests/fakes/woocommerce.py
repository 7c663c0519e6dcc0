"""WooCommerce's REST API over plain HTTP, with the habits that a real one showed."""

import base64
import hmac
import json
import re
from decimal import Decimal
from urllib.parse import parse_qsl, quote, urlsplit

from .store import KEY, SECRET, Store, iso, now, seconds_of

FIELDS = {
    "address1": "address_1",
    "address2": "address_2",
    "city": "city",
    "region": "state",
    "postcode": "postcode",
    "country": "country",
}
GATEWAYS = {"card": ["refunds"], "disputed": ["refunds"], "bank": [], "cod": []}


class RefusalError(Exception):
    def __init__(self, status, code, message):
        self.reply = status, {"code": code, "message": message}, {}


def gmt(seconds):
    return seconds and iso(seconds).rstrip("Z")


def changed_at(product):
    return max(product.changed, *(variant.shelf.changed for variant in product.variants))


def stock_json(shelf, manages=True):
    return {
        "manage_stock": shelf.count is not None and manages,
        "stock_quantity": shelf.count,
        "stock_status": "outofstock" if shelf.count is not None and shelf.count <= 0 else "instock",
        "meta_data": [{"key": key, "value": value} for key, value in shelf.meta.items()],
    }


def offer_json(variant):
    product = variant.product
    return {
        "id": variant.id,
        "status": "publish",
        "sku": variant.sku or (f"PARENT-{product.id}" if variant.size else ""),
        "price": variant.price,
        "regular_price": variant.price,
        "on_sale": False,
        "backorders_allowed": False,
        "permalink": f"https://shop.example/product/{product.id}/",
        "attributes": [{"name": "Size", "option": variant.size}] if variant.size else [],
        **stock_json(variant.shelf, "parent" if product.shared else True),
    }


def product_json(product):
    first = product.variants[0]
    variable = {
        "type": "variable",
        "sku": f"PARENT-{product.id}",
        "variations": [variant.id for variant in product.variants],
        "attributes": [],
        **(stock_json(product.shared) if product.shared else {"manage_stock": False}),
    }
    return {
        **offer_json(first),
        "id": product.id,
        "type": "simple",
        "name": product.name.replace("&", "&amp;"),
        "status": "publish" if product.is_published else "draft",
        "description": "<p>Holds 350&nbsp;ml.</p>",
        "categories": [{"name": "Kitchen"}],
        "date_modified_gmt": gmt(changed_at(product)),
        **(variable if first.size else {}),
    }


def order_json(order):
    status = {"open": "processing", "shipped": "completed", "cancelled": "cancelled"}[order.state]
    address = {FIELDS[key]: value for key, value in order.address.items()}
    parcel = order.tracking and {
        "custom_tracking_provider": order.tracking["carrier"],
        "tracking_number": order.tracking["number"],
        "custom_tracking_link": order.tracking["url"] or "",
    }
    is_repaid = order.refunded == order.total and order.state != "cancelled"
    return {
        "id": order.id,
        "number": str(order.id),
        "status": "refunded" if is_repaid else status,
        "currency": "USD",
        "total": order.total,
        "payment_method": order.gateway,
        "date_created_gmt": gmt(order.created),
        "date_modified_gmt": gmt(order.changed),
        "date_paid_gmt": gmt(order.created) if order.paid else None,
        "billing": {"first_name": "Ada", "last_name": "Example", "email": order.email},
        "shipping": address,
        "meta_data": [{"key": "_wc_shipment_tracking_items", "value": [parcel]}] if parcel else [],
        "line_items": [
            {"name": variant.name, "sku": variant.sku, "quantity": quantity, "price": variant.price}
            for variant, quantity in order.lines
        ],
        "refunds": [{"reason": r["note"], "total": f"-{r['amount']}"} for r in order.refunds],
    }


def page_json(page):
    return {
        "id": page["id"],
        "modified_gmt": gmt(page["changed"]),
        "link": f"https://shop.example/?p={page['id']}",
        "title": {"rendered": page["title"]},
        "content": {"rendered": page["html"]},
    }


def paged(things, query, show, changed=lambda thing: thing.changed):
    """`things` is a dict by id."""
    per_page, page = int(query.get("per_page", 10)), int(query.get("page", 1))
    if per_page > 100:
        raise RefusalError(400, "rest_invalid_param", "Invalid parameter(s): per_page")
    assert "dates_are_gmt" not in query
    ids = list(things)
    if "include" in query:
        ids = [number for number in map(int, query["include"].split(",")) if number in things]
    if "modified_after" in query:
        after = seconds_of(query["modified_after"])
        ids = [number for number in ids if changed(things[number]) > after]
    key = (lambda number: changed(things[number])) if query["orderby"] == "modified" else None
    ids.sort(key=key, reverse=query["order"] == "desc")
    entries = [show(things[number]) for number in ids[(page - 1) * per_page :][:per_page]]
    if "_fields" in query:
        entries = [{key: each[key] for key in query["_fields"].split(",")} for each in entries]
    return 200, entries, {"X-WP-Total": len(ids)}


class WooCommerce(Store):
    name = "woocommerce"
    topic_header, signature_header = "X-WC-Webhook-Topic", "X-WC-Webhook-Signature"
    order_topic = "order.updated"

    def __init__(self):
        super().__init__()
        self.has_plain_permalinks = False
        self.settings = {
            "WOOCOMMERCE_URL": self.url,
            "WOOCOMMERCE_KEY": KEY,
            "WOOCOMMERCE_SECRET": SECRET,
        }
        self._nonces = set()

    def number(self, order):
        return str(order.id)

    def is_write(self, request):
        return request.command != "GET"

    def throttled(self):
        return 429, "Too many requests", {}

    def serve(self, request):
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        prefix = "/index.php/wp-json/" if self.has_plain_permalinks else "/wp-json/"
        if not url.path.startswith(prefix):
            return 404, "<h1>Not Found</h1>", {}
        route = url.path.removeprefix(prefix)
        try:
            if route == "wp/v2/pages":
                assert "oauth_consumer_key" not in query
                order = {"orderby": "id", "order": "desc", **query}
                return paged(self.pages, order, page_json, lambda page: page["changed"])
            self.authenticate(request, url.path, query)
            return self.route(request.command, route, query, json.loads(request.body or "{}"))
        except RefusalError as refusal:
            return refusal.reply

    def authenticate(self, request, path, query):
        wrong = "woocommerce_rest_authentication_error"
        if query.get("oauth_consumer_key") != KEY:
            raise RefusalError(
                401, "woocommerce_rest_cannot_view", "Sorry, you cannot list resources."
            )
        signature = query.pop("oauth_signature")
        pairs = "&".join(f"{key}={quote(value, '')}" for key, value in sorted(query.items()))
        base = "&".join([request.command, quote(self.url + path, ""), quote(pairs, "")])
        if base64.b64decode(signature) != hmac.digest(
            f"{SECRET}&".encode(), base.encode(), "sha256"
        ):
            raise RefusalError(401, wrong, "Invalid signature - provided signature does not match.")
        if query["oauth_nonce"] in self._nonces:
            raise RefusalError(401, wrong, "Invalid nonce - nonce has already been used.")
        self._nonces.add(query["oauth_nonce"])
        if request.is_write and not self.may_write:
            raise RefusalError(401, wrong, "The API key provided does not have write permissions.")

    def route(self, method, route, query, body):
        ids = [int(number) for number in re.findall(r"/(\d+)", route)]
        match method, re.sub(r"/\d+", "/N", route.removeprefix("wc/v3/")):
            case "GET", "orders":
                return paged(self.orders, {"orderby": "id", "order": "desc", **query}, order_json)
            case "GET", "products":
                return paged(self.products, query, product_json, changed_at)
            case "GET", "products/N/variations":
                return paged({v.id: v for v in self.products[ids[0]].variants}, query, offer_json)
            case "GET", "orders/N/refunds":
                return paged(
                    dict(enumerate(self.orders[ids[0]].refunds)),
                    query,
                    lambda each: {"reason": each["note"], "refunded_payment": each["is_paid"]},
                )
            case "GET", "webhooks":
                return paged(self.webhooks, query, self.webhook_json)
            case "GET", "data/currencies/current":
                reply = {"code": "USD"}
            case "GET", "payment_gateways":
                reply = [{"id": name, "method_supports": can} for name, can in GATEWAYS.items()]
            case "POST", "products/batch":
                reply = []
            case "GET" | "PUT", "products/N" | "products/N/variations/N":
                reply = self.update_stock(ids, body)
            case "PUT", "orders/N":
                reply = self.update_order(self.orders[ids[0]], body)
            case "POST", "orders/N/refunds":
                reply = self.create_refund(self.orders[ids[0]], body)
            case "POST", "webhooks":
                number = self.new_id()
                hook = {**body, "id": number, "address": body["delivery_url"], "is_active": True}
                self.webhooks[number] = hook
                reply = self.webhook_json(hook)
            case "DELETE", "webhooks/N":
                reply = self.webhook_json(self.webhooks.pop(ids[0]))
            case _:
                raise RefusalError(404, "rest_no_route", "No route was found.")
        return 201 if method == "POST" else 200, reply, {}

    def webhook_json(self, hook):
        shown = {key: hook[key] for key in ("id", "name", "topic", "delivery_url")}
        return {**shown, "status": "active" if hook["is_active"] else "disabled"}

    def update_stock(self, ids, body):
        assert "stock_quantity" not in body, "a total would undo the sales since it was read"
        if ids[0] not in self.products:
            raise RefusalError(404, "woocommerce_rest_product_invalid_id", "Invalid ID.")
        product = self.products[ids[0]]
        variant = next((v for v in product.variants if v.id == ids[-1]), product.variants[0])
        if body:
            self.move(variant, body["inventory_delta"])
            variant.shelf.meta.update({each["key"]: each["value"] for each in body["meta_data"]})
        return product_json(product) if len(ids) == 1 else offer_json(variant)

    def update_order(self, order, body):
        assert body.get("status") != "refunded", "that books a refund and moves no money"
        assert not body.keys() & {"shipping", "billing"}, "that recalculates the paid total"
        meta = {each["key"]: each["value"] for each in body.get("meta_data", [])}
        order.address = {k: meta.get(f"_shipping_{FIELDS[k]}", v) for k, v in order.address.items()}
        order.changed = now()
        if body.get("status") == "cancelled":
            self.cancel(order)
        return order_json(order)

    def create_refund(self, order, body):
        assert isinstance(body["amount"], str) and body["api_refund"]
        refusal = None
        if Decimal(body["amount"]) > order.total - order.refunded:
            refusal = "Invalid refund amount."
        elif not GATEWAYS[order.gateway]:
            refusal = "The payment gateway for this order does not support automatic refunds."
        elif order.gateway == "disputed":
            refusal = "The charge is disputed and cannot be refunded."
        if refusal:
            raise RefusalError(500, "woocommerce_rest_cannot_create_order_refund", refusal)
        self.refund(order, body["amount"], body["reason"])
        return {"amount": body["amount"], "refunded_payment": True}
