"""A shop that is connected to a stand-in platform, and what tests ask of the two."""

from fakes.store import KEY, SECRET

from .system import eventually

STATUSES = {"open": "processing", "shipped": "shipped", "cancelled": "cancelled"}


class Linked:
    def __init__(self, shop, store):
        self.shop, self.store = shop, store
        self.owner = shop.staff()

    def connect(self, **changes):
        given = {"name": self.store.name, "url": self.store.url, "key": KEY, "secret": SECRET}
        return self.owner.post("/api/staff/platform", json={**given, **changes})

    def begin(self, **write_back):
        """Connects, and waits until everything is loaded."""
        reply = self.connect()
        assert reply.status_code == 200, reply.text
        self.sync()
        if write_back:
            self.write_back(**write_back)
        self.shop.await_jobs()

    def disconnect(self):
        """And leaves nothing of the platform's behind."""
        assert self.owner.delete("/api/staff/platform").status_code == 200
        self.shop.sql("delete from data.platform_task; delete from data.customer_order")
        self.shop.sql("update data.product set is_active = false, sku = null, source_key = 'old'")

    def write_back(self, **switches):
        reply = self.owner.post("/api/staff/platform/write-back", json=switches)
        assert reply.status_code == 200, reply.text

    def state(self):
        return self.owner.get("/api/staff/platform").json()["platform"]

    def sync(self):
        """Skips the waits before retries, too."""
        self.shop.sql("update data.platform_task set due_at = now() where status = 'sending'")
        self.shop.sql("update data.platform_wish set due_at = now()")
        return self.shop.cli("sync")

    def tasks(self):
        return self.owner.get("/api/staff/tasks").json()["tasks"]

    def alerts(self):
        rows = self.shop.sql("select body from data.outbox where subject ^@ 'alert.' order by id")
        return [row["body"] for row in rows]

    def wait_for_tasks(self):
        """Until each task that is due has been tried."""
        eventually(
            lambda: (
                not self.shop.sql(
                    "select 1 from data.platform_task where status = 'sending' and reason is null"
                )
            )
        )

    def product(self, variant):
        key = f"{self.store.name}:{variant.id}"
        rows = self.shop.sql("select * from data.product where source_key = %s", key)
        return rows[0] if rows else None

    def order(self, order):
        number = self.store.number(order)
        rows = self.shop.sql("select * from data.customer_order where number = %s", number)
        return rows[0] if rows else None

    def propose_stock(self, variant, op, quantity):
        """Returns a function that approves it."""
        [proposal] = self.shop.sql(
            "insert into data.proposal (kind, source, proposed_by) "
            "values ('stock', 'typed', 'Ann') returning id"
        )
        self.shop.sql(
            """insert into data.proposal_line
                   (proposal_id, line_no, product_id, op, quantity, cause)
               values (%s, 1, %s, %s, %s, 'adjusted')""",
            *(proposal["id"], self.product(variant)["id"], op, quantity),
        )
        path = f"/api/staff/proposals/{proposal['id']}/approve"
        return lambda: self.owner.post(path, json={"revision": 1}).raise_for_status()

    def request(self, order, change, address=None):
        """A confirmed request, as a chat leaves it. Returns its proposal's path and the session."""
        session, stored = self.shop.chat("Hello").session_id, self.order(order)
        [row] = self.shop.sql(
            """with proposal as (
                   insert into data.proposal (kind, source, input, proposed_by, detail)
                   values ('order_change', 'chat', 'Please', %s, jsonb_build_object(
                       'change', %s::text, 'order', %s::text, 'order_id', %s::bigint,
                       'status', 'processing', 'address', %s::text))
                   returning id)
               insert into data.order_request (turn_id, conversation_id, order_id, change, words,
                                               address, proposal_id)
               select t.id, t.conversation_id, %s, %s, 'Please', %s, proposal.id
                 from proposal, (select * from data.turn order by id desc limit 1) t
               returning proposal_id""",
            *(order.email, change, stored["number"], stored["id"], address),
            *(stored["id"], change, address),
        )
        return f"/api/staff/requests/{row['proposal_id']}", session

    def told(self, session):
        return [m["content"] for m in self.shop.messages(session) if m["role"] == "staff"]

    def refund(self, order, amount, client=None):
        path = f"/api/staff/orders/{self.order(order)['id']}/refunds"
        seen = self.owner.get(path).json()["refundable"] or 0
        return (client or self.owner).post(path, json={"amount": amount, "refundable": seen})

    def assert_equal(self):
        """Both sides have the same products and orders, and the ledger adds up."""
        theirs = {
            (f"{self.store.name}:{v.id}", v.name, v.price, v.shelf.count)
            for product in self.store.products.values()
            for v in product.variants * product.is_published
        }
        ours = self.shop.sql(
            "select source_key, name, price, stock from data.product "
            "where is_active and not is_demo"
        )
        assert {tuple(row.values()) for row in ours} == theirs

        def status(order):
            if order.refunded == order.total and order.state != "cancelled":
                return "refunded"
            is_unpaid = order.state == "open" and not order.paid and self.store.name == "shopify"
            return "pending" if is_unpaid else STATUSES[order.state]

        theirs = {
            (self.store.number(o), status(o), o.total, o.refunded, o.address["address1"])
            for o in self.store.orders.values()
        }
        ours = self.shop.sql(
            """select number, status, total, refunded, split_part(shipping_address, E'\\n', 1)
                 from data.customer_order where not is_demo"""
        )
        assert {tuple(row.values()) for row in ours} == theirs
        assert not self.shop.sql(
            """select 1 from data.product p where coalesce(stock, 0) <> (
                   select coalesce(sum(quantity), 0) from data.stock_movement
                    where product_id = p.id)"""
        )
