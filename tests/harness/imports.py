"""Uploading files, and looking at what they stored."""

from pathlib import Path

FILES = Path(__file__).parents[1] / "e2e" / "imports"
TABLES = ["product", "stock_movement", "customer_order", "order_item", "shipment", "faq_entry"]


def upload(shop, kind, body, **query):
    return shop.staff().post(f"/api/staff/imports/{kind}", content=body, params=query)


def load(shop, kind, body, **query):
    """(added, updated, unchanged, removed)"""
    reply = upload(shop, kind, body, **query)
    assert reply.status_code == 200, reply.text
    return tuple(reply.json()[count] for count in ["added", "updated", "unchanged", "removed"])


def everything(shop):
    """With each row's version, so that a write that changes no value shows too."""
    return [shop.sql(f"select xmin::text, t::text from data.{t} t order by 2") for t in TABLES]


def order(shop, number):
    [found] = shop.staff().get("/api/staff/orders", params={"q": number}).json()["orders"]
    return shop.staff().get(f"/api/staff/orders/{found['id']}").json()["order"]


def product(shop, name):
    [found] = shop.sql("select * from data.product where name = %s", name)
    return found
