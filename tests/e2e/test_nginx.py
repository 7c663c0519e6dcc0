"""What nginx serves and refuses by itself."""

import socket
import uuid

import pytest
from harness import eventually


def test_a_turn_passes_through(shop):
    turn = shop.chat("Where is order ORD-482910?")

    assert "1234567890" in turn.answer
    assert turn.tokens == turn.answer
    assert turn.response.headers["x-accel-buffering"] == "no"


def test_pages_carry_a_strict_policy(shop):
    reply = shop.http.get("/staff")

    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert "default-src 'none'; script-src 'self';" in reply.headers["content-security-policy"]
    assert shop.http.get("/staff/").headers["location"] == "../staff"


def test_files_are_compressed_and_revalidated(shop):
    reply = shop.http.get("/static/lib/base.css")
    again = shop.http.get("/static/lib/base.css", headers={"If-None-Match": reply.headers["etag"]})

    assert reply.headers["content-encoding"] == "gzip"
    assert again.status_code == 304


@pytest.mark.parametrize(
    ("method", "path", "size", "status"),
    [
        ("GET", "/nothing", 0, 404),
        ("GET", "/api", 0, 404),
        ("GET", "/static/assets.mk", 0, 404),
        ("GET", "/static/tooling/package.json", 0, 404),
        ("GET", "/static/lib/", 0, 404),
        ("GET", "/.shopdesk/api/health", 0, 404),
        ("POST", "/staff", 0, 405),
        ("POST", "/api/chat", 129 << 10, 413),
        ("POST", "/api/webhooks/shopify", 3 << 20, 413),
        ("GET", "/" + "long" * 5000, 0, 414),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_are_json(shop, method, path, size, status):
    reply = shop.http.request(method, path, content=b" " * size)

    assert reply.status_code == status
    assert reply.json()["error"].endswith(".")


def test_a_large_upload_hears_in_json_that_the_workers_are_gone(shop):
    desk = shop.state_dir / "nginx/desk.sock"
    desk.rename(desk.with_suffix(".hidden"))
    reply = shop.http.post("/api/attachments", files={"image": b" " * (1 << 20)})
    desk.with_suffix(".hidden").rename(desk)

    assert reply.status_code == 503 and "Try again" in reply.json()["error"]


def test_a_photo_past_the_limit_is_told_the_documented_one(shop):
    reply = shop.http.post("/api/attachments", files={"image": b" " * (12 << 20)})
    assert "the limit is 10 MiB" in reply.json()["error"]


def test_broken_http_is_refused_in_json(shop):
    with socket.create_connection(("127.0.0.1", shop.settings["PORT"])) as raw:
        raw.sendall(b"GET /%zz HTTP/1.1\r\nHost: shop\r\n\r\n")
        reply = raw.makefile().read()

    assert reply.startswith("HTTP/1.1 400") and '{"error":"' in reply


def test_session_ids_reach_no_log(shop):
    session = str(uuid.uuid4())
    shop.chat("hello", session)
    shop.http.get(f"/api/session/{session}")
    shop.http.post(f"/api/session/{session}", content=b" " * 200_000)
    shop.http.get(f"/missing/{session}?again={session}")
    access_log = shop.state_dir / "nginx/access.log"
    eventually(lambda: "/missing/- 404" in access_log.read_text())

    assert "/api/session/- 413" in access_log.read_text()
    assert session[:8] not in access_log.read_text() + shop.log()
