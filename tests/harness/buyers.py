"""Customers with orders, and how they prove that an order is theirs."""

import hashlib
import hmac
import itertools
import re
import time
import uuid

NUMBERS = itertools.count(700001)


def new_order(shop, status="processing", email=None, days_ago=1):
    number = next(NUMBERS)
    email = email or f"buyer{number}@example.com"
    shop.sql(
        """with o as (
               insert into data.customer_order
                   (number, email, status, customer_name, shipping_address, placed_at, delivered_at)
               select %s, %s, s, 'Test Name', '9 Old Road', t, case when s = 'delivered' then t end
                 from (values (%s, now() - %s * interval '1 day')) v (s, t) returning id),
           i as (insert into data.order_item (order_id, line_no, name)
                 select id, 1, 'Teapot' from o)
           insert into data.shipment (order_id, tracking_number) select id, 'ZX81' from o""",
        *(f"ORD-{number}", email, status, days_ago),
    )
    return f"ORD-{number}", email


def identity(shop, email, seconds=600):
    secret = shop.staff().get("/api/staff/privacy").json()["identity_secret"]
    claim = f"{email}|{int(time.time()) + seconds}"
    return f"{claim}|{hmac.new(secret.encode(), claim.encode(), hashlib.sha256).hexdigest()}"


def sign_in(shop, email, session_id=None):
    session_id = session_id or str(uuid.uuid4())
    body = {"session_id": session_id, "identity": identity(shop, email)}
    shop.http.post("/api/identity", json=body).raise_for_status()
    return session_id


def code_for(smtp, email):
    return re.search(r"\d{6}", smtp.wait_for(email, "Your code").get_content())[0]


def requests(shop, order):
    return shop.sql("select * from data.proposal where detail ->> 'order' = %s order by id", order)


def talk(shop, session_id, *messages):
    """The answer to the last message."""
    return [shop.chat(message, session_id).answer for message in messages][-1]
