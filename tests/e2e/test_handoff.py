"""Handing a chat to a person, and back."""

import re
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import eventually
from harness.customer import Customer

pytestmark = pytest.mark.usefixtures("empty_desk")

ASK = "I want to talk to a person"
QUESTION = "What is your return policy?"


@pytest.fixture
def kim(shop):
    """A colleague who is online."""
    client = shop.staff("staff", "Kim")
    client.post("/api/staff/presence", json={"online": True}).raise_for_status()
    return client


def press_button(shop, session=None):
    session = session or str(uuid.uuid4())
    shop.http.post("/api/handoff", json={"session_id": session}).raise_for_status()
    return session


def escalation(shop, session):
    return shop.http.get(f"/api/handoff/{session}").json()["escalation"]


def path_of(shop, session):
    return f"/api/staff/escalations/{escalation(shop, session)['id']}"


def roles(shop, session):
    return [message["role"] for message in shop.messages(session)]


def test_with_nobody_online_it_becomes_one_ticket_and_the_agent_goes_on(shop):
    turn = shop.chat(ASK)
    session = turn.session_id
    assert "Nobody" in turn.answer
    assert "queue" not in turn.answer
    shop.chat(ASK, session)
    press_button(shop, session)

    [row] = shop.sql("select id, status, ticket_id from report.escalations")
    assert shop.sql("select id from report.tickets") == [{"id": row["ticket_id"]}]
    assert row["status"] == "ticketed"
    assert re.findall(r"(?:ESC|TKT)-\w+", turn.answer) == [row["id"], row["ticket_id"]]
    assert row["ticket_id"] in shop.chat(f"What about {row['id']}?", session).answer
    assert "30 days" in shop.chat(QUESTION, session).answer


def test_the_address_asked_for_by_the_button_reaches_the_ticket(shop):
    shop.chat("Yes, that would be jo@example.com, thanks a lot for your help", press_button(shop))
    assert shop.sql("select email from report.tickets") == [{"email": "jo@example.com"}]


def test_asking_again_once_somebody_is_online_joins_the_queue(shop, request):
    session = press_button(shop)
    first = escalation(shop, session)
    request.getfixturevalue("kim")
    now = escalation(shop, press_button(shop, session))
    assert (now["id"], now["status"], now["position"]) == (first["id"], "waiting", 1)


def test_one_notice_then_quiet_then_a_person_then_the_agent_again(shop, kim):
    turn = shop.chat(ASK)
    session, path = turn.session_id, path_of(shop, turn.session_id)
    assert "number 1 in the queue" in turn.answer
    assert "minute" not in turn.answer

    press_button(shop, session)
    [done] = shop.chat(QUESTION, session).events
    assert (done["handed_off"], done["message"]["content"]) == (True, "")
    assert kim.post(f"{path}/claim").json()["transcript"][-1]["content"] == QUESTION
    assert [call["text"] for call in kim.get("/api/staff/pulse").json()["calls"]] == [QUESTION]
    kim.post(f"{path}/replies", json={"message": "Thirty days"})
    assert roles(shop, session) == ["user", "assistant", "user", "staff"]
    assert escalation(shop, session)["staff_name"] == "Kim"

    assert kim.post(f"{path}/release").json()["status"] == "released"
    assert "30 days" in shop.chat(QUESTION, session).answer
    for action in ("claim", "replies", "release"):
        assert kim.post(f"{path}/{action}", json={"message": "Late"}).status_code == 409


def test_the_queue_moves_up(shop, kim):
    sessions = [press_button(shop) for _ in range(4)]
    assert [escalation(shop, s)["position"] for s in sessions] == [1, 2, 3, 4]
    kim.post(f"{path_of(shop, sessions[0])}/claim")
    shop.http.post("/api/handoff/leave", json={"session_id": sessions[2]})
    assert [escalation(shop, s)["position"] for s in sessions] == [None, 1, None, 2]
    listed = kim.get("/api/staff/escalations").json()["escalations"]
    assert [row["status"] for row in listed] == ["waiting", "waiting", "claimed", "left"]


def test_a_waiting_page_hears_of_each_change_and_is_not_logged(shop, kim):
    first, second = press_button(shop), press_button(shop)
    marks = []

    def has_changed():
        marks.append(shop.http.get(f"/api/handoff/{second}/mark").json()["mark"])
        assert marks[-1] == shop.http.get(f"/api/handoff/{second}").json()["mark"]
        return marks[-1] not in marks[-2:-1]

    assert has_changed() and not has_changed()
    kim.post(f"{path_of(shop, first)}/claim")
    assert has_changed()
    for action in ("claim", "replies", "release"):
        kim.post(f"{path_of(shop, second)}/{action}", json={"message": "Hello"}).raise_for_status()
        assert has_changed()
    kim.post("/api/staff/presence", json={"online": False})
    assert not has_changed()

    ticket = f"/api/staff/tickets/{escalation(shop, press_button(shop, second))['ticket_id']}"
    assert has_changed()
    for change in ({"email": "jo@example.com"}, {"status": "resolved"}):
        kim.post(ticket, json=change).raise_for_status()
        assert has_changed()

    assert shop.http.get("/api/handoff/nonsense/mark").status_code == 400
    eventually(lambda: "/mark 400" in shop.log())
    assert "/mark 200" not in shop.log()


def test_simultaneous_presses_and_claims_have_one_winner(shop, kim):
    session = str(uuid.uuid4())
    colleagues = [kim, shop.staff("staff", "Lou"), shop.staff("staff", "Max")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(press_button, [shop] * 4, [session] * 4))
        path = path_of(shop, session)
        claims = list(pool.map(lambda each: each.post(f"{path}/claim").status_code, colleagues))
    assert roles(shop, session) == ["system"]
    assert sorted(claims) == [200, 409, 409]

    loser = colleagues[claims.index(409)]
    assert loser.post(f"{path}/replies", json={"message": "Me too"}).status_code == 409
    assert loser.post(f"{path}/release").status_code == 409
    assert shop.staff("owner").post(f"{path}/release").status_code == 200


def test_an_unclaimed_chat_says_so_and_becomes_a_ticket(shop, kim):
    session = press_button(shop)
    shop.chat("It is about my invoice", session)
    shop.sql("update data.escalation set queued_at = now() - interval '4 minutes'")
    ticket = eventually(lambda: escalation(shop, session)["ticket_id"])
    assert re.search(f"nobody was free.*{ticket}", shop.messages(session)[-1]["content"])
    assert "my invoice" in kim.get(f"/api/staff/tickets/{ticket}").json()["issue"]
    assert "30 days" in shop.chat(QUESTION, session).answer


@pytest.mark.parametrize("claimed", [False, True])
def test_a_new_conversation_leaves_nobody_waiting(shop, kim, claimed):
    session = press_button(shop)
    path = path_of(shop, session)
    if claimed:
        kim.post(f"{path}/claim")
    shop.http.post("/api/reset", json={"session_id": session})

    assert "left" in kim.post(f"{path}/replies", json={"message": "Hello?"}).json()["error"]
    assert shop.sql("select id from data.conversation where handed_off") == []
    assert "30 days" in shop.chat(QUESTION, session).answer


@pytest.mark.parametrize("way_out", ["handoff/leave", "reset"])
def test_words_typed_in_the_queue_outlast_leaving_it(shop, kim, way_out):
    session = press_button(shop)
    shop.chat("You charged me twice, write to jo@example.com", session)
    shop.http.post(f"/api/{way_out}", json={"session_id": session})

    [ticket] = kim.get("/api/staff/tickets").json()["tickets"]
    assert "charged me twice" in ticket["issue"] and ticket["email"] == "jo@example.com"
    kim.post(f"/api/staff/tickets/{ticket['id']}/replies", json={"message": "Refunded"})
    assert shop.messages(session)[-1]["content"] == "Refunded"


@pytest.mark.parametrize(
    ("talk", "kept"),
    [
        ([ASK], None),
        (["Can I speak with a real human please?"], None),
        (["I want a human, you charged my card twice"], "charged my card twice"),
        ([ASK, "Kim: Hello, how can I help?", "My lamp is missing"], "lamp is missing"),
        ([ASK, "Kim: Hello!", "My lamp is missing", "Thanks"], "lamp is missing"),
        ([ASK, "My lamp is missing", "Kim: A new one is on its way.", "Ok, thanks Kim!"], None),
        ([ASK, "Kim: Shall I send another?", "Yes, thanks"], "Yes, thanks"),
    ],
)
def test_leaving_opens_a_ticket_only_for_what_nobody_answered(shop, kim, talk, kept):
    session = str(uuid.uuid4())
    for words in talk:
        if words.startswith("Kim: "):
            kim.post(f"{path_of(shop, session)}/replies", json={"message": words[5:]})
        else:
            shop.chat(words, session)
    assert shop.sql("select id from report.tickets") == []
    shop.http.post("/api/handoff/leave", json={"session_id": session})

    issues = [row["issue"] for row in shop.sql("select issue from report.tickets")]
    assert [kept in issue for issue in issues] == [True] if kept else issues == []


def test_a_tickets_thread_holds_both_sides_of_its_live_chat(shop, kim):
    session = press_button(shop)
    path = path_of(shop, session)
    kim.post(f"{path}/replies", json={"message": "I promise a voucher"})
    shop.chat("For how much?", session)
    ticket = kim.post(f"{path}/release", json={"ticket": True}).json()["ticket_id"]
    thread = kim.get(f"/api/staff/tickets/{ticket}").json()["thread"]
    assert [(entry["kind"], entry["author"], entry["body"]) for entry in thread] == [
        ("staff", "Kim", "I promise a voucher"),
        ("customer", None, "For how much?"),
    ]


def test_asking_for_a_person_reopens_a_pending_ticket_and_makes_no_second(shop):
    customer = Customer(shop)
    for _ in range(2):  # The second time, the request is one that became a ticket.
        customer.staff_reply("Which model?")
        press_button(shop, customer.session)
        assert shop.sql("select id, status from report.tickets") == [
            {"id": customer.ticket, "status": "open"}
        ]


@pytest.mark.parametrize(("others_online", "status"), [(True, "waiting"), (False, "ticketed")])
def test_a_colleague_who_is_switched_off_loses_the_chat_at_once(shop, kim, others_online, status):
    leaver = shop.staff("staff", f"Leaver {status}")
    session = press_button(shop)
    member = leaver.post(f"{path_of(shop, session)}/claim").json()["claimed_by"]
    kim.post("/api/staff/presence", json={"online": others_online})
    shop.staff().post(f"/api/staff/team/{member}", json={"is_active": False}).raise_for_status()
    assert escalation(shop, session)["status"] == status


def test_a_wait_counts_from_the_latest_time_in_the_queue(shop, request):
    session = press_button(shop)
    shop.sql("update data.escalation set created_at = now() - interval '1 day'")
    kim = request.getfixturevalue("kim")
    kim.post(f"{path_of(shop, press_button(shop, session))}/claim")
    assert shop.sql("select wait_seconds < 600 as is_short from report.escalations") == [
        {"is_short": True}
    ]
