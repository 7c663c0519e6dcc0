"""The pools: growing, shedding, healing, shrinking, and reloading under a turn."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import eventually
from harness.held import held_turns
from harness.system import BINARY, is_alive, kill

LIMIT = 4


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("supervisor") / "shopdesk.conf"
    path.write_text("METRICS_TOKEN=first\n")
    return path


@pytest.fixture(scope="module")
def shop(start_shop, model, config):
    command = [BINARY, "--config", config, "up"]
    return start_shop(command, LLM_BASE_URL=model.url, CHAT_WORKERS=LIMIT)


def metrics(shop, token="first"):
    return shop.http.get("/api/metrics", headers={"Authorization": f"Bearer {token}"})


def test_past_the_limit_turns_are_refused_and_the_desk_still_answers(shop, model):
    with held_turns(model, shop.http, LIMIT), ThreadPoolExecutor(20) as pool:
        extra = list(pool.map(lambda _: shop.http.post("/api/chat", json={}), range(20)))
        figures = metrics(shop).text

    assert {(reply.status_code, reply.headers["retry-after"]) for reply in extra} == {(503, "2")}
    assert f'shopdesk_workers{{pool="agent",state="busy"}} {LIMIT}\n' in figures
    assert "shopdesk_turned_away_total 20\n" in figures


def test_as_many_clients_as_workers_are_never_refused(shop):
    with ThreadPoolExecutor(LIMIT) as pool:
        assert all(pool.map(lambda _: shop.chat("Hi").answer, range(60)))


def test_the_pool_shrinks_when_idle(shop, model):
    with held_turns(model, shop.http, LIMIT):
        eventually(lambda: len(shop.worker_pids()) == LIMIT + 1)

    eventually(lambda: len(shop.worker_pids()) == 2, interval=0.5)


def test_new_workers_map_the_index_and_build_none(shop):
    def search():
        return shop.http.get("/api/faq/search?q=zeppelin+returns").json()["results"][0]["answer"]

    shop.sql("update data.faq_entry set question = question || ' Zeppelin', answer = 'By air.'")
    eventually(lambda: search() == "By air.")

    # The version stays, so only a worker that loaded the entries itself would see this edit.
    with shop.connect(options="-c session_replication_role=replica") as database:
        database.execute("update data.faq_entry set answer = 'By sea.'")
    old = shop.worker_pids()
    kill(old, signal.SIGTERM)
    eventually(lambda: not any(map(is_alive, old)))
    assert search() == "By air."


@pytest.mark.parametrize(
    "name", ["shopdesk-agent", "shopdesk-desk", "shopdesk-jobs", "nginx", BINARY.name[:15]]
)
def test_what_is_killed_comes_back(shop, name):
    killed = shop.pids(name)
    kill(killed)
    eventually(lambda: shop.pids(name) and not any(map(is_alive, killed)))
    eventually(lambda: len(shop.pids("nginx")) > 1)

    assert shop.chat("Hi").answer
    assert shop.http.get("/api/health").status_code == 200


def test_a_reload_with_a_bad_setting_changes_nothing(shop, config):
    config.write_text("METRICS_TOKEN=second\nLLM_TIMEOUT_S=soon\n")
    shop.reload()
    eventually(lambda: "Not reloaded" in shop.log())

    assert "LLM_TIMEOUT_S must be a whole number" in shop.log()
    assert metrics(shop, "first").status_code == 200


def test_a_reload_takes_new_settings_and_drops_no_turn(shop, model, config):
    config.write_text("METRICS_TOKEN=second\n")
    old = shop.worker_pids()

    with held_turns(model, shop.http, 2):
        shop.reload()
        eventually(lambda: shop.chat("Hi").answer and metrics(shop, "second").status_code == 200)
    eventually(lambda: not any(map(is_alive, old)))


def test_stopping_lets_a_turn_finish_and_leaves_no_process(shop, model):
    with held_turns(model, shop.http, 1):
        everyone, jobs = shop.pids(), shop.worker_pids("jobs")
        os.killpg(shop.process.pid, signal.SIGINT)
        eventually(lambda: not any(map(is_alive, jobs)))

    assert shop.process.wait(60) == 0
    assert not any(map(is_alive, everyone))
