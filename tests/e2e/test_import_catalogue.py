"""What an import keeps of a product, and files as shops really have them."""

import io
import json
import zipfile
from decimal import Decimal

import pytest
from harness.imports import FILES, everything, load, order, product, upload


def facts(shop, name, *columns):
    found = product(shop, name)
    return tuple(found[column] for column in columns)


def options(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


def test_a_shopify_export_keeps_all_that_sells_a_product(shop):
    load(shop, "products", (FILES / "shopify-products.csv").read_text())
    kept = "family", "options", "image_url", "regular_price", "url"
    picture = "https://shop.example/1.jpg"
    assert facts(shop, "Linen Apron - Sage / S", *kept) == (
        ("Linen Apron", options(Colour="Sage", Size="S"), picture, 45, None)
    )
    assert facts(shop, "Linen Apron - Rust / L", *kept) == (
        ("Linen Apron", options(Colour="Rust", Size="L"), picture, None, None)
    )
    assert facts(shop, "Copper Kettle", "family", "options") == (None, [])


def test_links_follow_the_shops_address_unless_they_were_given(shop):
    load(
        shop, "products", "Handle,Title,Price,URL\njug,Jug,4,\npan,Pan,5,https://other.example/p\n"
    )
    for typed, address in [("old.example/", "https://old.example"), ("http://new.example",) * 2]:
        shop.staff().post("/api/staff/settings", json={"web_address": typed}).raise_for_status()
        assert product(shop, "Jug")["url"] == f"{address}/products/jug"
    assert product(shop, "Pan")["url"] == "https://other.example/p"
    reply = shop.staff().post("/api/staff/settings", json={"web_address": "javascript:alert(1)"})
    assert reply.status_code == 400


WOO = r"""ID,Type,SKU,Name,Description,Stock,Backorders allowed?,Sale price,Regular price,Tags,Images,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)
1,variable,ROPE,Rope,"<p>Strong.</p>\n<table><tr><th>Size</th><th>Load</th></tr>\n<tr><td>Thin</td><td>80 kg</td></tr></table>",30,notify,,,"sail, red\, white","https://x.example/a b.jpg, https://x.example/c.jpg",,Size,"Thin, Thick",Fibre,Hemp
2,variation,ROPE-1,Rope - Thin,For flags.,parent,0,4,5,,,ROPE,Size,Thin,,
3,variation,ROPE-2,Rope - Thick,,7,0,,9,,https://x.example/thick.jpg,ROPE,Size,Thick,,
4,simple,CLEAT,Cleat,,2,0,,3,,cleat.jpg,,Finish,"Brass, Steel",,
"""  # noqa: E501


def test_a_variation_has_its_products_facts_and_may_share_its_stock(shop):
    load(shop, "products", WOO)
    kept = "family", "options", "tags", "specs", "description", "image_url"
    assert facts(shop, "Rope - Thin", *kept) == (
        "Rope",
        options(Size="Thin"),
        ["sail", "red, white"],
        "Fibre: Hemp",
        "Strong.\nSize: Thin; Load: 80 kg\nFor flags.",
        "https://x.example/a%20b.jpg",
    )
    sold = "stock", "allows_backorder", "price", "regular_price"
    assert facts(shop, "Rope - Thin", *sold) == (30, True, 4, 5)
    assert facts(shop, "Rope - Thick", *sold) == (7, False, 9, None)
    assert facts(shop, "Cleat", "specs", "options", "image_url") == (
        "Finish: Brass, Steel",
        [],
        None,
    )

    load(shop, "products", WOO.replace("parent,0,4,5", "parent,0,,5"))
    assert facts(shop, "Rope - Thin", "price", "regular_price") == (5, None)


def test_the_api_takes_the_same_facts(shop):
    cap = {
        "name": "Cap",
        "tags": ["wool", "winter"],
        "image_url": "https://x.example/cap.jpg",
        "url": "javascript:alert(1)",
        "variants": [
            {"sku": "CAP-S", "price": 8, "compare_at_price": 10, "options": {"Size": "S"}},
            {"sku": "CAP-L", "price": 9, "options": options(Size="L")},
        ],
    }
    shop.staff().post("/api/staff/products", json=cap).raise_for_status()
    kept = "family", "options", "tags", "regular_price", "url"
    assert facts(shop, "Cap - S", *kept) == ("Cap", options(Size="S"), cap["tags"], 10, None)
    assert facts(shop, "Cap - L", *kept) == ("Cap", options(Size="L"), cap["tags"], None, None)


def test_an_export_fills_an_empty_catalogue_with_the_same_products(shop):
    load(shop, "products", WOO)
    text = shop.cli("export", "products").stdout
    before = everything(shop)
    assert load(shop, "products", text)[:2] == (0, 0)
    assert everything(shop) == before

    shop.sql(
        """update data.product
              set (family, options, tags, image_url, url, url_path, regular_price, allows_backorder,
                   stock_pool) = (null, '[]', '{}', null, null, null, null, false, null)"""
    )
    load(shop, "products", text)
    assert shop.cli("export", "products").stdout == text


def test_the_form_edits_the_same_facts(shop):
    form = {"name": "Mat", "price": 4, "regular_price": 6, "family": "Mats", "tags": ["a", " b "]}
    post = shop.staff().post
    made = post("/api/staff/products/new", json={**form, "options": options(Size="S")}).json()
    assert made["product"]["tags"] == ["a", "b"]
    path = f"/api/staff/products/{made['product']['id']}"
    for bad in [{"url": "javascript:1"}, {"regular_price": 3}, {"options": [{"name": "Size"}]}]:
        assert post(path, json=bad).status_code == 400
    saved = post(path, json={"price": 6}).json()["product"]
    assert (saved["regular_price"], saved["options"]) == (None, options(Size="S"))


def test_a_sorted_sheet_does_not_swap_variants_without_skus(shop):
    rows = "select id, name, stock::int from data.product where family = 'Smock' order by id"
    load(shop, "products", "Name,Size,Price,Stock\nSmock,S,20,1\nSmock,M,20,2\nSmock,L,22,3\n")
    small, medium, large = shop.sql(rows)
    assert load(shop, "products", "Name,Size,Stock\nSmock,L,30\nSmock,S,10\n") == (0, 2, 0, 0)
    assert load(shop, "products", "Name,Size,Stock\nSmock,M,20\n") == (0, 1, 0, 0)
    assert shop.sql(rows) == [{**row, "stock": row["stock"] * 10} for row in (small, medium, large)]

    load(shop, "products", "Name,Length,Stock\nPole,2 m,1\nPole,3 m,2\n")
    assert "tells them apart" in upload(shop, "products", "Name,Stock\nPole,5\nPole,6\n").text


def test_variants_that_an_earlier_release_stored_are_known_by_their_specifications(shop):
    shop.sql("insert into data.product (name, specs) values ('Vest', 'S'), ('Vest', 'M')")
    assert load(shop, "products", "Name,Size,Price\nVest,M,2\nVest,S,1\n") == (0, 2, 0, 0)
    rows = shop.sql("select name, specs from data.product where family = 'Vest' order by id")
    assert rows == [{"name": "Vest - S", "specs": None}, {"name": "Vest - M", "specs": None}]


INVENTORY = "Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Name,Price (wholesale),Price (retail)\nWok,21,49\n", [{"price": 49}]),
        ("Name,Price (trade),Retail price\nWok,21,49\n", [{"price": 49}]),
        ("Name,Price (EUR),Price\nWok,21,49\n", [{"price": 49}]),
        ("Name,On hand,Committed,Available\nWok,4,3,1\n", [{"stock": 1}]),
        ("Name,On hand,Available\nWok,4,yes\n", [{"stock": 4}]),
        ("SKU,Name,Warehouse,Qty\nW,Wok,North,4\nW,Wok,South,4\n", [{"stock": 8}]),
        (f"{INVENTORY},High St,Depot,Van\nwok,Wok,Size,M,W,,,2,3,not stocked\n", [{"stock": 5}]),
        (
            f"{INVENTORY},Location,Available (not editable),On hand (current),On hand (new)\n"
            "wok,Wok,Size,M,W,,,A,1,6,\nwok,Wok,Size,M,W,,,B,not stocked,not stocked,\n",
            [{"stock": 1}],
        ),
        (
            "Name,Price\nPans,\nWok,6\nKnives,\nCleaver,7\n",
            [{"name": "Wok", "category": "Pans"}, {"name": "Cleaver", "category": "Knives"}],
        ),
        ("SKU,Name,Price\nPANS,,\nW,Wok,6\n", [{"name": "Wok", "category": "PANS"}]),
        ("Name,Price\nWok,6\nLid,\nCleaver,7\n", [{"price": 6}, {"name": "Lid"}, {"price": 7}]),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_sheets_are_read_as_their_authors_meant(shop, body, expected):
    sample = upload(shop, "products", body, dry_run=1).raise_for_status().json()["sample"]
    assert [
        {key: row[key] for key in keys} for row, keys in zip(sample, expected, strict=True)
    ] == (expected)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("Name,Price (ex VAT),Price (inc VAT)\nWok,10,12\n", "Both “Price (ex VAT)” and"),
        ("Name,Stock (York),Stock (Hull)\nWok,1,2\n", "Both “Stock (York)” and"),
        ("Order #,SKU,Name,Qty,Price\n7,GIFT,Ann,1,5\n", "it has a column “Order #”"),
        ("Date,Customer,Product,Quantity,Price\n2025-01-01,Ann,Wok,1,5\n", "column “Customer”"),
        ("Ref,E-mail,Item,Qty\n7,a@example.com,Wok,1\n", "column “E-mail”"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_doubtful_sheet_is_asked_about(shop, body, cause):
    assert cause in upload(shop, "products", body).json()["error"]


def test_columns_that_are_all_read_as_stock_add_up(shop):
    chosen = json.dumps({"Stock (York)": "stock", "Stock (Hull)": "stock"})
    load(shop, "products", "Name,Stock (York),Stock (Hull)\nSieve,1.5,2\n", map=chosen)
    assert product(shop, "Sieve")["stock"] == 3.5


def test_a_remark_is_not_a_tracking_number(shop):
    cells = ["not yet", "TBC", "due in 2 days", "ships 12/03/2025", "0", "DPD 1550 1234 5678"]
    body = "Order,Total,Tracking\n" + "".join(f"81{n},5,{cell}\n" for n, cell in enumerate(cells))
    assert "“TBC” is not a tracking number" in upload(shop, "orders", body).text
    assert [order(shop, f"81{n}")["status"] for n in range(6)] == ["processing"] * 5 + ["shipped"]


def test_an_answer_in_html_becomes_text_and_keeps_its_links(shop):
    answer = "<p>Rings &amp; bangles: <a href='https://x.example/r'>ask us</a>.</p><p>Free.</p>"
    load(shop, "faq", f"Question,Answer\nDo you resize?,{answer}\n")
    assert shop.sql("select answer from data.faq_entry where question = 'Do you resize?'") == [
        {"answer": "Rings & bangles: ask us (https://x.example/r).\nFree."}
    ]


def test_a_translated_export_is_read_or_asked_about(shop):
    header = (
        "ID,Type,UGS,Nom,Publié,Tarif régulier,Parent,Nom de l’attribut 1,Valeur(s) de l’attribut 1"
    )
    rows = '1,variable,,Bol,-1,,,Taille,S\n2,variation,BOL-S,Bol - S,1,"4,50",id:1,Taille,S\n'
    load(shop, "products", f"{header}\n{rows}".encode("utf-16"))
    assert facts(shop, "Bol - S", "sku", "price", "is_active", "options") == (
        ("BOL-S", 4.5, False, options(Taille="S"))
    )
    unknown = "ID,Tyyppi,Tuotetunnus,Name,Julkaistu,Normaali hinta\n5,simple,K-1,Kuppi,-1,4\n"
    assert "none is a price" in upload(shop, "products", unknown).json()["error"]


def workbook(**sheets):
    """Texts are shared, as in Excel. A tuple is a number with style 1 (date) or 2 (00000)."""
    texts = []

    def cell(value, place):
        if isinstance(value, str):
            texts.append(f"<si><r><t>{value[:2]}</t></r><r><t>{value[2:]}</t></r></si>")
            return f'<c r="{place}" t="s"><v>{len(texts) - 1}</v></c>'
        number, style = value if isinstance(value, tuple) else (value, 0)
        return f'<c r="{place}" s="{style}"><f>A1</f><v>{number}</v></c>'

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        for name, rows in sheets.items():
            xml = "".join(
                f'<row r="{n}">'
                + "".join(cell(v, f"{c}{n}") for c, v in zip("BCDEF", row, strict=False) if v)
                + "</row>"
                for n, row in enumerate(rows, 3)
            )
            book.writestr(f"xl/{name}.xml", f"<worksheet><sheetData>{xml}</sheetData></worksheet>")
        links = "".join(f'<Relationship Id="{name}" Target="{name}.xml"/>' for name in sheets)
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="urn:r">{listed}</workbook>')
        book.writestr("xl/sharedStrings.xml", f"<sst>{''.join(texts)}</sst>")
        book.writestr(
            "xl/styles.xml",
            '<s><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>'
            '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>',
        )
    return file.getvalue()


def test_a_workbook_is_read_as_it_shows(shop):
    rows = [["Spring list"], ["SKU", "Name", "Price", "Stock"]]
    rows += [[(42, 2), 'Tray, 12"', 1.299, None, "a note"], ["T2", "Bowl", 5.499999999999999999, 3]]
    load(shop, "products", workbook(Notes=[["Read me"]], Spring=rows))
    assert facts(shop, 'Tray, 12"', "sku", "price", "stock") == ("00042", Decimal("1.299"), None)
    load(shop, "orders", workbook(March=[["Order", "Order date"], [9001, (45730.5, 1)]]))
    assert order(shop, "9001")["placed_at"].startswith("2025-03-14T12:00")

    both = workbook(Spring=rows, Autumn=[["SKU", "Price"], ["T2", "dear"]])
    assert "“Spring”, “Autumn”" in upload(shop, "products", both).json()["error"]
    assert "Row 4, column “Price”" in upload(shop, "products", both, sheet="autumn").json()["error"]
    assert upload(shop, "products", both[:-40]).status_code == 415


def test_a_large_batch_by_the_api_refreshes_the_planners_statistics(shop):
    known = "select reltuples from pg_class where oid = %s::regclass"
    for kind, table, key in [
        ("orders", "customer_order", "number"),
        ("products", "product", "name"),
    ]:
        batch = [{key: f"B{n}"} for n in range(1200)]
        shop.staff().post(f"/api/staff/{kind}", json=batch).raise_for_status()
        assert shop.sql(known, f"data.{table}")[0]["reltuples"] >= 1200


def test_variations_that_share_a_count_move_together(shop):
    rows = "".join(f"2{n},variation,NET-{n},Net - {n},parent,4,id:20\n" for n in (1, 2))
    load(shop, "products", f"ID,Type,SKU,Name,Stock,Price,Parent\n20,variable,,Net,9,,\n{rows}")
    counts = "select stock::int from data.product where family = 'Net'"
    assert shop.sql(counts) == [{"stock": 9}] * 2
    load(shop, "products", "SKU,Stock\nNET-2,20\n")
    assert shop.sql(counts) == [{"stock": 20}] * 2

    post = shop.staff().post
    sale = post("/api/stock/command", json={"text": "sold 2 NET-1 and 3 NET-2"}).json()["proposal"]
    post(f"/api/staff/proposals/{sale['id']}/approve", json={"revision": sale["revision"]})
    assert shop.sql(counts) == [{"stock": 15}] * 2
