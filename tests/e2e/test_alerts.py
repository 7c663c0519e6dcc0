"""Who hears of what, how soon, and in which form."""

import json
import time

import pytest
from fakes.receiver import Receiver
from harness import eventually
from harness.mail import letter, mail_in, mailed_ticket, outbox

OWNER, COLLEAGUE = "olive@shop.test", "carl@shop.test"


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    shop = start_shop(**smtp.settings)
    shop.staff(), shop.staff("staff")
    shop.sql("update data.staff_member set email = null")
    for name, address in ("Test owner", OWNER), ("Test staff", COLLEAGUE):
        shop.sql("update data.staff_member set email = %s where name = %s", address, name)
    return shop


@pytest.fixture(autouse=True)
def quiet_start(shop):
    shop.await_jobs()
    for table in "outbox", "digest_line", "alert_choice", "allowance", "webhook_endpoint":
        shop.sql(f"delete from data.{table}")


def subjects(shop, address):
    return [row["subject"] for row in outbox(shop, address)]


def open_tickets(shop, count):
    return shop.sql(
        """with chat as (insert into data.conversation select from generate_series(1, %s)
                         returning id)
           select internal.open_ticket(id, 'A question') as id from chat""",
        count,
    )


def an_hour_passes(shop):
    shop.sql("update data.digest_line set created_at = now() - interval '61 minutes'")
    shop.run_timer("send_digests")
    assert not shop.sql("select 1 from data.digest_line")


def test_many_tickets_make_one_digest_of_what_is_still_open(shop, smtp):
    done, *tickets = (row["id"] for row in open_tickets(shop, 31))
    shop.staff().post(f"/api/staff/tickets/{done}", json={"status": "resolved"})
    assert subjects(shop, OWNER) == []

    an_hour_passes(shop)
    text = smtp.wait_for(COLLEAGUE, tickets[0]).get_content()
    assert all(ticket in text for ticket in tickets) and done not in text
    assert subjects(shop, OWNER) == ["Waiting at TechStore: 30"]


def test_each_colleague_chooses_and_at_once_is_no_flood(shop):
    path = "/api/staff/me/alerts"
    chosen = shop.staff("staff").post(path, json={"kind": "ticket", "pace": "at_once"}).json()
    assert chosen["alerts"]["ticket"] == "at_once" and chosen["alerts"]["connection"] == "never"
    shop.staff().post(path, json={"kind": "ticket", "pace": "never"})
    assert shop.staff().post(path, json={"kind": "ticket", "pace": "soon"}).status_code == 400

    open_tickets(shop, 14)
    an_hour_passes(shop)
    assert subjects(shop, OWNER) == []
    digest, *at_once = subjects(shop, COLLEAGUE)
    assert (digest, len(at_once)) == ("Waiting at TechStore: 4", 10)


def test_only_the_assignee_hears_of_a_reply(shop, smtp):
    ticket = mailed_ticket(shop, letter("held@example.com", "Hello", "A question"))["id"]
    for role in "owner", "staff":
        shop.staff(role).post("/api/staff/me/alerts", json={"kind": "ticket", "pace": "at_once"})
    colleague = shop.staff("staff").get("/api/staff/me").json()["user"]["id"]
    shop.staff().post(f"/api/staff/tickets/{ticket}", json={"assignee_id": colleague})
    mail_in(shop, letter("held@example.com", ticket, "Anyone there?"))
    assert smtp.wait_for(COLLEAGUE, "Anyone there?") and subjects(shop, OWNER) == []


def test_a_call_for_a_person_and_a_cancellation_are_told_at_once(shop):
    session = shop.chat("I want to talk to a human").session_id
    assert "asked for a person" in subjects(shop, COLLEAGUE)[0]

    [order] = shop.sql(
        """update data.customer_order set status = 'processing', email = 'b@example.com'
            where id = (select min(id) from data.customer_order where status = 'processing')
           returning number"""
    )
    session = shop.chat("Hello").session_id
    shop.sql(
        "select customer.prove_identity(%s, 'b@example.com', %s)", session, int(time.time()) + 600
    )
    shop.chat(f"Please cancel my order {order['number']}", session)
    shop.chat("yes", session)
    assert subjects(shop, OWNER)[0] == f"A customer asks to cancel order {order['number']}"


def test_a_standing_trouble_is_told_once_and_only_to_owners(shop):
    broken = "select internal.raise_alert('connection', 'It is down', 'Why', '/staff', 'key')"
    for step in broken, broken, "select internal.clear_alert('key')", broken:
        shop.sql(step)
    assert subjects(shop, OWNER) == ["It is down"] * 2 and subjects(shop, COLLEAGUE) == []


def test_chat_services_get_their_own_form_and_a_customers_words_stay_text(shop):
    with Receiver() as receiver:
        for form in "slack", "discord", "ntfy":
            hook = {"url": f"{receiver.url}/{form}", "format": form}
            assert shop.staff().post("/api/staff/webhooks", json=hook).json()["topics"] == ["alert"]
        words = "<!channel> @everyone [here](http://x.test) ü"
        shop.sql("select internal.raise_alert('urgent', 'Title', %s, '/staff#/inbox')", words)
        eventually(lambda: len(receiver.posts) == 3)

    posts, link = (
        {post.path.rpartition("/")[2]: post for post in receiver.posts},
        f"{shop.url}/staff#/inbox",
    )
    slack, discord = (json.loads(posts[form].body) for form in ("slack", "discord"))
    assert slack["text"].startswith("Title\n&lt;!channel&gt;") and link in slack["text"]
    assert r"\[here\]" in discord["content"] and discord["allowed_mentions"] == {"parse": []}
    assert (
        posts["ntfy"].body.decode() == f"Title\n{words}" and posts["ntfy"].headers["Click"] == link
    )


@pytest.mark.parametrize(("status", "state"), [(404, "failed"), (429, "pending")])
def test_a_webhook_that_is_refused_is_not_tried_again(shop, status, state):
    with Receiver() as receiver:
        receiver.status = status
        shop.staff().post("/api/staff/webhooks", json={"url": receiver.url})
        open_tickets(shop, 1)
        eventually(lambda: outbox(shop, receiver.url)[0]["last_error"])
    assert outbox(shop, receiver.url)[0]["status"] == state
    assert subjects(shop, OWNER) == ["A webhook is failing"] * (state == "failed")
