"""The console's shell, the first-run checklist and the shop's settings."""

import pytest
from harness import eventually
from harness.browser import sign_in
from playwright.sync_api import expect


def test_the_checklist_leads_from_the_demo_to_a_live_shop(shop, page):
    sign_in(page, shop, "owner@example.com", "owner")
    page.goto(f"{shop.url}/staff")
    expect(page.get_by_text("0 of 6 done")).to_be_visible()
    expect(page.get_by_role("link", name="Connect WooCommerce or Shopify")).to_be_visible()
    products = shop.folder / "products.csv"
    products.write_text("sku,name,price\nTEA-1,Assam,4.50\n")
    shop.cli("import", "products", products)
    page.reload()

    page.get_by_label("Shop name").fill("Tea <b>& Co</b>")
    page.get_by_label("Currency").select_option("EUR")
    page.get_by_label("Time zone").select_option("Europe/Berlin")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".sidebar header")).to_have_text("Tea <b>& Co</b>")

    expect(page.get_by_role("link", name="Set opening hours")).to_be_visible()
    page.get_by_role("button", name="Skip").click()
    page.get_by_role("button", name="Remove demo data").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()

    page.get_by_role("button", name="Run the test").click()
    page.get_by_role("button", name="Go on without one").click()
    page.get_by_label("Allowed sites").fill("Tea.Example.com/shop?page=2")
    page.get_by_role("button", name="Allow", exact=True).click()
    expect(page.get_by_text("5 of 6 done")).to_be_visible()
    expect(page.locator(".copy-box")).to_contain_text(f'<script src="{shop.url}/widget.js"')

    settings = shop.staff().get("/api/staff/settings").json()
    assert (settings["name"], settings["currency"]) == ("Tea <b>& Co</b>", "EUR")
    assert settings["widget_origins"] == ["https://tea.example.com"]
    assert shop.sql("select name from report.products") == [{"name": "Assam"}]

    page.get_by_role("link", name="Add your pages").click()
    expect(page.get_by_label("Address of a page or a sitemap")).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Set up mail").click()
    expect(page.get_by_role("button", name="Connect a mailbox")).to_be_visible()


def test_every_screen_opens_and_fits_a_phone(shop, new_page):
    page = new_page(viewport={"width": 360, "height": 700})
    sign_in(page, shop, "second@example.com", "owner")
    main = page.get_by_role("main")
    for name in page.locator(".sidebar nav a .grow").all_text_contents():
        page.get_by_role("button", name="More", exact=True).click()
        page.locator(".sidebar nav").get_by_text(name, exact=True).click()
        expect(main).to_have_attribute("aria-label", name)
        expect(page.locator(".bottom-bar [aria-current]")).to_have_count(1)
        expect(main.get_by_role("heading").first).to_be_visible()
        expect(main.get_by_label("Loading")).to_have_count(0)
        assert "could not be loaded" not in main.inner_text(), name
        assert main.evaluate("main => main.scrollWidth") == 360, name


def test_a_skipped_step_is_not_shown_as_done(start_shop, page):
    shop = start_shop()
    sign_in(page, shop, "hurried@example.com", "owner")
    for title in "Connect your shop", "Name your shop", "Set your hours", "Remove the demo data":
        step = page.locator(".setup-step", has_text=title)
        step.get_by_role("button", name="Skip", exact=True).click()
        expect(step).to_contain_text("Skipped")
    expect(page.get_by_text("0 of 6 done")).to_be_visible()
    shop.staff().post("/api/staff/demo/remove").raise_for_status()
    assert shop.staff().get("/api/staff/setup").json()["skipped"] == ["details", "hours", "import"]


def test_a_slow_sign_in_does_not_undo_a_later_navigation(shop, page):
    held = []
    page.goto(shop.cli("user", "add", "quick@example.com", "--role", "owner").stdout.strip())
    skip = page.get_by_role("button", name="Skip for now")
    skip.wait_for()
    page.route("**/api/staff/me", lambda route: held.append(route), times=1)
    skip.click()
    page.goto(f"{shop.url}/staff#/imports")
    eventually(lambda: page.title() and held)[0].continue_()  # Asking the page lets routes run.
    expect(page.get_by_role("button", name="Choose a file")).to_be_visible()
    expect(page).to_have_url(f"{shop.url}/staff#/imports")


def test_staff_are_not_shown_the_owners_screens(shop, page):
    sign_in(page, shop, "clerk@example.com", "staff")
    page.goto(f"{shop.url}/staff#/settings")
    expect(page.get_by_text("There is no such page")).to_be_visible()
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
    assert shop.staff("staff").get("/api/staff/settings").status_code == 403


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "  "}, "name"),
        ({"colour": "red; background: url(x)"}, "colour"),
        ({"currency": "euro"}, "three-letter"),
        ({"time_zone": "Mars/Olympus"}, "time zone"),
        ({"return_days": 10**12}, "return window"),
        ({"widget_origins": ["*"]}, "site's address"),
        ({"widget_origins": ["https://a.example; script-src *"]}, "site's address"),
        ({"widget_origins": ["https://a.example\n"]}, "site's address"),
        ({"widget_origins": [None]}, "site's address"),
        ({"widget_origins": [f"https://{n}.example" for n in range(21)]}, "20 sites"),
    ],
)
def test_a_bad_setting_is_refused_by_name(shop, change, cause):
    before = shop.staff().get("/api/staff/settings").json()
    reply = shop.staff().post("/api/staff/settings", json={"return_days": 7, **change})
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
    assert shop.staff().get("/api/staff/settings").json() == before


@pytest.mark.parametrize(
    ("origins", "ancestors"),
    [(["HTTPS://A.example:443/", "https://a.example"], "https://a.example"), ([], "'none'")],
)
def test_the_frames_policy_follows_the_allowed_sites(shop, origins, ancestors):
    shop.staff().post("/api/staff/settings", json={"widget_origins": origins})
    policy = shop.http.get("/embed").headers["Content-Security-Policy"]
    assert policy.endswith(f"; frame-ancestors {ancestors}")
