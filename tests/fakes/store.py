"""A shop with state, which woocommerce.py and shopify.py each serve in their platform's way."""

import base64
import hmac
import itertools
import json
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal

import httpx

from .loopback import LoopbackServer, QuietHandler

KEY, SECRET = "ck_stand_in", "cs_stand_in"
LONG_AGO = int(time.time()) - 10 * 86400
ADDRESS = {
    "address1": "12 Mill Lane",
    "address2": "",
    "city": "Albany",
    "region": "NY",
    "postcode": "12207",
    "country": "US",
}


def now():
    return int(time.time())


def iso(seconds):
    return seconds and datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def seconds_of(text):
    return datetime.fromisoformat(text).timestamp()


@dataclass
class Shelf:
    """A count, which variants may share. None is not counted."""

    count: int | None
    changed: int = LONG_AGO
    meta: dict = field(default_factory=dict)


@dataclass
class Variant:
    id: int
    product: "Product" = field(repr=False)
    sku: str
    price: Decimal
    shelf: Shelf
    size: str | None = None

    @property
    def name(self):
        return " - ".join(filter(None, [self.product.name, self.size]))


@dataclass
class Product:
    id: int
    name: str
    variants: list = field(default_factory=list)
    shared: Shelf | None = None
    is_published: bool = True
    changed: int = LONG_AGO


@dataclass
class Order:
    id: int
    lines: list  # of (variant, quantity)
    total: Decimal
    email: str
    gateway: str  # card, disputed (whose refunds fail), bank (by hand) or cod (unpaid)
    created: int
    changed: int
    address: dict = field(default_factory=lambda: dict(ADDRESS))
    state: str = "open"  # or shipped, cancelled
    tracking: dict | None = None  # {carrier, number, url}
    refunds: list = field(default_factory=list)  # of {amount, note, is_paid: None while pending}

    @property
    def paid(self):
        return Decimal(0) if self.gateway == "cod" else self.total

    @property
    def refunded(self):
        return sum((each["amount"] for each in self.refunds if each["is_paid"]), Decimal(0))


class Handler(QuietHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        store = self.server
        self.body = self.read_body() if self.headers["Content-Length"] else b""
        self.is_write = store.is_write(self)
        store.requests.append(self)
        trouble = store.trouble(self)
        if trouble == "cut":
            raise ConnectionError
        with store.lock:
            if trouble == "throttled":
                reply = store.throttled()
            elif trouble == "fault":
                reply = 500, "<h1>Error establishing a database connection</h1>", {}
            else:
                reply = store.serve(self)
        if callable(trouble):
            trouble()
        if trouble == "lost" or callable(trouble):
            raise ConnectionError

        status, body, headers = reply
        is_json = not isinstance(body, str)
        content = (json.dumps(body, default=str) if is_json else body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if is_json else "text/html")
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = answer


class Store(LoopbackServer):
    """`trouble(request)` decides each request's fate: None; "throttled"; "fault", a 500; "cut"
    before it is carried out; "lost" after; or a function to call before the reply is lost."""

    def __init__(self):
        super().__init__(Handler)
        self.lock = threading.RLock()
        self.products, self.orders, self.pages, self.webhooks = {}, {}, {}, {}
        self.requests = []
        self.may_write = True
        self.trouble = lambda request: None
        self._ids = itertools.count(1000)

    def new_id(self):
        return next(self._ids)

    def once(self, fate, when=lambda request: request.is_write):
        """Gives the next such request that fate."""

        def trouble(request):
            if when(request):
                self.trouble = lambda request: None
                return fate
            return None

        self.trouble = trouble

    # What the shop's owner and customers do

    def add_product(self, name, stock=10, price="14.00", sizes=(None,), sku=None, at=None):
        """Returns its first variant."""
        with self.lock:
            product = Product(self.new_id(), name, changed=at or now())
            for size in sizes:
                number = self.new_id() if size else product.id
                code = f"SKU-{number}" if sku is None else sku
                shelf = Shelf(stock, product.changed)
                product.variants.append(Variant(number, product, code, Decimal(price), shelf, size))
            self.products[product.id] = product
            return product.variants[0]

    def edit(self, thing, **changes):
        with self.lock:
            vars(thing).update(changes)
            getattr(thing, "product", thing).changed = now()

    def move(self, variant, change):
        with self.lock:
            if variant.shelf.count is not None:
                variant.shelf.count += change
                variant.shelf.changed = now()

    def sell(self, variant, quantity=1, gateway="card", email="ada@example.com", at=None):
        with self.lock:
            total, moment = variant.price * quantity, at or now()
            order = Order(
                self.new_id(), [(variant, quantity)], total, email, gateway, moment, moment
            )
            self.orders[order.id] = order
            if not at:
                self.move(variant, -quantity)
            return order

    def ship(self, order, carrier="UPS", number="1Z999AA10123456784", url=None):
        self.edit(
            order, state="shipped", tracking={"carrier": carrier, "number": number, "url": url}
        )

    def cancel(self, order):
        with self.lock:
            for variant, quantity in order.lines * (order.state != "cancelled"):
                self.move(variant, quantity)
            self.edit(order, state="cancelled")

    def refund(self, order, amount, note="", is_paid=True):
        entry = {"amount": Decimal(amount), "note": note, "is_paid": is_paid}
        self.edit(order, refunds=[*order.refunds, entry])

    def write_page(self, number, title, html):
        self.pages[number] = {"id": number, "title": title, "html": html, "changed": now()}

    def deliver(self, topic, body):
        """Sends a webhook to whoever has subscribed, and returns the statuses."""
        content = json.dumps(body).encode()
        return [
            httpx.post(
                hook["address"],
                content=content,
                trust_env=False,
                headers={
                    self.topic_header: topic,
                    self.signature_header: base64.b64encode(
                        hmac.digest(hook["secret"].encode(), content, "sha256")
                    ),
                },
            ).status_code
            for hook in self.webhooks.values()
            if hook["topic"] == topic and hook["is_active"]
        ]
