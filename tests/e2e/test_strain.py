"""A long import, a huge picture and a full disk."""

import contextlib
import io
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import eventually
from PIL import Image

SHEETS = {
    "orders": "number,email,status\nORD-482910,buyer@example.com,delivered\n",
    "products": "sku,name,price,stock\nLAP-X15,ProBook X15,1199,3\nTAB-P12,TabPro 12,650,0\n",
    "faq": "question,answer\nDo you wrap gifts?,Yes.\n",
}
STALL = """
    create function public.stall() returns trigger language plpgsql
        as 'begin perform pg_advisory_xact_lock_shared(1); return null; end';
    create constraint trigger stall after insert on data.audit_entry initially deferred
        for each row when (new.action = 'import') execute function public.stall()"""
STALLED = "select 1 from pg_locks where locktype = 'advisory' and objid = 1 and not granted"


@pytest.fixture(scope="module")
def stalls(shop):
    shop.sql(STALL)


@contextlib.contextmanager
def import_about_to_commit(shop, kind, path):
    path.write_text(SHEETS[kind])
    with ThreadPoolExecutor() as pool, shop.connect() as holder:
        holder.execute("select pg_advisory_lock(1)")
        running = pool.submit(shop.cli, "import", kind, path)
        eventually(lambda: shop.sql(STALLED) or (running.done() and running.result()))
        yield
    running.result()


@pytest.mark.parametrize("kind", SHEETS)
def test_an_import_holds_up_no_chat_ticket_or_poll(shop, stalls, tmp_path, kind):
    owner = shop.staff()
    with import_about_to_commit(shop, kind, tmp_path / "sheet.csv"):
        turn = shop.chat("My ProBook X15 arrived broken, order ORD-482910. Please open a ticket.")
        assert "TKT-" in turn.answer
        assert "TabPro" in shop.chat("Is the TabPro 12 in stock?").answer
        for path in ("api/health", "widget.js", f"api/handoff/{turn.session_id}"):
            assert shop.http.get(path).status_code == 200
        for path in ("tickets", "pulse", "orders", "products"):
            assert owner.get(f"/api/staff/{path}").status_code == 200


def test_a_write_to_what_is_being_imported_gives_up_and_says_why(shop, stalls, tmp_path):
    shop.sql("update data.customer_order set status = 'shipped' where number = 'ORD-482910'")
    order = {"number": "ORD-482910", "status": "returned"}
    with import_about_to_commit(shop, "orders", tmp_path / "sheet.csv"):
        busy = shop.staff().post("/api/staff/orders", json=order)

    assert busy.status_code == 503 and "import" in busy.json()["error"]
    assert shop.staff().post("/api/staff/orders", json=order).status_code == 200


def test_a_small_file_of_very_many_pixels_is_refused(shop):
    picture = io.BytesIO()
    Image.new("LA", (6100, 6100)).save(picture, "PNG", compress_level=1)
    reply = shop.staff().post("/api/photo", files={"image": picture.getvalue()})

    assert reply.status_code == 413 and "36 million" in reply.json()["error"]


@pytest.fixture
def small_disk(shop):
    """PostgreSQL's temporary files, on a disk with less room than health asks for."""
    folder = shop.state_dir / "postgres/data/base/pgsql_tmp"
    folder.mkdir(exist_ok=True)
    options = f"size=64k,uid={os.stat(folder.parent).st_uid}"
    if subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    yield
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_health_and_the_doctor_notice_a_full_disk(shop, small_disk):
    health = shop.http.get("/api/health")

    assert health.status_code == 503 and "disk is full" in health.json()["error"]
    assert "FAULT  database  Nothing can be saved" in shop.cli("doctor", check=False).stdout
