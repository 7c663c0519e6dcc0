"""The widget on a shop's own site, which is another origin."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from fakes.receiver import Receiver
from harness import eventually
from harness.browser import sign_in
from playwright.sync_api import expect

STOREFRONT = """<!doctype html><title>Storefront</title>
<style>button, iframe, shopdesk-chat {{ display: none !important }}</style>
<h1>Storefront</h1><script src="{shop}/widget.js" {attributes} async></script>"""


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(ORDER_LOOKUP="verified", **smtp.settings)


@pytest.fixture(scope="module")
def port(shop):
    """Of a storefront that is allowed as localhost, and not as 127.0.0.1."""

    class Storefront(BaseHTTPRequestHandler):
        def do_GET(self):
            login = {"/account": "signed-login", "/other-account": "other-login"}.get(self.path)
            attributes = f'data-identity="{login}"' if login else ""
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(STOREFRONT.format(shop=shop.url, attributes=attributes).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Storefront) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        settings = {
            "name": "Tea </script> & Co",
            "colour": "#ffd400",
            "widget_origins": [f"http://localhost:{server.server_port}"],
        }
        shop.staff().post("/api/staff/settings", json=settings).raise_for_status()
        yield server.server_port
        server.shutdown()


def launcher(page):
    return page.get_by_role("button", name="Chat with Tea </script> & Co")


def ask(page, text):
    chat = page.frame_locator("iframe")
    chat.get_by_role("textbox", name="Message").fill(text)
    chat.get_by_role("button", name="Send").click()
    return chat


def test_the_chat_loads_on_a_click_and_follows_the_customer(shop, port, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"http://localhost:{port}/")
    expect(launcher(page)).to_have_css("background-color", "rgb(255, 212, 0)")
    assert [url for url in fetched if url.startswith(shop.url)] == [f"{shop.url}/widget.js"]

    launcher(page).click()
    chat = ask(page, "Do you have laptops in stock?")
    expect(chat.locator(".message.assistant")).to_contain_text("ProBook X15")
    expect(chat.get_by_role("banner")).to_contain_text("AI assistant")
    expect(chat.get_by_text("get_product_info")).to_have_count(0)

    page.goto(f"http://localhost:{port}/another-page")
    expect(chat.locator(".message.assistant")).to_contain_text("ProBook X15")
    chat.get_by_role("textbox", name="Message").press("Escape")
    expect(page.locator("iframe")).to_be_hidden()
    expect(launcher(page)).to_be_focused()
    assert page.context.cookies() == []


def test_two_tabs_share_a_chat_and_a_reply_is_unread_until_it_is_seen(shop, port, page):
    other = page.context.new_page()
    for tab in other, page:
        tab.goto(f"http://localhost:{port}/")
        launcher(tab).click()
        expect(tab.frame_locator("iframe").get_by_text("How can we help?")).to_be_visible()
    expect(ask(other, "I need to report a broken product").get_by_role("log")).to_contain_text(
        "TKT-"
    )
    log = ask(page, "What is your return policy?").get_by_role("log")
    expect(log).to_contain_text(re.compile("TKT-.*30 days", re.DOTALL))
    ticket = re.search(r"TKT-\w+", log.inner_text())[0]
    # The answer streams in before the page learns its id, by which it is marked as seen.
    other.close()
    last = "select max(id) as id from data.message where role = 'assistant'"
    seen = "JSON.parse(Object.values(localStorage)[0]).seen"
    expect(log.locator("time")).to_have_count(2)
    eventually(lambda: page.evaluate(seen) == shop.sql(last)[0]["id"])
    launcher(page).click()

    page.goto(f"http://localhost:{port}/second")
    expect(launcher(page)).to_have_class("")
    shop.staff().post(f"/api/staff/tickets/{ticket}/replies", json={"message": "Which one?"})
    expect(launcher(page)).to_have_class("unread")
    page.goto(f"http://localhost:{port}/third")
    expect(launcher(page)).to_have_class("unread")
    launcher(page).click()
    expect(log).to_contain_text("Which one?")
    launcher(page).click()
    expect(launcher(page)).to_have_class("")


@pytest.mark.parametrize("later", ["/", "/other-account"])
def test_the_shops_login_is_passed_on_and_signing_out_ends_the_chat(port, page, later):
    page.goto(f"http://localhost:{port}/account")
    launcher(page).click()
    with page.expect_request("**/api/identity") as identity:
        chat = ask(page, "Hello")
    assert identity.value.post_data_json["identity"] == "signed-login"
    expect(chat.locator(".message.assistant")).to_be_visible()

    page.goto(f"http://localhost:{port}{later}")
    expect(chat.get_by_text("How can we help?")).to_be_visible()


@pytest.mark.parametrize("path", ["/embed", "/", "/static/widget/frame.html"])
def test_an_unlisted_site_cannot_frame_the_chat(shop, port, page, path):
    with page.expect_console_message(lambda message: "allowed sites" in message.text):
        page.goto(f"http://127.0.0.1:{port}/")
    expect(launcher(page)).to_have_count(0)

    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.evaluate(
            "src => document.body.append(Object.assign(document.createElement('iframe'), {src}))",
            shop.url + path,
        )
    page.problems.clear()


def test_the_loader_is_under_3_kib_on_the_wire(shop, port):
    loader = shop.http.get("/widget.js", headers={"Accept-Encoding": "gzip"})
    assert loader.headers["Content-Encoding"] == "gzip"
    assert loader.num_bytes_downloaded < 3 * 1024


def test_from_the_widget_through_a_mailed_code_to_an_approved_return(shop, smtp, port, new_page):
    customer, colleague = new_page(), new_page()
    customer.goto(f"http://localhost:{port}/")
    launcher(customer).click()
    answers = ask(customer, "I want to return ORD-471126").locator(".message.assistant")
    expect(answers.last).to_contain_text("six-digit code")

    mail = smtp.wait_for("buyer@example.com", "Your code")
    ask(customer, re.search(r"\d{6}", mail.get_content())[0])
    expect(answers.last).to_contain_text("reason")
    ask(customer, "They are too tight")
    expect(answers.last).to_contain_text("accept a return from order ORD-471126")
    chat = ask(customer, "yes")
    expect(answers.last).to_contain_text("I have asked our team")

    sign_in(colleague, shop)
    colleague.get_by_role("link", name="Approvals").first.click()
    expect(colleague.get_by_text("1 × AudioMax Pro")).to_be_visible()
    colleague.get_by_label("Note to the customer").fill("A label is on its way.")
    with Receiver() as receiver:
        shop.staff().post("/api/staff/webhooks", json={"url": receiver.url, "topics": ["request"]})
        colleague.get_by_role("button", name="Approve", exact=True).click()
        [hook] = eventually(lambda: receiver.of("request.approved"))

    assert (hook.data["order"], hook.data["change"]) == ("ORD-471126", "return")
    expect(chat.locator(".message.staff")).to_contain_text("was approved")
    assert smtp.wait_for("buyer@example.com", "A label is on its way.")
