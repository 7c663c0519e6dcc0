"""Uses a released shopdesk until every table has rows, and stores that shop for test_upgrade.py.

SHOPDESK=/path/to/release/build/shopdesk PYTHONPATH=tests python tests/upgrade/store_shop.py
"""

import base64
import json
import lzma
import re
import subprocess
from pathlib import Path

from fakes.embeddings import FakeEmbeddings
from fakes.smtp import MailServer
from harness import BINARY, Shop, eventually, free_port
from harness.system import scratch_folder

PASSWORD = "a long stored password"
PICTURE = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def poster(client):
    def post(path, **body):
        return client.post(f"/api/{path}", json=body).raise_for_status().json()

    return post


def token_of(link):
    return re.search(r"[\w-]{32,}", link)[0]


def hire(shop):
    link = shop.cli("user", "add", "owner@shop.test", "--role", "owner").stdout
    console = shop.client()
    csrf = poster(console)("sign-in-link", token=token_of(link))["csrf"]
    console.headers["X-CSRF-Token"] = csrf
    poster(console)("staff/me/password", password=PASSWORD)
    invite = shop.cli("user", "add", "colleague@shop.test", "--role", "staff").stdout
    return {
        "email": "owner@shop.test",
        "password": PASSWORD,
        "cookies": dict(console.cookies),
        "invite": token_of(invite),
        "authorization": shop.staff().headers["Authorization"],
    }


def serve_customers(shop, smtp):
    staff, customer = poster(shop.staff()), poster(shop.http)
    hooks = f"http://127.0.0.1:{free_port()}/hook"
    staff("staff/webhooks", url=hooks, topics=["ticket"])
    staff("staff/saved-replies", title="Sorry", body="We are sorry about that.")

    turn = shop.chat("My ProBook X15 arrived with a cracked screen, order ORD-482910")
    session, ticket = turn.session_id, re.search(r"TKT-\w+", turn.answer)[0]
    customer("contact", session_id=session, email="buyer@example.com")
    shop.http.post(
        "/api/attachments", data={"session_id": session}, files={"image": ("crack.gif", PICTURE)}
    ).raise_for_status()
    staff(f"staff/tickets/{ticket}/notes", message="Ask the carrier.")
    staff(f"staff/tickets/{ticket}/replies", message="A new screen is on its way.")
    staff(f"staff/tickets/{ticket}/typing")
    mail = smtp.wait_for("buyer@example.com", "A new screen")

    letter = "From: zoe@example.com\nMessage-ID: <1@example.com>\nSubject: Café\n\nIt is late.\n"
    shop.cli("mail-in", stdin=letter)

    turn = shop.chat("What is your return policy?")
    answer = turn.done["message"]["id"]
    customer("ratings/answer", session_id=turn.session_id, message_id=answer, helpful=True)
    shop.chat("Do you offer a zeppelin mooring policy?", turn.session_id)
    customer("reset", session_id=turn.session_id)

    waiting = shop.chat("Is the TabPro 12 in stock?").session_id
    shop.chat("Email me when it is back in stock: wait@example.com", waiting)
    shop.chat("Cancel my order ORD-471126")

    proven = shop.chat("Please cancel my order ORD-483377").session_id
    code = re.search(r"\b\d{6}\b", smtp.wait_for("second.buyer@example.com").get_content())[0]
    shop.chat(code, proven)
    shop.chat("yes", proven)

    staff("staff/presence", online=True)
    live = shop.chat("I want to talk to a person")
    escalation = re.search(r"ESC-\w+", live.answer)[0]
    staff(f"staff/escalations/{escalation}/claim")
    staff(f"staff/escalations/{escalation}/replies", message="Hello, how can I help?")
    staff(f"staff/escalations/{escalation}/release")
    return {
        "session": session,
        "ticket": ticket,
        "reply": "A new screen is on its way.",
        "mailed_key": re.search(r"[0-9a-f-]{36}", mail.get_content())[0],
        "mailed_id": mail["Message-ID"],
    }


def keep_stock(shop):
    staff = poster(shop.staff())

    def approve(proposal):
        return staff(f"staff/proposals/{proposal['id']}/approve", revision=proposal["revision"])

    approve(staff("stock/command", text="sold 3 SmartPhone Pro 14")["proposal"])
    approve(staff("stock/reorder")["proposal"])
    [line, *_] = shop.sql("""select purchase_order_id, product_id from data.purchase_line
                               join data.product p on p.id = product_id where stock > 0""")
    rows = [{"product_id": line["product_id"], "quantity": 2}]
    approve(staff(f"staff/purchase-orders/{line['purchase_order_id']}/receive", rows=rows))
    staff("stock/command", text="received 7 PowerBlock 65W")
    staff("stock/receipt", text="Demo Wholesale\nMechType Pro 2 x 87.00 174.00\nTotal 174.00")
    staff("staff/orders", number="1001", email="zoe@example.com", status="processing", total=12.5)
    staff(
        "staff/hours",
        hours=[{"weekday": 1, "opens": "09:00", "closes": "17:00"}],
        closed_days=[{"day": "2030-01-01", "reason": "New Year"}],
    )


def fill_the_rest(shop):
    """What only a model, a scanner or the passing of days would write."""
    shop.sql(f"""
        insert into data.model_state (model, quirks) values ('small', '{{text}}');
        insert into data.token_spend values (current_date, 0, 900) on conflict do nothing;
        insert into data.fact_catch (turn_id, model, kind, text) values (1, 'small', 'money', '$1');
        insert into data.model_tally values ('2026-01-05', 'small', 4, 1, 1, 800, 100, 950);
        insert into data.tool_tally values ('2026-01-05', 'search_faq', 3, 0, 12);
        insert into data.product_alias values ('pwrblk65', 8);
        insert into data.proposal_file
        select id, 'image/gif', '\\x{PICTURE.hex()}' from data.proposal where kind = 'bill'""")


def empty_tables(shop):
    tables = shop.sql("select tablename from pg_tables where schemaname = 'data'")
    names = [table["tablename"] for table in tables]
    return [name for name in names if not shop.sql(f"select 1 from data.{name} limit 1")]


def main():
    version = subprocess.check_output([BINARY, "--version"], text=True).split()[-1]
    with scratch_folder() as folder, MailServer() as smtp, FakeEmbeddings({}) as embeddings:
        shop = Shop(folder, EMBEDDINGS_URL=embeddings.url, **smtp.settings).start()
        try:
            known = hire(shop) | serve_customers(shop, smtp)
            keep_stock(shop)
            fill_the_rest(shop)
            eventually(lambda: shop.sql("table data.faq_embedding"))
            assert not empty_tables(shop), empty_tables(shop)
            known["stored_at"] = shop.sql("select now()::text")[0]["now"]
            dump = subprocess.check_output(["pg_dump", shop.database_url])
        finally:
            shop.close()
    # Only some versions of psql know the \restrict lines.
    dump = re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", dump)
    Path(__file__).with_name(f"{version}.sql.xz").write_bytes(lzma.compress(dump))
    Path(__file__).with_name(f"{version}.json").write_text(json.dumps(known, indent=2) + "\n")


if __name__ == "__main__":
    main()
