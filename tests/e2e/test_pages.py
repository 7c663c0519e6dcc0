"""The shop's own pages: from files, folders, addresses and sitemaps, and kept up to date."""

from pathlib import Path

import pytest
from fakes.site import Site
from harness.system import eventually

CASES = Path(__file__).parents[1] / "cases" / "pages"


def blocks(shop, title):
    """Each as "section > heading | kind | text"."""
    rows = shop.sql(
        """select concat_ws(' | ', concat_ws(' > ', section, heading), kind, text) as line
             from data.page_block join data.page on id = page_id
            where title = %s order by position""",
        title,
    )
    return [row["line"] for row in rows]


def pages(shop):
    return {page["source"]: page for page in shop.staff().get("/api/staff/pages").json()["pages"]}


def settled(shop):
    eventually(lambda: not any(page["is_pending"] for page in pages(shop).values()))
    return pages(shop)


def page(title, text):
    return f"<html><title>{title}</title><main><h1>{title}</h1><p>{text}</p></main>"


def sitemap(addresses, index=False):
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    listed = "".join(f"<{inner}><loc> {address} </loc></{inner}>" for address in addresses)
    return f'\n<?xml version="1.0"?><{outer} xmlns="urn:sitemap">{listed}</{outer}>'


@pytest.fixture(autouse=True)
def no_pages(shop):
    shop.sql("delete from data.page")


@pytest.fixture
def site():
    with Site() as server:
        yield server


def test_each_format_keeps_its_sense_and_loses_its_furniture(shop):
    assert "5 added" in shop.cli("import", "pages", CASES).stdout
    for expected in (CASES / "expected").read_text().split("\n\n"):
        title, *lines = expected.splitlines()
        assert blocks(shop, title) == lines
    assert pages(shop)[str(CASES / "accordions.html")]["url"] == "https://fern.example/pages/help"

    versions = "select xmin::text from data.page_block order by page_id, position"
    before = shop.sql(versions)
    assert "5 unchanged" in shop.cli("import", "pages", CASES).stdout
    assert (
        "4 removed"
        in shop.cli("import", "pages", CASES / "guide.md", "--replace", "--dry-run").stdout
    )
    assert shop.sql(versions) == before


def test_what_most_pages_repeat_at_their_edges_is_furniture(shop, tmp_path):
    for name in ["Returns", "Delivery", "Care"]:
        (tmp_path / f"{name}.html").write_text(
            f"<div>Summer sale now on</div><h1>{name}</h1><p>{name} first.</p><p>No fee.</p>"
            f"<p>{name} last.</p><div>Registered in England</div>"
        )
    shop.cli("import", "pages", tmp_path)
    assert blocks(shop, "Care") == [
        f" | text | {t}" for t in ["Care first.", "No fee.", "Care last."]
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"PK\3\4", "not HTML, Markdown, text or a PDF"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.html", b"<div id=app></div><script>draw()</script>", "no text"),
        ("a.txt", b"Caf\xe9", "not UTF-8"),
        ("a.txt", b"One.\n\n" * 5001, "at most 5000"),
        ("a.html", b"<i>" * 100_001, "too long"),
        ("a.html", b" " * (10 * 2**20 + 1), "10 MiB"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(shop, name, content, cause):
    reply = shop.staff().post(
        "/api/staff/imports/pages/file", params={"name": name}, content=content
    )
    assert 400 <= reply.status_code < 500 and cause in reply.json()["error"]
    assert pages(shop) == {}


def test_only_an_owner_adds_or_removes(shop, site):
    path, text = "/api/staff/imports/pages/file?name=opening-hours.txt", "We open at nine, Zoë."
    made = shop.staff().post(path, content=text.encode("utf-16")).json()["id"]
    assert blocks(shop, "Opening hours") == [f" | text | {text}"]
    for route in [path, "/api/staff/pages", f"/api/staff/pages/{made}/remove"]:
        assert shop.staff("staff").post(route, json={"url": site.url}).status_code == 403
    assert (
        shop.staff().post("/api/staff/pages", json={"url": "ftp://x.example/"}).status_code == 400
    )
    shop.staff().post(f"/api/staff/pages/{made}/remove").raise_for_status()
    assert pages(shop) == {}


def test_an_address_is_refreshed_and_keeps_its_text_when_it_fails(shop, site):
    address = f"{site.url}/old"
    site.moved["/old"] = "/returns"
    site.pages["/returns"] = page("Returns", "Within 14 days.")
    shop.staff().post("/api/staff/pages", json={"url": address + "#top"}).raise_for_status()
    assert settled(shop)[address]["url"] == f"{site.url}/returns"
    assert shop.sql("select 1 from data.page where due_at = read_at + interval '1 day'")

    site.pages["/returns"] = page("Returns", "Within 30 days.")
    shop.sql("update data.page set due_at = now()")
    settled(shop)
    assert blocks(shop, "Returns") == [" | text | Within 30 days."]

    del site.pages["/returns"]
    shop.staff().post(f"/api/staff/pages/{pages(shop)[address]['id']}/refresh").raise_for_status()
    assert "404" in settled(shop)[address]["failure"]
    assert blocks(shop, "Returns") == [" | text | Within 30 days."]


def test_a_sitemap_brings_its_pages_and_never_leaves_its_host(shop, site):
    with Site() as other:
        own = [f"{site.url}/{path}" for path in ["a", "b", "away", "products/mug"]]
        site.pages |= {"/a": page("A", "One."), "/b": page("B", "Two.")}
        site.pages["/index.xml"] = sitemap([f"{site.url}/s.xml", f"{other.url}/s.xml"], index=True)
        site.pages["/s.xml"] = sitemap([*own, f"{other.url}/c"])
        site.moved["/away"] = f"{other.url}/d"
        run = shop.cli("import", "pages", f"{site.url}/index.xml")
        assert "2 added" in run.stdout and "another host" in run.stderr
        assert other.asked == [] and "/products/mug" not in site.asked

    shop.staff().post(f"/api/staff/pages/{pages(shop)[own[0]]['id']}/remove").raise_for_status()
    site.pages |= {"/s.xml": sitemap([own[0], f"{site.url}/c"]), "/c": page("C", "Three.")}
    shop.cli("import", "pages", f"{site.url}/index.xml")
    assert [len(blocks(shop, title)) for title in "ABC"] == [0, 0, 1]

    del site.pages["/s.xml"]
    assert shop.cli("import", "pages", f"{site.url}/index.xml", check=False).returncode == 1
    assert blocks(shop, "C")


def test_an_address_past_a_limit_leaves_nothing_behind(shop, site):
    site.moved["/loop"] = "/loop"
    site.pages["/vast"] = " " * (11 * 2**20)
    site.pages["/many.xml"] = sitemap(f"{site.url}/{n}" for n in range(501))
    places = [site.url + path for path in ["/loop", "/vast", "/many.xml"]]
    run = shop.cli("import", "pages", *places, check=False)
    assert run.returncode == 1
    assert all(cause in run.stderr for cause in ["more than 5 times", "10 MiB", "more than 500"])
    assert pages(shop) == {}
