"""The Reports screen: its period, its export and its ready queries."""

from harness import ROOT
from harness.browser import sign_in
from playwright.sync_api import expect


def test_an_owner_picks_a_period_exports_and_finds_the_queries(shop, new_page):
    ticket = shop.chat("My monitor arrived broken").answer
    shop.sql("update data.ticket set created_at = '2020-03-02 12:00Z'")
    page = new_page(viewport={"width": 375, "height": 700})
    sign_in(page, shop, "ola@example.com", name="Ola")

    page.goto(f"{shop.url}/staff#/dashboard")
    opened = page.locator(".stat", has_text="Tickets opened").locator("strong")
    expect(opened).to_have_text("0")
    page.get_by_label("Period").select_option(label="All time")
    expect(opened).to_have_text("1")
    page.get_by_label("Period").select_option(label="Choose dates")
    expect(opened).to_have_text("0")
    page.get_by_label("From", exact=True).fill("2020-03-02")
    expect(page.get_by_role("img", name="Tickets", exact=True)).to_contain_text("Mar 2 1")
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export tickets").click()
    _, row = download.value.path().read_text().splitlines()
    assert download.value.suggested_filename == "tickets.csv" and row.split(",")[0] in ticket

    page.get_by_role("button", name="SQL").click()
    queries = (ROOT / "docs/queries.md").read_text().count("```sql")
    expect(page.locator(".copy-box", has_text="from report.")).to_have_count(queries)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
