"""Export, erasure and retention, mostly of one customer who is in every table that holds words."""

import json
import re
import subprocess
import uuid
from types import SimpleNamespace

import pytest
from harness import eventually
from harness.buyers import new_order, sign_in
from harness.customer import PNG, Customer

EMAIL = "zelda.quimby@example.com"
NAME, STREET, PHONE = "Zelda Quimby", "14 Larkspur Lane", "+44 7700 900123"
# "Okapi" marks words of hers that name nothing else of her.
# The phone's digits also turn up by chance, inside a hash or as a time's microseconds.
TRACES = re.compile(r"zelda|quimby|larkspur|(7700.?|(?<![\w.]))900.?123|1Z999|okapi", re.IGNORECASE)
ORDERS = f"""number,email,name,address,status,date,tracking number
Z-7001,{EMAIL},{NAME},"Flat 2, {STREET}, Leeds LS1 4AB",processing,2024-03-01,
Z-7002,{EMAIL},{NAME},"{STREET}, Leeds LS1 4AB",shipped,2024-04-01,1Z999AA10123456784
"""


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


def import_orders(shop, text):
    (shop.folder / "orders.csv").write_text(text)
    shop.cli("import", "orders", shop.folder / "orders.csv")


def privacy(shop, action, email=EMAIL, **fields):
    shop.await_jobs()  # While a mail is being drafted, its writer has one more conversation.
    reply = shop.staff().post(f"/api/staff/privacy/{action}", json={"email": email, **fields})
    return reply.raise_for_status().json()


def left_in_a_dump(shop):
    dump = subprocess.check_output(["pg_dump", "--data-only", shop.database_url], text=True)
    # Attachments and the originals of mail are dumped in hex.
    dump = re.sub(r"\\\\x((?:[0-9a-f]{2})+)", lambda m: str(bytes.fromhex(m[1])), dump)
    return [line[:300] for line in dump.splitlines() if TRACES.search(line)]


def mail_in(shop, sender, text, *headers):
    head = "\n".join([f"From: {sender}", f"Message-ID: <{uuid.uuid4()}@x>", *headers])
    shop.cli("mail-in", stdin=f"{head}\nSubject: A question\n\n{text}\n")


@pytest.fixture(scope="module")
def spread(shop, smtp):
    import_orders(shop, ORDERS)
    staff = shop.staff()
    staff.post("/api/staff/webhooks", json={"url": f"{shop.url}/nowhere"}).raise_for_status()
    shop.cli("user", "add", "colleague@example.com")

    proven = shop.chat("I want to change the address of Z-7001").session_id
    code = re.search(r"\d{6}", smtp.wait_for(EMAIL, "Your code").get_content())[0]
    for message in code, "9 Okapi Road, Leeds LS2 9ZZ", "yes", "Where is Z-7002?":
        shop.chat(message, proven)
    shop.http.post("/api/reset", json={"session_id": proven})
    shop.chat(f"Do you sell okapi saddles? Ring {PHONE}", proven)
    shop.chat("I want to talk to a person about the okapi", proven)

    shop.chat(f"Do you restring okapi harps? I'm {NAME}, {EMAIL}")
    on_her_order = Customer(shop, "Order Z-7002 arrived broken, okapi")
    on_her_order.attach(PNG + b"okapi", "okapi.png")
    on_her_order.staff_reply("Sorry about the okapi, Zelda")
    mail_in(shop, f"{NAME} <{EMAIL}>", f"The okapi is late.\n{STREET}\n07700 900123")
    mail_in(shop, EMAIL, "I am away with the okapi", "Auto-Submitted: auto-replied")
    shop.await_jobs()
    key = re.search(r"#resume=(\S+)", smtp.wait_for(EMAIL, "#resume=").get_content())[1]
    shop.chat(
        "More about the okapi",
        shop.http.post("/api/resume", json={"key": key}).json()["session_id"],
    )

    friend = Customer(shop, "My kettle arrived broken")
    friend.post("/api/contact", email="friend@example.com")
    friend.say(f"It was a gift for\n{NAME} at {STREET}, tel. 07700-900-123")
    staff.post(f"{friend.path}/notes", json={"message": f"Ask {EMAIL} too"})
    mail_in(shop, "friend@example.com", "Copying her in", f"Cc: {EMAIL}")
    second_address = Customer(shop, "Z-7002 arrived broken, okapi. I am work@example.com")
    return SimpleNamespace(friend=friend, second_address=second_address)


def test_an_unknown_address_says_nobody_found(shop):
    for action in "find", "export", "erase":
        reply = privacy(shop, action, "nobody@example.com")
        assert (reply["found"], reply["message"]) == (False, "Nobody found for nobody@example.com.")
    wrong = {"email": EMAIL, "also": ["chat:x"]}
    assert shop.staff().post("/api/staff/privacy/erase", json=wrong).status_code == 400


def test_an_export_has_all_her_words_and_nobody_elses(shop, spread):
    exported = json.dumps(privacy(shop, "export"))
    for words in "Okapi Road", "saddles", "harps", "Sorry about the okapi", "is late", "More about":
        assert words in exported
    assert not re.search("kettle|work@", exported)


def test_erasure_leaves_nothing_in_a_dump_and_an_import_brings_nothing_back(shop, spread):
    doubtful = {each["title"]: each["id"] for each in privacy(shop, "find")["doubtful"]}
    assert {spread.friend.ticket, spread.second_address.ticket} <= doubtful.keys()
    assert left_in_a_dump(shop)

    privacy(shop, "erase")
    left = {each["title"]: each for each in privacy(shop, "find")["doubtful"]}
    assert left.keys() == doubtful.keys() and "okapi" in left[spread.second_address.ticket]["text"]
    privacy(shop, "erase", also=[left[spread.second_address.ticket]["id"]])
    assert left_in_a_dump(shop) == []
    assert "a gift for\\n[erased] at [erased]" in spread.friend.sees()
    assert shop.staff().get("/api/staff/tickets?q=kettle").json()["tickets"]

    shop.sql("delete from data.customer_order where number = 'Z-7001'")
    import_orders(shop, ORDERS.replace("shipped", "delivered"))
    assert left_in_a_dump(shop) == []
    assert shop.sql("select status from report.orders where id ~ 'Z-' order by id") == [
        {"status": "processing"},
        {"status": "delivered"},
    ]

    shop.sql("update data.erased_address set erased_at = '2024-06-01'")
    import_orders(shop, f"number,email,date\nZ-7003,{EMAIL},2024-07-01\n")
    assert privacy(shop, "find")["orders"] == 1


def test_a_namesake_is_listed_and_left_alone(shop):
    import_orders(shop, "number,email,name\nN-1,a@example.com,Al Ng\nN-2,b@example.com,Al Ng\n")
    namesake = Customer(shop, "My lamp arrived broken. Al Ng, b@example.com")
    erased = privacy(shop, "erase", "a@example.com")
    assert {each["title"] for each in erased["doubtful"]} == {namesake.ticket, "Order N-2"}
    assert "Al Ng" in namesake.sees()
    assert len(privacy(shop, "find", "a@example.com")["doubtful"]) == 2
    assert privacy(shop, "export", "b@example.com")["orders"][0]["name"] == "Al Ng"


def test_erasure_reaches_a_mistyped_addresses_copy_and_a_name_without_its_accents(shop, smtp):
    import_orders(shop, "number,email,name\nA-1,zq@example.com,Zélda Quimby\n")
    customer = Customer(shop, "My okapi lamp arrived broken, I am zp@example.com")
    key = re.search(r"#resume=(\S+)", smtp.wait_for("zp@example.com", "#resume=").get_content())[1]
    shop.http.post("/api/resume", json={"key": key}).raise_for_status()
    customer.post("/api/contact", email="zq@example.com").raise_for_status()
    shop.staff().post("/api/staff/tickets", json={"issue": "ZELDA QUÍMBY rang"}).raise_for_status()

    privacy(shop, "erase", "zq@example.com")
    assert [line for line in left_in_a_dump(shop) if "Z-7003" not in line] == []


def test_erasure_leaves_no_trace_and_every_count(shop):
    order, email = new_order(shop, "delivered")
    session_id = sign_in(shop, email)
    for message in f"Return {order}, zebra", "yes", "My zebra lamp is broken, open a ticket":
        turn = shop.chat(message, session_id)
    ticket = re.search(r"TKT-\w+", turn.answer)[0]
    shop.staff().post(f"/api/staff/tickets/{ticket}/replies", json={"message": "Sorry, zebra"})
    bystander = shop.chat(f"Do you sell gift cards? It is for {email}").session_id
    shop.chat(f"My kettle is broken, open a ticket. It was a present from:\n{email}")
    shop.sql("update data.ticket set email = null where issue ~ 'present from'")
    shop.sql(
        "update data.conversation set email = null where proven_email is null and email = %s", email
    )
    shop.await_jobs()

    exported = shop.staff().post("/api/staff/privacy/export", json={"email": email}).json()
    assert [len(exported[key]) for key in ("orders", "conversations", "tickets")] == [1, 1, 1]
    assert "zebra" in json.dumps(exported) and "gift" not in json.dumps(exported)

    def names(schema):
        query = "select table_name from information_schema.tables where table_schema = %s"
        return [f"{schema}.{row['table_name']}" for row in shop.sql(query, schema)]

    def counts():
        views = [name for name in names("report") if "unanswered" not in name]
        return {view: shop.sql(f"select count(*) from {view}") for view in views}

    before = counts()
    shop.staff().post("/api/staff/privacy/erase", json={"email": email}).raise_for_status()
    assert counts() == before
    for table in names("data"):
        assert not shop.sql(f"select t::text from {table} t where t::text ~* %s", f"zebra|{email}")
    assert shop.http.get(f"/api/session/{session_id}").status_code == 404
    assert "gift cards" in shop.http.get(f"/api/session/{bystander}").text


def test_retention_spares_what_is_recent_or_open(shop):
    old, open_ticket, recent = (
        shop.chat(message).session_id
        for message in ("hello", "My lamp is broken, open a ticket", "hello")
    )
    shop.sql(
        """update data.conversation set created_at = '2020-01-01', active_at = '2020-01-01'
            where session_id in (%s, %s)""",
        *(old, open_ticket),
    )
    shop.staff().post("/api/staff/privacy/retention", json={"days": 30}).raise_for_status()
    eventually(lambda: shop.http.get(f"/api/session/{old}").status_code == 404)
    for session_id in open_ticket, recent:
        assert shop.http.get(f"/api/session/{session_id}").status_code == 200
