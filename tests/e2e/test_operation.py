"""The doctor, the metrics, unknown schemas, and a migration under load."""

import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from fakes.model import call, error, repeat_result, say
from fakes.smtp import MailServer
from harness import BINARY, ROOT, free_port

TOKEN = {"Authorization": "Bearer scrape"}


@pytest.fixture(scope="module")
def shop(start_shop, model):
    settings = {"LLM_MODELS": "first,second", "METRICS_TOKEN": "scrape"}
    return start_shop(LLM_BASE_URL=model.url, **settings)


def diagnose(shop, **settings):
    """The exit status, and {subject: "verdict advice"}."""
    result = shop.cli("doctor", check=False, **settings)
    lines = re.findall(r"^(\w+) +(\w+) +(.*)", result.stdout, re.MULTILINE)
    return result.returncode, {subject: f"{verdict} {text}" for verdict, subject, text in lines}


def scrape(shop):
    lines = shop.http.get("/api/metrics", headers=TOKEN).text.splitlines()
    samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
    return {name.removeprefix("shopdesk_"): float(value) for name, _, value in samples}


def test_the_doctor_finds_a_sound_shop_sound(shop, model):
    look_up = call("search_faq", query="returns")
    model.play(look_up, repeat_result, look_up)
    with MailServer() as smtp:
        status, findings = diagnose(shop, PUBLIC_URL=shop.url, **smtp.settings)

    assert status == 0 and not smtp.mails
    assert findings.keys() == {
        "database",
        "roles",
        "jobs",
        "stream",
        "model",
        "mail",
        "OCR",
        "search",
        "index",
        "platform",
    }
    assert "None is connected" in findings.pop("platform")
    assert [finding for finding in findings.values() if not finding.startswith("ok")] == []


def test_the_doctor_says_how_to_mend_each_fault(shop, model):
    model.play(default=error(401))
    shop.sql("""insert into data.outbox (kind, recipient, subject, body, due_at)
                values ('mail', 'a@example.com', 'Late', '', now() - interval '1 hour')""")
    nowhere = f"127.0.0.1:{free_port()}"
    status, findings = diagnose(
        shop,
        SMTP_URL=f"smtp://user:secret-word@{nowhere}",
        MAIL_FROM="help@example.com",
        PUBLIC_URL=f"http://{nowhere}",
        JOBS_DATABASE_URL=f"postgresql://user:secret-word@{nowhere}/shop",
        PATH="/nonexistent",
    )
    shop.sql("delete from data.outbox")

    assert status != 0 and "secret-word" not in str(findings)
    assert re.match("FAULT .*LLM_API_KEY", findings["model"])
    assert re.match("FAULT .*SMTP_URL", findings["mail"])
    assert re.match("FAULT .*PUBLIC_URL", findings["stream"])
    assert re.match("FAULT .*jobs --once", findings["jobs"])
    assert "Install" in findings["OCR"]


def test_metrics_are_not_public(shop):
    assert shop.http.get("/api/metrics").status_code == 401
    assert shop.staff("owner").get("/api/metrics").status_code == 401


def test_metrics_count_turns_fallbacks_catches_and_the_outbox(shop, model):
    shop.sql("delete from data.model_state")
    model.play(say("Hello!"))
    shop.chat("Hi")
    model.play(say("The ProBook X15 costs $17."))
    shop.chat("How much is the laptop?")
    before = scrape(shop)
    model.play(default=lambda body: error(402) if body["model"] == "first" else say("Hello!"))
    shop.chat("Hi")
    shop.sql("""insert into data.outbox (kind, recipient, subject, body, created_at)
                values ('mail', 'a@example.com', 'Old', '', now() - interval '1 hour')""")
    after = scrape(shop)

    assert after["turns_total"] == before["turns_total"] + 1
    assert after["recent_fallbacks"] == before["recent_fallbacks"] + 1
    assert after['model_down{model="first"}'] == 1
    assert after["fact_catches_total"] == len(shop.sql("select 1 from data.fact_catch")) > 0
    assert 0 < after['turn_seconds{quantile="0.5"}'] <= after['turn_seconds{quantile="0.99"}']
    assert after["outbox_age_seconds"] >= 3600


def test_an_unknown_schema_is_refused(shop):
    [known] = shop.sql("select schema_version from data.shop")
    shop.sql("update data.shop set schema_version = 'from the future'")
    shop.sql("insert into data.migration values ('migrations/999_future.sql', '')")
    try:
        assert shop.http.get("/api/health").status_code == 503
        assert "shopdesk migrate" in shop.cli("serve", check=False).stderr
        assert "A newer shopdesk" in shop.cli("migrate", check=False).stderr
        assert diagnose(shop)[1]["database"].startswith("FAULT")
    finally:
        shop.sql("delete from data.migration where name like '%999%'")
        shop.sql("update data.shop set schema_version = %s", known["schema_version"])


def test_a_migration_under_load_costs_no_turn(shop, model, tmp_path):
    """It alters two tables in the opposite order to a turn's, which once deadlocked them."""
    shutil.copytree(ROOT / "sql", tmp_path / "sql")
    (tmp_path / "build").mkdir()
    (tmp_path / "sql/migrations/900_next.sql").write_text(
        "alter table data.shop add later int; select pg_sleep(0.3);"
        "alter table data.conversation add later int;"
    )
    binary = shutil.copy(BINARY, tmp_path / "build")
    model.play()

    with subprocess.Popen(
        [binary, "migrate"], env={"DATABASE_URL": shop.database_url}
    ) as migration:

        def keep_chatting(_):
            while migration.poll() is None:
                assert shop.chat("Hi").answer

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(keep_chatting, range(3)))
    assert migration.returncode == 0
