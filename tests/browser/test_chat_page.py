"""The chat page, with the built-in planner and with a stand-in model."""

import re
import threading

import pytest
from fakes.model import CUT, Reply, call, error, say, stream, words
from harness import eventually
from harness.browser import send
from PIL import Image
from playwright.sync_api import expect

# The message, the tool that it needs with its arguments, and what the answer must hold.
EXAMPLES = [
    ("What is your return policy?", "search_faq", {"query": "return policy"}, "30 days"),
    (
        "Where is my order ORD-482910?",
        "check_order_status",
        {"order_id": "ORD-482910"},
        "1234567890",
    ),
    ("Do you have laptops in stock?", "get_product_info", {"product_name": "laptop"}, "$1,299"),
    (
        "I need to report a broken product",
        "create_ticket",
        {"issue": "Broken", "priority": "high"},
        "TKT-",
    ),
    ("I want to talk to someone", "escalate_to_human", {"reason": "Asked for a person"}, "ESC-"),
]
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b> ![a](/a.png) [b](javascript:void)'


@pytest.fixture(scope="module")
def model_shop(start_shop, model):
    return start_shop(LLM_BASE_URL=model.url, LLM_MODELS="demo/first,demo/second")


def answers(page):
    return page.locator(".message.assistant .bubble")


@pytest.mark.parametrize("planner", ["shop", "model_shop"])
def test_each_tool_answers_and_a_reload_restores_it_all(request, planner, model, page):
    page.goto(request.getfixturevalue(planner).url)
    picked = page.get_by_label("Model", exact=True).locator("option:checked")
    expect(picked).to_have_text("Built-in planner" if planner == "shop" else "first")

    for turn, (message, tool, arguments, fact) in enumerate(EXAMPLES):
        model.play(call(tool, **arguments))
        send(page, message)
        expect(answers(page).nth(turn)).to_contain_text(fact)
        expect(page.locator(".tool-call").first).to_contain_text(tool)
        expect(page.locator(".tool-call").first).to_contain_text(fact)
    shown = answers(page).all_inner_texts()

    page.reload()
    expect(answers(page)).to_have_text(shown, use_inner_text=True)
    expect(page.locator(".tool-call")).to_have_count(len(EXAMPLES))
    expect(page.locator(".step").last).to_contain_text("Responder")
    expect(page.get_by_role("img", name="Calls per tool")).to_be_visible()

    page.get_by_role("button", name="New conversation").click()
    expect(page.get_by_role("group", name="Suggested questions")).to_be_visible()
    expect(page.locator(".tool-call")).to_have_count(0)


def test_the_keyboard_alone_is_enough(shop, page):
    page.goto(shop.url)
    box = page.get_by_role("textbox", name="Message")
    expect(page.get_by_role("group", name="Suggested questions")).to_be_visible()
    expect(box).to_be_focused()

    page.keyboard.press("Shift+Tab")
    suggestion = page.locator(":focus").inner_text()
    page.keyboard.press("Enter")
    expect(answers(page)).to_have_count(1)
    expect(box).to_be_focused()

    for key in ["h", "i", "Shift+Enter", "!", "Enter"]:
        page.keyboard.press(key)
    expect(answers(page)).to_have_count(2)
    assert page.locator(".user .bubble").all_inner_texts() == [suggestion, "hi\n!"]


def test_markup_stays_text(shop, page):
    page.goto(shop.url)
    send(page, MARKUP)
    expect(answers(page)).to_have_count(1)
    # The fact check would stop a model that wrote these links, so the answer is put in its place.
    shop.sql(
        "update data.message set content = %s where id = (select max(id) from data.message)",
        f"**Noted** {MARKUP}",
    )
    page.reload()

    expect(answers(page)).to_contain_text("<b>bold</b>")
    expect(answers(page).locator("strong")).to_have_text("Noted")
    expect(page.locator(".user .bubble")).to_have_text(MARKUP)
    expect(page.get_by_role("log").locator("img, b, a")).to_have_count(0)


def test_an_answer_streams_and_outlasts_a_reload(model_shop, model, page):
    rest = threading.Event()
    opening = words("Final Answer: Welcome to the shop. It is good to see you here. We")
    model.play(stream(*opening, rest, *words(" are open.")))
    page.goto(model_shop.url)
    send(page, "Hello")
    expect(page.locator(".draft")).to_contain_text("Welcome to the shop.")

    page.reload()
    expect(page.locator(".typing")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    rest.set()
    expect(answers(page)).to_contain_text("We are open.")
    expect(page.locator(".draft")).to_have_count(0)


def test_a_cut_stream_and_a_busy_server_make_one_ticket(shop, page):
    requests, held = [], []

    def unreliable(route):
        requests.append(route.request.post_data_json)
        if len(requests) == 1:
            route.fulfill(status=503, headers={"Retry-After": "1"}, json={"error": "Busy."})
        elif len(requests) == 2:
            whole = route.fetch().text()
            route.fulfill(body=whole[: whole.rindex("data: ") + 12])
        else:
            held.append(route)  # The notice shows only until this attempt is answered.

    page.route("**/api/chat", unreliable)
    page.goto(shop.url)
    before = len(shop.sql("select id from report.tickets"))
    send(page, "I need to report a broken product")

    eventually(lambda: page.get_by_text("The connection was cut").is_visible() and held)
    held[0].continue_()
    expect(answers(page)).to_contain_text("TKT-")
    expect(page.locator(".message.user")).to_have_count(1)
    assert requests == [requests[0]] * 3
    assert len(shop.sql("select id from report.tickets")) == before + 1


def test_a_refused_message_can_be_sent_again(shop, page):
    page.route("**/api/chat", lambda r: r.fulfill(status=400, json={"error": "No."}), times=1)
    page.goto(shop.url)
    page.get_by_role("textbox", name="Message").fill("x" * 8002)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("2 characters too long")

    send(page, "Hello")
    expect(page.get_by_role("alert")).to_contain_text("No.")
    page.get_by_role("button", name="Try again").click()
    expect(answers(page)).to_have_count(1)
    expect(page.locator(".message.user")).to_have_count(1)


def test_a_message_that_never_arrived_outlasts_a_reload(shop, page):
    page.route("**/api/chat", lambda route: route.abort())
    page.goto(shop.url)
    with page.expect_request("**/api/chat") as first:
        send(page, "What is your return policy?")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("has not been answered")

    page.unroute("**/api/chat")
    with page.expect_request("**/api/chat") as second:
        page.get_by_role("button", name="Try again").click()
    expect(answers(page)).to_contain_text("30 days")
    assert second.value.post_data_json == first.value.post_data_json

    page.reload()
    expect(answers(page)).to_have_count(1)
    expect(page.locator(".message.user")).to_have_count(1)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_staff_reply_appears_and_the_ticket_can_be_rated(shop, page):
    page.goto(shop.url)
    page.get_by_role("button", name="Talk to a person").click()
    notice = page.locator(".message.system")
    expect(notice).to_contain_text("Nobody from the team is online")
    ticket = re.search(r"TKT-\w+", notice.inner_text())[0]

    page.get_by_label("Your e-mail address").fill("ada@example.com")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Your e-mail address")).to_be_hidden()

    shop.staff().post(f"/api/staff/tickets/{ticket}/replies", json={"message": MARKUP})
    expect(page.locator(".message.staff .bubble")).to_have_text(MARKUP)

    shop.sql("update data.ticket set status = 'resolved' where id = %s", ticket)
    page.get_by_role("button", name="4 out of 5").click()
    expect(page.get_by_label("Your tickets")).to_be_hidden()
    assert shop.sql("select email, rating from data.ticket where id = %s", ticket) == [
        {"email": "ada@example.com", "rating": 4}
    ]


def test_a_customer_waits_for_a_person_and_sends_a_photo(shop, page, tmp_path):
    staff = shop.staff(name="Demo clerk")
    staff.post("/api/staff/presence", json={"online": True})
    page.goto(shop.url)
    page.get_by_role("button", name="Talk to a person").click()
    expect(page.get_by_role("status")).to_contain_text("number 1 in the queue")

    [waiting] = shop.sql("select id from report.escalations where status = 'waiting'")
    staff.post(f"/api/staff/escalations/{waiting['id']}/claim")
    expect(page.get_by_role("status")).to_contain_text("Demo clerk has joined")
    send(page, "It arrived like this")
    Image.new("RGB", (30, 20)).save(tmp_path / "box.png")
    page.locator("input[type=file]").set_input_files(tmp_path / "box.png")
    expect(page.get_by_role("log").get_by_role("img")).to_have_js_property("naturalWidth", 30)
    expect(answers(page)).to_have_count(0)

    page.get_by_role("button", name="Leave").click()
    staff.post("/api/staff/presence", json={"online": False})
    expect(page.get_by_role("log")).to_contain_text("The assistant is answering again")
    send(page, "What is your return policy?")
    page.get_by_role("button", name="Helpful", exact=True).click()
    page.get_by_role("button", name="This solved it").click()
    expect(page.get_by_text("Glad we could help")).to_be_visible()


def test_a_mailed_link_opens_the_chat_in_another_browser(shop, page):
    opened = shop.chat("I need to report a broken product")
    ticket = re.search(r"TKT-\w+", opened.answer)[0]
    contact = {"session_id": opened.session_id, "email": "bo@example.com"}
    shop.http.post("/api/contact", json=contact)
    shop.staff().post(f"/api/staff/tickets/{ticket}/replies", json={"message": "We are on it."})
    [thread] = shop.sql("select link_key from data.mail_thread where ticket_id = %s", ticket)

    page.goto(f"{shop.url}/#resume={thread['link_key']}")
    expect(page.locator(".message.staff")).to_contain_text("We are on it.")
    expect(page).to_have_url(f"{shop.url}/")

    # A browser that has a chat of its own keeps it.
    page.evaluate("localStorage.clear()")
    page.reload()
    send(page, "What is your return policy?")
    expect(answers(page)).to_contain_text("30 days")
    tab = page.context.new_page()
    tab.goto(f"{shop.url}/#resume={thread['link_key']}")
    expect(tab.locator(".message.staff")).to_contain_text("We are on it.")
    page.reload()
    expect(answers(page)).to_contain_text("30 days")


def test_two_tabs_opened_before_the_first_message_share_one_chat(shop, page):
    other = page.context.new_page()
    for tab in page, other:
        tab.goto(shop.url)
        expect(tab.get_by_text("How can we help?")).to_be_visible()
    send(page, "I need to report a broken product")
    expect(answers(page)).to_contain_text("TKT-")
    send(other, "What is your return policy?")
    expect(answers(other)).to_contain_text(["TKT-", "30 days"])


def test_a_message_that_failed_outlasts_the_next_and_a_reload(shop, page):
    page.goto(shop.url)
    page.route(
        "**/api/chat", lambda route: route.fulfill(status=500, json={"error": "No."}), times=1
    )
    send(page, "What is your return policy?")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    send(page, "Hello")
    expect(answers(page)).to_have_count(1)
    expect(page.get_by_text("This message was not sent.")).to_be_visible()

    page.reload()
    page.get_by_role("button", name="Try again").click()
    expect(answers(page).last).to_contain_text("30 days")
    expect(page.locator(".user .bubble")).to_have_text(["Hello", "What is your return policy?"])


def test_the_pages_stay_under_a_sub_path(shop, page):
    strays = []

    def proxy(route):
        if "/help/" not in route.request.url:
            strays.append(route.request.url)
        route.continue_(url=route.request.url.replace("/help/", "/"))

    page.route("**", proxy)
    page.goto(f"{shop.url}/help/")
    send(page, "Do you have laptops in stock?")
    expect(answers(page)).to_contain_text("ProBook X15")
    page.get_by_role("link", name="Staff console").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert strays == []


def test_a_phone_shows_one_view_at_a_time(shop, new_page):
    page = new_page(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    page.goto(shop.url)
    send(page, "Where is my order ORD-482910? " + "w" * 200)
    expect(answers(page)).to_be_in_viewport()
    assert page.locator(".chat-pane").evaluate("pane => pane.scrollWidth") == 360

    page.get_by_role("button", name="Trace").tap()
    expect(page.locator(".tool-call")).to_be_visible()
    expect(answers(page)).to_be_hidden()


def test_a_live_shop_shows_no_trace(shop, page):
    shop.staff().post("/api/staff/settings", json={"shows_traces": False})
    page.goto(shop.url)
    send(page, "Do you have laptops in stock?")
    expect(answers(page)).to_contain_text("ProBook X15")
    expect(page.get_by_role("complementary")).to_have_count(0)
    shop.staff().post("/api/staff/settings", json={"shows_traces": True})


def test_half_an_answer_is_dropped_when_another_model_takes_over(model_shop, model, page):
    broken = Reply([*words("Final Answer: This will never be finished. Not at all. It"), CUT])
    failures = [broken]
    model.play(
        default=lambda body: (
            say("Second here.")
            if body["model"] == "demo/second"
            else (failures.pop() if failures else error(400, code="model_not_supported"))
        )
    )
    page.goto(model_shop.url)
    send(page, "Hello")
    expect(answers(page)).to_have_text("Second here.")
    expect(page.get_by_text("first did not answer. second took over.")).to_be_visible()
