"""A shop with a stand-in platform. A test that names no platform runs against both."""

import pytest
from fakes.shopify import Shopify
from fakes.store import LONG_AGO
from fakes.woocommerce import WooCommerce
from harness.linked import Linked
from harness.system import free_port


@pytest.fixture(scope="module")
def shop(start_shop):
    port = free_port()
    return start_shop(PORT=port, PUBLIC_URL=f"http://127.0.0.1:{port}")


@pytest.fixture(params=[WooCommerce, Shopify])
def store(request):
    with request.param() as server:
        yield server


@pytest.fixture
def link(shop, store):
    link = Linked(shop, store)
    yield link
    link.disconnect()


@pytest.fixture
def mug(store):
    return store.add_product("Stoneware Mug", stock=40, at=LONG_AGO)


@pytest.fixture
def listens(shop):
    """Alerts are queued for an endpoint that takes none, so they can be read."""
    hook = {"url": f"http://127.0.0.1:{free_port()}/", "topics": ["alert"]}
    shop.staff().post("/api/staff/webhooks", json=hook).raise_for_status()
    yield
    shop.sql("delete from data.webhook_endpoint")
