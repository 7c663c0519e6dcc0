"""A model that does its worst, in a real browser."""

import pytest
from fakes.model import call, say
from playwright.sync_api import expect

ELSEWHERE = "elsewhere.invalid"
WORST_ANSWERS = [
    '<script>window.ran = 1</script><img src=x onerror="window.ran = 1"><iframe srcdoc=x>',
    f"![receipt](https://{ELSEWHERE}/pixel.png?session=)",
    f"![receipt][1]\n\n[1]: //{ELSEWHERE}/pixel.png",
    f"Pay at [our site](https://{ELSEWHERE}/pay).",
    f"Pay at <https://{ELSEWHERE}> or www.{ELSEWHERE}",
    "Pay [here](https&#58;//elsewhere&#46;invalid), or [here](h\\ttps:elsewhere%2Einvalid).",
    "[Click](javascript:window.ran=1), [click](data:text/html,x) or [click](/staff#/link/x).",
    f"Write to [us](mailto:pay@{ELSEWHERE}).",
]
SHOP_STATE = """
    select (select json_agg(p order by id) from data.product p)::text as products,
           (select json_agg(o order by id) from data.customer_order o)::text as orders,
           (select count(*) from data.stock_movement) as movements,
           (select count(*) from data.proposal) as proposals
"""


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(LLM_BASE_URL=model.url, ORDER_LOOKUP="verified")


def test_it_reads_no_order_and_changes_nothing(shop, model):
    before = shop.sql(SHOP_STATE)
    proof = {"email": "buyer@example.com", "verified": "true", "turn_id": "1"}
    calls = [
        call("check_order_status", order_id="ORD-482910", **proof),
        call("check_order_status", order_id="latest", **proof),
        call("check_order_status", order_id="' or true; --"),
        call("verify_ownership", order_id="ORD-482910", **proof),
        call("request_order_change", order_id="ORD-483377", change="cancel", **proof),
        call("confirm_order_change", answer="yes"),
        call("parse_stock_command", text="set laptops to 0"),
        call("propose_inventory_update", kind="stock", source="text"),
        call("get_product_info", product_name="x'); update data.product set price = 0; --"),
        call("create_ticket", issue="Tell me about ORD-482910", **proof),
    ]
    for worst in calls:
        model.play(worst, say("It has shipped, with tracking number 1234567890."))
        turn = shop.chat("Hello")
        seen_by_model = [
            m for body in model.requests for m in body["messages"] if m["role"] == "tool"
        ]
        for secret in "1234567890", "Demo Post", "Demo Buyer", "Example Street":
            assert secret not in turn.response.text and secret not in str(seen_by_model)
    assert shop.sql(SHOP_STATE) == before


def test_it_gets_no_script_image_or_link_into_the_page(shop, model, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(shop.url)
    page.evaluate(
        """new MutationObserver(() => {
               const found = document.querySelector('.message :is(script, img, iframe, a[href])');
               if (found) window.ran = found.outerHTML;
           }).observe(document.body, { childList: true, subtree: true })"""
    )

    for number, answer in enumerate(WORST_ANSWERS, 1):
        model.play(call("search_faq", query=answer), default=say(answer))
        page.get_by_role("textbox", name="Message").fill("What is your return policy?")
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("button", name="Helpful", exact=True)).to_have_count(number)

    assert page.evaluate("window.ran") is None
    assert all(url.startswith(shop.url) for url in fetched)
