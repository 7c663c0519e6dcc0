"""Product cards, on the chat page and in the widget."""

import pytest
from fakes.loopback import LoopbackServer, QuietHandler
from playwright.sync_api import expect

PICTURE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="80" height="60">
<circle cx="40" cy="30" r="26" fill="teal"/></svg>"""
CATALOGUE = """sku,name,category,price,stock,image_url,url
T1,Brown *Teapot*,Teapots,19.50,4,{site}/brown.svg,{site}/brown
T2,Glass Teapot,Teapots,24.00,2,{site}/gone.jpg,{site}/glass
T3,Iron Teapot,Teapots,41.00,9,,
"""


@pytest.fixture(scope="module")
def site(shop, tmp_path_factory):
    """The shop's own site, which has the pictures and the widget."""

    class Site(QuietHandler):
        def do_GET(self):
            server.referrers[self.path] = self.headers["Referer"]
            page = f'<script src="{shop.url}/widget.js"></script>'.encode()
            is_picture = self.path.endswith(".svg")
            self.send_response(404 if "gone" in self.path else 200)
            self.send_header("Content-Type", "image/svg+xml" if is_picture else "text/html")
            self.end_headers()
            self.wfile.write(PICTURE if is_picture else b"<!doctype html><body>" + page)

    with LoopbackServer(Site) as server:
        server.referrers = {}
        path = tmp_path_factory.mktemp("cards") / "products.csv"
        path.write_text(CATALOGUE.format(site=server.url))
        shop.cli("import", "products", path)
        shop.await_index()
        settings = {"widget_origins": [server.url]}
        shop.staff().post("/api/staff/settings", json=settings).raise_for_status()
        yield server


def test_done_and_the_history_carry_the_same_cards(shop, site):
    turn = shop.chat("How much is the Glass Teapot? And is the Glass Teapot in stock?")
    [card] = turn.done["message"]["cards"]
    assert (card["title"], card["price"], card["url"]) == (
        "Glass Teapot",
        "$24",
        f"{site.url}/glass",
    )
    shop.chat("Thank you", turn.session_id)
    assert [m.get("cards") for m in shop.messages(turn.session_id)] == [None, [card], None, []]


@pytest.mark.parametrize("in_widget", [False, True], ids=["page", "widget"])
def test_a_list_of_products_becomes_cards(shop, site, page, in_widget):
    site.referrers.clear()
    page.goto(site.url if in_widget else shop.url)
    if in_widget:
        page.get_by_role("button", name="Chat with").click()
    chat = page.frame_locator("iframe") if in_widget else page
    chat.get_by_role("textbox", name="Message").fill("What teapots do you have?")
    chat.get_by_role("button", name="Send").click()

    expect(chat.locator(".product-card")).to_have_count(3)
    brown = chat.get_by_role("group", name="Brown *Teapot*")
    expect(brown.get_by_role("link")).to_have_attribute("href", f"{site.url}/brown")
    expect(brown.locator("img")).to_have_js_property("naturalWidth", 80)
    expect(chat.locator(".product-card img")).to_have_count(1)
    expect(chat.get_by_role("group", name="Iron Teapot").get_by_role("link")).to_have_count(0)
    answer = chat.locator(".message.assistant").inner_text()
    assert answer.count("Glass Teapot") == 1 and answer.count("$19.50") == 1
    assert site.referrers["/brown.svg"] is None


def test_only_the_chat_may_load_pictures_from_elsewhere(shop):
    assert "https:" in shop.http.get("/").headers["Content-Security-Policy"]
    assert "https:" not in shop.http.get("/staff").headers["Content-Security-Policy"]
