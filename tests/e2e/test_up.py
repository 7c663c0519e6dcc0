"""`shopdesk up` in awkward places, after a kill, and when it cannot start."""

import contextlib
import os
import re
import shutil
import signal
import subprocess

import pytest
from harness import BINARY, ROOT, Shop, eventually, free_port
from harness.system import is_alive, read_proc

PASSWORD = "hunter2-not-for-logs"


@pytest.fixture(scope="module")
def shop(start_shop, tmp_path_factory):
    """Below a folder that PostgreSQL's user may not enter, and too deep for a socket's address."""
    folder = tmp_path_factory.mktemp("private")
    folder.chmod(0o700)
    return start_shop(STATE_DIR=folder / ("a shop's state, " * 8), CHAT_WORKERS=2048)


def test_it_says_where_to_chat_and_how_to_sign_in(shop):
    assert f"Chat     {shop.url}/\n" in shop.log()
    assert f"Console  {shop.url}/staff#/link/" in shop.log()


def users_of(shop, *names):
    found = (re.search(r"Uid:\s+(\d+)", read_proc(pid, "status")) for pid in shop.pids(*names))
    return {int(match[1]) for match in found if match}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root has a user to shed")
def test_root_s_workers_are_an_ordinary_user_s_even_from_a_closed_folder(
    shop, start_shop, tmp_path
):
    tmp_path.chmod(0o700)
    copy = tmp_path / "checkout"
    for folder in ("sql", "data", "nginx", "static/chat"):
        shutil.copytree(ROOT / folder, copy / folder)
    binary = shutil.copy(BINARY, copy / "shopdesk")
    config = tmp_path / "settings"
    config.touch(0o600)
    second = start_shop((binary, "--config", config, "up"), DATABASE_URL=None)
    workers = ("shopdesk", "shopdesk-agent", "shopdesk-desk", "shopdesk-jobs")

    config.write_text("METRICS_TOKEN=new\n")
    second.reload()
    token = {"Authorization": "Bearer new"}
    eventually(lambda: second.http.get("/api/metrics", headers=token).status_code == 200)
    eventually(lambda: "30 days" in second.chat("What is your return policy?").answer)
    assert users_of(second, *workers) and 0 not in users_of(second, *workers)
    assert "as root" not in second.log() + shop.log()

    second.stop()
    os.chmod(binary, 0o700)
    second.start((binary, "up"))
    assert second.chat("Hi").answer and "running as root" in second.log()


def test_psql_takes_the_url_in_the_env_file(shop):
    script = '. "$0" && psql "$DATABASE_URL" -XAtc "select count(*) > 0 from report.products"'

    assert subprocess.check_output(["sh", "-c", script, shop.state_dir / "env"]) == b"t\n"
    assert (shop.state_dir / "env").stat().st_mode & 0o077 == 0


def test_each_pool_has_its_own_login_and_many_workers_get_a_pooler(shop):
    shop.chat("Where is ORD-482910?")
    logins = shop.sql("select distinct application_name, usename from pg_stat_activity")

    assert shop.pids("pgbouncer")
    for pool in ("agent", "desk", "jobs"):
        assert {"application_name": f"shopdesk-{pool}", "usename": f"shopdesk_{pool}"} in logins


@pytest.mark.parametrize("halt", [Shop.stop_postgres, Shop.crash_postgres])
def test_it_gives_503_while_the_database_is_down_and_then_recovers(shop, halt):
    halt(shop)
    assert shop.http.get("/api/health").status_code == 503
    assert shop.http.post("/api/chat", json={"message": "Hi"}).status_code == 503
    assert shop.http.get("/api/warm").json() == {"ok": True, "warmed": 0}

    shop.start_postgres()
    eventually(lambda: shop.chat("Hi").answer)


def test_after_sigkill_it_starts_again_with_its_data(shop):
    session = shop.chat("Where is ORD-482910?").session_id
    earlier = shop.pids()
    shop.stop(signal.SIGKILL)
    shop.start()

    assert len(shop.http.get(f"/api/session/{session}").json()["messages"]) == 2
    eventually(lambda: not any(map(is_alive, earlier)))


def test_an_outside_database_is_used_and_its_password_not_shown(shop, start_shop):
    url = shop.database_url.replace("@", f":{PASSWORD}$HOME('\"&@")
    second = start_shop(DATABASE_URL=url, http_proxy=f"http://127.0.0.1:{free_port()}")
    session = second.chat("Hello").session_id

    assert shop.http.get(f"/api/session/{session}").status_code == 200
    assert not second.pids("postgres")
    assert PASSWORD not in second.log() + "".join(read_proc(p, "cmdline") for p in second.pids())

    script = '. "$0" && printf %s "$DATABASE_URL"'
    assert subprocess.check_output(["sh", "-c", script, second.state_dir / "env"], text=True) == url
    assert "ok     database" in second.cli("doctor", check=False, DATABASE_URL=None).stdout


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"CHAT_WORKERS": 4096}, "CHAT_WORKERS must be a whole number from 1 to 2048"),
        ({"TRUSTED_PROXIES": "10.0.0.1; include x"}, "TRUSTED_PROXIES must list addresses"),
        ({"HOST": "no such host"}, "HOST"),
        ({"HOST": "/tmp/socket"}, "HOST"),
        ({"REPORT_HOST": "/tmp/socket"}, "REPORT_HOST"),
        ({"DATABASE_URL": f"postgresql://u:{PASSWORD}/more@127.0.0.1/x"}, "/ as %2F"),
        ({"DATABASE_URL": f"postgresql://u:more@{PASSWORD}@127.0.0.1/x"}, "@ as %40"),
        ({"LLM_BASE_URL": f"user:{PASSWORD}@model"}, "LLM_BASE_URL must be a URL"),
        ({"STATE_DIR": "/dev/null/state"}, "change STATE_DIR"),
        ({"DATABASE_URL": f"postgres//{PASSWORD}"}, "DATABASE_URL"),
        ({"DATABASE_URL": f"postgresql://u:{PASSWORD}@127.0.0.1:{free_port()}/x"}, "DATABASE_URL"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_bad_setting_stops_it_with_one_line(shop, tmp_path, settings, advice):
    result = shop.cli("up", check=False, **{"PORT": free_port(), "STATE_DIR": tmp_path, **settings})

    assert result.returncode != 0
    assert advice in result.stderr and result.stderr.count("\n") == 1
    assert PASSWORD not in result.stderr


def test_a_port_or_a_state_folder_in_use_is_named(shop, tmp_path):
    assert "change HOST or PORT" in shop.cli("up", check=False, STATE_DIR=tmp_path).stderr
    door = {"PORT": free_port(), "REPORT_PORT": shop.settings["PORT"], "DATABASE_URL": ""}
    refusal = shop.cli("up", check=False, STATE_DIR=tmp_path, **door).stderr
    assert "already in use" in refusal and "REPORT_PORT" in refusal and refusal.count("\n") == 1
    assert "Another shopdesk is running" in shop.cli("up", check=False, PORT=free_port()).stderr


def test_closing_its_terminal_stops_it(shop, tmp_path):
    terminal, device = os.openpty()
    second = Shop(tmp_path, DATABASE_URL=shop.database_url).start(stdin=device)
    os.close(device)
    os.close(terminal)
    second.process.send_signal(signal.SIGHUP)

    with contextlib.closing(second):
        assert second.process.wait(60) == 0
