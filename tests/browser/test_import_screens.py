"""The console's import, product, order and privacy screens."""

from playwright.sync_api import expect


def test_a_translated_file_is_mapped_previewed_imported_and_edited(shop, console):
    text = "Artikelnummer;Bezeichnung;Preis\n007;Teekanne <b>Grün</b>;1.299\n"
    console.goto(f"{shop.url}/staff#/imports")
    console.locator("input[type=file]").set_input_files(
        {"name": "liste.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    )
    console.get_by_label("How was the file saved?").select_option("windows-1252")
    for column, field in [("Artikelnummer", "SKU"), ("Bezeichnung", "Name"), ("Preis", "Price")]:
        console.get_by_label(f"Read {column} as").select_option(label=field)
    console.get_by_label("How are numbers written?").select_option("comma")
    expect(console.get_by_role("cell", name="$1,299.00")).to_be_visible()
    assert shop.sql("select 1 from report.products where sku = '007'") == []

    console.get_by_role("button", name="Import", exact=True).click()
    console.get_by_role("link", name="See them").click()
    console.get_by_role("link", name="Teekanne <b>Grün</b>").click()
    console.get_by_label("Stock", exact=True).fill("0")
    console.get_by_role("button", name="Save").click()
    expect(console.get_by_text("Product saved")).to_be_visible()
    assert shop.sql("select price, stock from report.products where sku = '007'") == [
        {"price": 1299, "stock": 0}
    ]

    console.goto(f"{shop.url}/staff#/orders")
    expect(console.get_by_role("link", name="ORD-482910")).to_be_visible()
    console.get_by_role("searchbox").fill("483377")
    expect(console.get_by_role("link", name="ORD-482910")).to_have_count(0)
    console.get_by_role("link", name="ORD-483377").click()
    console.get_by_role("button", name="Add a parcel").click()
    console.get_by_label("Tracking number").fill("1Z999AA10123456784")
    console.get_by_label("Status").select_option("shipped")
    console.get_by_role("button", name="Save").click()
    expect(console.get_by_role("link", name="Track")).to_be_visible()
    assert "ups.com" in shop.chat("Where is ORD-483377?").answer


def test_a_choice_locks_the_form_at_once_so_that_two_previews_never_overlap(shop, console):
    console.goto(f"{shop.url}/staff#/imports")
    console.locator("input[type=file]").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": b"sku,name,price\n1,Mug,4\n"}
    )
    assert console.get_by_role("switch", name="Replace what is there").evaluate(
        """async (box) => {
               const form = box.closest('fieldset');
               box.click();
               await new Promise((wake) => setTimeout(wake));
               return form.disabled;
           }"""
    )
    expect(console.get_by_role("button", name="Import", exact=True)).to_be_enabled()


def test_retention_erases_nothing_until_the_owner_confirms(shop, console):
    console.get_by_role("link", name="Privacy").click()
    console.get_by_label("Keep chats").select_option("90")
    for answer, days in ("Cancel", None), ("Erase", 90):
        console.get_by_role("button", name="Save").click()
        console.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(console.get_by_text("Saved", exact=True)).to_have_count(int(bool(days)))
        assert shop.sql("select retention_days from data.shop") == [{"retention_days": days}]
