"""An owner at work in the stockroom."""


class Office:
    def __init__(self, shop):
        self.shop, self.http = shop, shop.staff()

    def post(self, path, status=200, **body):
        reply = self.http.post(path, json=body)
        assert reply.status_code == status, reply.text
        return reply.json()

    def command(self, text):
        return self.post("/api/stock/command", text=text)["proposal"]

    def bill(self, text):
        return self.post("/api/stock/receipt", text=text)["proposal"]

    def reload(self, proposal):
        return self.http.get(f"/api/staff/proposals/{proposal['id']}").json()

    def edit(self, proposal, rows, status=200, **more):
        body = {"revision": proposal["revision"], "rows": rows, **more}
        reply = self.http.put(f"/api/staff/proposals/{proposal['id']}", json=body)
        assert reply.status_code == status, reply.text
        return reply.json()

    def approve(self, proposal, status=200, **more):
        path = f"/api/staff/proposals/{proposal['id']}/approve"
        return self.post(path, status, revision=proposal["revision"], **more)

    def add_product(self, name, stock, **terms):
        [row] = self.shop.sql("insert into data.product (name) values (%s) returning id", name)
        self.post(f"/api/staff/stock/{row['id']}", **terms)
        self.post(f"/api/staff/stock/{row['id']}/count", count=stock)
        self.shop.await_index()
        return row["id"]

    def product(self, id_):
        return self.http.get(f"/api/staff/stock/{id_}").json()

    def stock(self, name):
        return self.shop.sql("select stock from report.products where name = %s", name)[0]["stock"]

    def draft_row(self, name):
        draft = self.post("/api/stock/reorder")["proposal"]
        return draft, next(
            (r for r in draft["rows"] if r["product"] == name), None
        ) if draft else None

    def order(self, id_, quantity):
        """Places a purchase order for one product, and gives its path."""
        draft = self.post("/api/stock/reorder")["proposal"]
        self.approve(self.edit(draft, [{"product_id": id_, "quantity": quantity, "unit_cost": 2}]))
        order = self.http.get("/api/staff/purchasing").json()["orders"][0]
        return f"/api/staff/purchase-orders/{order['id']}"

    def deliver(self, path, id_, quantity):
        return self.post(f"{path}/receive", rows=[{"product_id": id_, "quantity": quantity}])

    def reverse_last(self, id_, status=200):
        movement = next(
            m for m in self.product(id_)["movements"] if not (m["reverses_id"] or m["is_reversed"])
        )
        return self.post(f"/api/staff/movements/{movement['id']}/reverse", status)
