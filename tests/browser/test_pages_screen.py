"""The Pages tab of the knowledge screen."""

from fakes.site import Site
from harness.browser import sign_in
from playwright.sync_api import expect


def test_an_owner_adds_reads_and_removes_pages(shop, page):
    sign_in(page, shop)
    page.get_by_role("link", name="Knowledge").click()
    page.get_by_role("button", name="Pages").click()

    files = {"care.md": b"# Care\nWater &lt;b>weekly.", "empty.txt": b" "}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text} for name, text in files.items()]
    )
    expect(page.get_by_text("empty.txt: There is no text")).to_be_visible()
    with Site() as site:
        site.pages["/returns"] = "<h1>Returns</h1><p>Within 14 days.</p>"
        page.get_by_label("Address of a page").fill(f"{site.url}/returns")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_role("button", name="Returns")).to_contain_text("1 passage")

    page.get_by_role("button", name="care.md").click()
    expect(page.get_by_role("dialog")).to_contain_text("Water <b>weekly.")
    page.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog", name="Remove “Care”?").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("button", name="care.md")).to_have_count(0)
