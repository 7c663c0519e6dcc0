"""Fixtures: real stacks and a real browser. Only outside services have stand-ins, in fakes/."""

import contextlib
import fcntl
import os
import shutil
import subprocess

import pytest

pytest.register_assert_rewrite("harness")

from fakes.model import FakeModel  # noqa: E402
from fakes.smtp import MailServer  # noqa: E402
from harness import BINARY, Shop  # noqa: E402
from harness.office import Office  # noqa: E402
from harness.system import keep_clear_of_midnight, scratch_folder  # noqa: E402

# Chromium is kept from calling home.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
# Chromium routes a click to a frame in another process only once it has drawn that frame. A person
# cannot click sooner, but Playwright can, and the click then lands on the page behind.
FRAMES_IN_PROCESS = ["--disable-site-isolation-trials"]
FAKE_DEVICES = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


@pytest.fixture(scope="session")
def demo_state(tmp_path_factory):
    """A stopped demo shop, made once a run. Copying it is much quicker than initdb."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "ready").exists():
            with contextlib.closing(Shop(folder)) as shop:
                shop.start().await_jobs()
            (folder / "ready").touch()
    return folder / "state"


@pytest.fixture(scope="module")
def running_shops():
    return []


@pytest.fixture(scope="module")
def start_shop(request, running_shops):
    """start_shop(SETTING=value, ...) gives an idle Shop that runs until the module ends."""

    def start(command=(BINARY, "up"), /, **settings):
        keep_clear_of_midnight()  # Reports and budgets count by the day.
        scratch = scratch_folder()
        request.addfinalizer(scratch.cleanup)
        folder = scratch.name
        if not {"DEMO", "STATE_DIR", "DATABASE_URL"} & settings.keys():
            subprocess.run(["cp", "-a", request.getfixturevalue("demo_state"), folder], check=True)
        shop = Shop(folder, **settings)
        running_shops.append(shop)
        request.addfinalizer(shop.close)
        shop.start(command).await_jobs()
        return shop

    return start


@pytest.fixture(scope="module")
def shop(start_shop):
    """The demo shop with the built-in planner, shared by a module."""
    return start_shop()


@pytest.fixture(scope="module")
def model():
    with FakeModel() as server:
        yield server


@pytest.fixture(scope="module")
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def office(shop):
    return Office(shop)


@pytest.fixture
def empty_desk(shop):
    """No ticket, no escalation and nobody online."""
    shop.sql("delete from data.escalation; delete from data.ticket")
    shop.sql("update data.staff_member set online_until = null")


@pytest.fixture(autouse=True)
def watch_logs(running_shops):
    """Fails a test that drew a sanitizer's report, and shows the log with any failure."""
    yield
    for shop in running_shops:
        print(f"The end of the log of {shop.url}:", *shop.log().splitlines()[-25:], sep="\n")
        shop.check_log()


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # A quiet chat polls only every 15 seconds.
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=CHROMIUM_FLAGS + FRAMES_IN_PROCESS + FAKE_DEVICES,
        )
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """new_page(**context_options) gives another visitor's page.

    An uncaught exception or a breach of the content security policy fails the test, unless the
    test expects it and clears `page.problems`.
    """
    pages = []

    def open_page(**options):
        context = browser.new_context(**options)
        page = context.new_page()
        page.problems = []

        def note_violation(message):
            if "Content Security Policy" in message.text:
                page.problems.append(message.text)

        context.on("console", note_violation)
        context.on("weberror", lambda event: page.problems.append(event.error.stack))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def console(shop, page):
    """The first owner's page, signed in."""
    from harness.browser import sign_in

    return sign_in(page, shop)
