"""Faults in mid-turn. Each test ends by counting rows."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from fakes.model import Reply, call, delta, say, stream, words
from harness import eventually
from harness.chat import Turn
from harness.held import ANSWER, held_turns
from harness.system import kill

COMPLAINT = "My lamp is broken, please open a ticket"


@pytest.fixture(scope="module")
def shop(start_shop, model):
    return start_shop(LLM_BASE_URL=model.url)


def new_request():
    return {"message": COMPLAINT, "session_id": str(uuid.uuid4()), "request_id": "r1"}


def attempt(shop, request):
    """The answer, or None if the turn was refused or cut."""
    with contextlib.suppress(httpx.TransportError):
        reply = shop.http.post("/api/chat", json=request)
        if '"type":"done"' in reply.text:
            return Turn(reply).answer
    return None


def rows(shop, request):
    """How many tickets and which messages its conversation has, and whether it is free."""
    [found] = shop.sql(
        """select (select count(*) from data.ticket where conversation_id = c.id) as tickets,
                  array(select role::text from data.message
                         where conversation_id = c.id order by id),
                  lease_until is null as is_free
             from data.conversation c where session_id = %s""",
        request["session_id"],
    )
    return tuple(found.values())


ONE_WHOLE_TURN = (1, ["user", "assistant"], True)


def open_ticket_then_wait(gate):
    def reply(body):
        if body["messages"][-1]["role"] == "user":
            return call("create_ticket", issue=COMPLAINT)
        return stream(gate, *words("Our team will look into it."))

    return reply


@contextlib.contextmanager
def interrupted(shop, model, count):
    """Yields while that many turns have each opened a ticket and wait on the model."""
    gate = threading.Event()
    model.play(default=open_ticket_then_wait(gate))
    requests = [new_request() for _ in range(count)]

    with ThreadPoolExecutor(count) as pool:
        for request in requests:
            pool.submit(attempt, shop, request)
        eventually(lambda: len(model.requests) == 2 * count)
        try:
            yield requests, gate
        finally:
            gate.set()


def retry_all(shop, requests):
    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda request: attempt(shop, request), requests))


def test_killed_workers_leave_one_ticket_a_request(shop, model):
    with interrupted(shop, model, 12) as (requests, _):
        kill(shop.worker_pids())
    assert {rows(shop, request)[0] for request in requests} == {1}

    # One retry is enough: it waits out what is left of the dead worker's 8-second lease.
    assert all(retry_all(shop, requests))
    assert [rows(shop, request) for request in requests] == [ONE_WHOLE_TURN] * 12


@pytest.mark.parametrize("halt", ["stop_postgres", "crash_postgres"])
def test_a_database_that_goes_in_mid_turn_loses_nothing(shop, model, halt):
    with interrupted(shop, model, 4) as (requests, gate):
        getattr(shop, halt)()
        gate.set()
        shop.start_postgres()

    assert all(retry_all(shop, requests))
    assert [rows(shop, request) for request in requests] == [ONE_WHOLE_TURN] * 4


def test_a_worker_that_lost_its_lease_stores_nothing(shop, model):
    with interrupted(shop, model, 1) as ([request], _):
        model.play(call("create_ticket", issue="Again"), say("The second answer."))
        shop.sql("update data.conversation set lease_until = null")
        assert attempt(shop, request) == "The second answer."
    assert attempt(shop, request) == "The second answer."
    assert rows(shop, request) == ONE_WHOLE_TURN


def test_a_reset_in_mid_turn_does_not_reveal_the_old_conversation(shop, model):
    gate = threading.Event()
    model.play(stream(gate, *words("Hello.")))
    session_id = str(uuid.uuid4())

    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(shop.chat, "Hi", session_id)
        eventually(lambda: model.requests)
        shop.http.post("/api/reset", json={"session_id": session_id})
        gate.set()
    assert turn.result().done["session_id"] == session_id
    assert shop.http.get(f"/api/session/{session_id}?1699999&flag").json()["messages"] == []


def test_reloading_nginx_cuts_no_stream(shop, model):
    before = shop.pids("nginx")
    with held_turns(model, shop.http, 3):
        for pid in before:
            if b"master" in Path(f"/proc/{pid}/cmdline").read_bytes():
                os.kill(pid, signal.SIGHUP)
        eventually(lambda: set(shop.pids("nginx")) - set(before))
    assert shop.sql("select count(*) from data.message where content = %s", ANSWER) == [
        {"count": 3}
    ]


@pytest.mark.parametrize("leaves", [True, False], ids=["leaves", "never reads"])
def test_a_client_that_does_not_read_holds_nothing_up(shop, model, leaves):
    gate = threading.Event()
    model.play(call("create_ticket", issue=COMPLAINT), stream(gate, *words("So sorry. " * 300)))
    request = new_request()
    body = json.dumps(request)

    with socket.socket() as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        client.connect(("127.0.0.1", shop.settings["PORT"]))
        head = f"POST /api/chat HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}\r\n\r\n"
        client.sendall((head + body).encode())
        eventually(lambda: len(model.requests) == 2)
        if leaves:
            client.close()
        gate.set()
        eventually(lambda: rows(shop, request) == ONE_WHOLE_TURN)


@pytest.mark.parametrize(
    "parts",
    [[delta(content="and "), 0.2] * 300, [b": ping\n\n", 0.2] * 300, words("and so on " * 100_000)],
    ids=["drips", "only pings", "floods"],
)
def test_a_model_that_never_ends_is_cut_off(shop, model, parts):
    if shop.settings.get("TURN_TIMEOUT_S") != 2:
        shop.restart(TURN_TIMEOUT_S=2, LLM_COOLDOWN_S=0)
    model.play(default=Reply(parts))
    request = new_request()

    assert "TKT-" in attempt(shop, request)
    assert rows(shop, request) == ONE_WHOLE_TURN


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "small", tmp_path]).returncode:
        pytest.skip("Only root may mount a small disk.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_refuses_turns_and_keeps_every_acknowledged_one(
    start_shop, demo_state, small_disk
):
    subprocess.run(["cp", "-a", demo_state, small_disk], check=True)
    shop = start_shop(STATE_DIR=small_disk / "state")
    requests = [new_request() for _ in range(200)]
    assert attempt(shop, requests[0])

    with contextlib.suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
        for _ in range(128):
            filler.write(bytes(1 << 20))
    acknowledged = 1
    while attempt(shop, requests[acknowledged]):
        acknowledged += 1

    (small_disk / "filler").unlink()
    eventually(lambda: attempt(shop, requests[acknowledged]))
    for request in requests[: acknowledged + 1]:
        assert rows(shop, request) == ONE_WHOLE_TURN
    shop.close()
