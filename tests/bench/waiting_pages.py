"""Open chat pages that poll as static/chat/conversation.js does, each on its own connection."""

import asyncio
import contextlib
import multiprocessing
import re
import resource
import time

TICKET_POLL_S = 2.5  # A page that has had no news for five minutes asks a quarter as often.
LIVE_POLL_S = 1


async def wait_on_ticket(port, session, delay, polls, failures):
    await asyncio.sleep(delay)
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    while True:
        writer.write(f"GET /api/handoff/{session}/mark HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"Content-Length: (\d+)", head)
        await (reader.readexactly(int(length[1])) if length else reader.readuntil(b"0\r\n\r\n"))
        (polls if head.startswith(b"HTTP/1.1 200") else failures).value += 1
        await asyncio.sleep(TICKET_POLL_S)


def run_pages(port, sessions, polls, failures):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    async def all_pages():
        step = TICKET_POLL_S / len(sessions)
        await asyncio.gather(
            *(wait_on_ticket(port, s, n * step, polls, failures) for n, s in enumerate(sessions))
        )

    asyncio.run(all_pages())


@contextlib.contextmanager
def waiting_pages(shop, count):
    """Yields the count of answered polls, as its `value`, once every page is open."""
    rows = shop.sql(
        """select session_id from data.ticket t join data.conversation c on c.id = conversation_id
            where resolved_at is null limit %s""",
        count,
    )
    assert len(rows) == count
    polls, failures = multiprocessing.RawValue("q"), multiprocessing.RawValue("q")
    arguments = (shop.settings["PORT"], [row["session_id"] for row in rows], polls, failures)
    pages = multiprocessing.Process(target=run_pages, args=arguments)
    pages.start()
    try:
        time.sleep(TICKET_POLL_S + 1)
        yield polls
        assert pages.is_alive() and not failures.value, "Some pages were not answered."
    finally:
        pages.terminate()
        pages.join()


def live_reply_s(shop, staff, session, escalation):
    """How long a reply takes to show, if it is sent just after the customer's page has polled."""
    state = f"/api/handoff/{session}"
    mark = shop.http.get(f"{state}/mark").json()["mark"]
    began = time.monotonic()
    text = f"The time is {began}."
    staff.post(f"{escalation}/replies", json={"message": text}).raise_for_status()
    while True:
        time.sleep(LIVE_POLL_S)
        if shop.http.get(f"{state}/mark").json()["mark"] != mark:
            shop.http.get(state).raise_for_status()
            assert shop.messages(session)[-1]["content"] == text
            return time.monotonic() - began
        assert time.monotonic() < began + 30, "The reply did not show."
