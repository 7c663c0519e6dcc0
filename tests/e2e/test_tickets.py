"""Tickets: as the agent opens them, as staff work them, and what a customer may see of them."""

import re
import uuid

import pytest
from harness import eventually
from harness.customer import PNG, Customer


@pytest.fixture
def customer(shop):
    return Customer(shop)


@pytest.fixture
def staff(shop):
    return shop.staff("staff", "Kim")


def found(staff, **query):
    reply = staff.get("/api/staff/tickets", params=query).raise_for_status()
    return [ticket["id"] for ticket in reply.json()["tickets"]]


def test_a_ticket_is_opened_first_and_the_address_asked_for_afterwards(customer):
    assert "e-mail address" in customer.opening.answer
    assert customer.ticket in customer.say("Sure, it's Pat.Lee@Example.com.").answer
    assert customer.as_staff_see()["email"] == "pat.lee@example.com"

    customer.say("Does gift@example.com get a receipt?")
    assert customer.as_staff_see()["email"] == "pat.lee@example.com"
    customer.say("Please use pat@example.org instead")
    assert customer.as_staff_see()["email"] == "pat@example.org"
    assert customer.post("/api/contact", email="pat at example").status_code == 400


def test_an_address_in_the_complaint_is_kept_and_not_asked_for(shop):
    customer = Customer(shop, "My monitor arrived broken. I am lee@example.com")
    assert "?" not in customer.opening.answer
    assert customer.as_staff_see()["email"] == "lee@example.com"


def test_a_turn_that_runs_twice_opens_one_ticket(shop, customer):
    [row] = shop.sql("select turn_id from data.ticket where id = %s", customer.ticket)
    [again] = shop.sql("select agent.create_ticket(%s, 'Reworded', 'low') t", row["turn_id"])
    assert again["t"]["id"] == customer.ticket


@pytest.mark.parametrize(
    "question", ["How is my ticket?", "any update on my support ticket", "ticket status", "{}?"]
)
def test_a_customer_hears_of_their_own_ticket_only(shop, customer, question):
    question = question.format(customer.ticket.lower())
    assert f"{customer.ticket} is open" in customer.say(question).answer
    assert "no such ticket" in shop.chat(question).answer


def test_only_a_question_about_ones_ticket_gets_its_status(shop, customer):
    for words in ("Any news?", "has anyone looked at my ticket yet", "Is my ticket resolved?"):
        assert customer.say(words).tools == ["check_ticket_status"], words
    for words in ("Any news?", "Where is the ticket form?", "Is this ticket machine for sale?"):
        assert "check_ticket_status" not in shop.chat(words).tools, words


def test_staff_see_the_trace_and_the_order(shop):
    session = shop.chat("Where is my order ORD-482910?").session_id
    ticket = re.search(r"TKT-\w+", shop.chat("The screen is broken", session).answer)[0]
    shown = shop.staff().get(f"/api/staff/tickets/{ticket}").json()
    steps = [step for message in shown["transcript"] for step in message["steps"] or []]
    assert [step["tool"] for step in steps] == ["check_order_status", "create_ticket"]
    assert all(step["thought"] and step["input"] and step["output"] for step in steps)
    assert (shown["order"]["number"], shown["order"]["is_proven"]) == ("ORD-482910", False)


def test_a_reply_reaches_the_customer_and_a_note_never_does(shop, customer, staff):
    staff.post(f"{customer.path}/notes", json={"message": "Probably dropped it"})
    assert customer.as_staff_see()["first_response_at"] is None
    ticket = staff.post(f"{customer.path}/replies", json={"message": "Which model?"}).json()
    assert (ticket["status"], ticket["assignee"]) == ("pending", None)  # a token takes none
    assert ticket["first_response_at"]

    customer.say("The blue one")
    ticket = customer.as_staff_see()
    assert ticket["status"] == "open"
    assert [entry["kind"] for entry in ticket["thread"]] == ["note", "staff", "customer"]
    assert "Which model?" in customer.sees()
    assert "dropped" not in customer.sees()
    assert customer.session not in str(ticket)


def test_a_reply_follows_the_customer_into_a_new_conversation(customer, staff):
    for _ in range(2):
        customer.say("Hello")
        customer.post("/api/reset")
    ticket = staff.post(f"{customer.path}/replies", json={"message": "Found you"}).json()
    assert ticket["transcript"][-1]["content"] == "Found you"
    assert customer.sees().count("Found you") == 1
    assert "broken" not in customer.sees()


def test_colleagues_are_warned_of_each_other(shop, customer, staff):
    seen = customer.as_staff_see()["last_reply_id"]
    staff.post(f"{customer.path}/typing")
    assert customer.as_staff_see()["typing"] == ["Kim"]
    assert staff.get(customer.path).json()["typing"] == []

    reply = {"message": "We will replace it", "last_reply_id": seen}
    assert staff.post(f"{customer.path}/replies", json=reply).status_code == 200
    assert shop.staff().post(f"{customer.path}/replies", json=reply).status_code == 409
    assert customer.as_staff_see()["typing"] == []


def test_filters_and_search_find_a_ticket(shop, staff):
    customer = Customer(shop, "My keyboard arrived broken and smells of marzipan")
    customer.say("Also the spacebar squeaks")
    staff.post(f"{customer.path}/notes", json={"message": "Ask Wholesalers"})
    me = staff.get("/api/staff/me").json()["user"]["id"]
    change = {"priority": "low", "assignee_id": me, "tags": ["Smell "], "email": "zoe@example.net"}
    assert staff.post(customer.path, json=change).json()["tags"] == ["smell"]

    for q in ("marzi", "squeaking keyboards", "wholesaler", "zoe@example.net", customer.ticket):
        assert found(staff, q=q) == [customer.ticket], q
    assert found(staff, tag="smell", assignee="me", priority="low") == [customer.ticket]
    assert found(staff, q="marzipan", status="closed") == []
    for q in ("marzipan zeppelin", "the", "' \\ & | ! :* (", "%s", "💥"):
        assert found(staff, q=q) == [], q


@pytest.mark.parametrize("query", [{}, {"sort": "oldest"}, {"sort": "due"}, {"q": "paged"}])
def test_pages_hold_each_ticket_once(shop, staff, query):
    shop.sql("""select internal.open_ticket(internal.open_conversation(gen_random_uuid()), 'Paged')
                  from generate_series(1, 9)""")
    seen, after = [], ""
    while after is not None:
        params = {**query, "limit": 7, "after": after}
        page = staff.get("/api/staff/tickets", params=params).json()
        seen += [ticket["id"] for ticket in page["tickets"]]
        after = page["next"]
    assert len(set(seen)) == len(seen) > 7
    assert seen == found(staff, **query, limit=200)


def test_a_search_reaches_past_the_latest_tickets(shop):
    with shop.connect() as db, db.transaction(force_rollback=True):
        db.execute("""
            insert into data.ticket (id, conversation_id, issue, created_at, due_at, status)
            select 'TKT-' || n, chat, case when abs(n - 2000) < 3 then 'Needle' else 'Hay' end,
                   now() + (3000 - n) * interval '1 s', now(), 'closed'
              from internal.open_conversation(gen_random_uuid()) chat, generate_series(1, 2005) n
        """)
        row = db.execute("select internal.search_tickets('true', 'needl', 4) as ids").fetchone()
    assert row["ids"] == ["TKT-1998", "TKT-1999", "TKT-2000", "TKT-2001"]


def test_an_overdue_ticket_is_marked_and_counted(shop, customer, staff):
    shop.sql("update data.ticket set due_at = now() where id = %s", customer.ticket)
    assert found(staff, overdue=1) == [customer.ticket]
    assert staff.get("/api/staff/pulse").json()["counts"]["overdue"] == 1
    staff.post(customer.path, json={"status": "pending"})
    assert found(staff, overdue=1) == [customer.ticket]
    assert shop.sql("select sum(overdue) from report.backlog") == [{"sum": 1}]
    assert "late" in customer.say("How is my ticket?").answer
    eventually(lambda: customer.as_staff_see()["overdue_at"])


def test_the_shops_hours_set_the_promise(shop):
    def set_hours(**body):
        return shop.staff().post("/api/staff/hours", json=body)

    assert set_hours(time_zone="Mars/Olympus").status_code == 400
    assert set_hours(hours=[{"weekday": 8, "opens": "9:00", "closes": "17:00"}]).status_code == 400
    assert set_hours(hours=[1], closed_days=[]).status_code == 400
    assert set_hours(closed_days=[{"day": "soon"}]).status_code == 400
    sunday_night = {"weekday": 7, "opens": "20:00", "closes": "09:30"}
    refusal = set_hours(hours=[sunday_night, {"weekday": 1, "opens": "9:00", "closes": "17:00"}])
    assert refusal.json()["error"] == (
        "Sunday 20:00 to 09:30 (next day) overlaps Monday 09:00 to 17:00."
    )
    monday = [{"weekday": 1, "opens": "09:00", "closes": "10:00"}]
    assert set_hours(time_zone="Asia/Tokyo", hours=monday).json()["hours"] == monday

    answer = Customer(shop).opening.answer
    set_hours(time_zone="UTC", hours=[])
    assert re.search(r"by Monday \d+ \w+ at (09:\d\d|10:00) \(Asia/Tokyo\)", answer)


def test_saved_replies_are_shared(shop, staff):
    path = "/api/staff/saved-replies"
    [saved] = staff.post(path, json={"title": "Hi", "body": "Hello"}).json()["replies"]
    staff.post(path, json={**saved, "body": "Good day"})
    assert shop.staff().get(path).json()["replies"] == [{**saved, "body": "Good day"}]
    assert staff.delete(f"{path}/{saved['id']}").json()["replies"] == []


def test_a_photo_is_for_its_sender_and_staff(shop, customer, staff):
    [photo] = customer.attach(PNG, "<b>.html").json()["attachments"]
    assert customer.as_staff_see()["thread"][0]["attachment_id"] == photo["id"]
    for reply in (shop.http.get(photo["url"]), staff.get(f"/api/staff/attachments/{photo['id']}")):
        assert (reply.content, reply.headers["Content-Type"]) == (PNG, "image/png")
        assert reply.headers["X-Content-Type-Options"] == "nosniff"

    for stranger in (Customer(shop).session, uuid.uuid4()):
        assert shop.http.get(f"/api/attachments/{stranger}/{photo['id']}").status_code == 404
    assert customer.session not in shop.log()


def test_photos_have_limits(customer):
    for content in (b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", PNG[:4]):
        assert customer.attach(content).status_code == 415
    assert customer.attach(PNG + bytes(10 << 20)).status_code == 413
    assert [customer.attach(PNG + bytes(n)).status_code for n in range(11)] == [200] * 10 + [409]


def test_a_customer_rates_only_what_is_theirs(shop, customer, staff):
    answer = {"message_id": customer.opening.done["message"]["id"], "helpful": True}
    ticket = {"ticket_id": customer.ticket, "score": 4}
    assert customer.post("/api/ratings/ticket", **ticket).status_code == 409
    staff.post(customer.path, json={"status": "resolved"})

    stranger = Customer(shop)
    assert stranger.post("/api/ratings/answer", **answer).status_code == 404
    assert stranger.post("/api/ratings/ticket", **ticket).status_code == 404
    assert customer.post("/api/ratings/ticket", **{**ticket, "score": 6}).status_code == 400

    customer.post("/api/ratings/answer", **{**answer, "helpful": False})
    customer.post("/api/ratings/answer", **answer)
    customer.post("/api/ratings/ticket", **ticket)
    state = customer.post("/api/ratings/solved").json()
    assert state["ratings"] == {str(answer["message_id"]): True}
    assert (state["tickets"][0]["rating"], state["solved"]) == (4, True)


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("GET", "?status=lost", None, 400, "status"),
        ("GET", "?limit=-1", None, 400, "limit"),
        ("GET", "?assignee=1;2", None, 400, "assignee"),
        ("GET", "?after=nothing", None, 400, "after"),
        ("POST", "/TKT-NONE/replies", {"message": "Hi"}, 404, "ticket"),
        ("POST", "/{}/replies", {"message": " "}, 400, "empty"),
        ("POST", "/{}/replies", {"message": "x" * 20001}, 413, "limit"),
        ("POST", "/{}", {"priority": "now"}, 400, "priority"),
        ("POST", "/{}", {"assignee_id": 10**9}, 400, "assignee"),
        ("POST", "/{}", {"tags": [{}]}, 400, "tags"),
    ],
)
def test_bad_input_is_named(customer, staff, method, path, body, status, cause):
    reply = staff.request(method, "/api/staff/tickets" + path.format(customer.ticket), json=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]
