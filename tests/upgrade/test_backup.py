"""`shopdesk backup` and `shopdesk restore`."""

import subprocess

import pytest
from harness import eventually

CRACKED = "My ProBook X15 arrived with a cracked screen. Please open a ticket."
TABLES = ["conversation", "message", "ticket", "product", "stock_movement", "faq_entry"]


def contents(shop):
    return {table: shop.sql(f"select t::text from data.{table} t order by 1") for table in TABLES}


@pytest.fixture(scope="module")
def backup(shop):
    shop.chat(CRACKED)
    shop.await_jobs()
    shop.staff()
    shop.sql("create view public.mine as select id from report.tickets")
    shop.sql(
        "create table public.notes (id serial primary key, ticket text references data.ticket)"
    )
    path = shop.folder / "the shop.backup"  # In memory: a backup waits for a busy disk to flush.
    shop.cli("backup", path)
    return path


def test_a_backup_restores_into_a_running_demo_and_then_only_if_told_to(shop, backup, start_shop):
    second = start_shop()
    second.cli("restore", backup)

    assert backup.stat().st_mode & 0o077 == 0
    assert contents(second) == contents(shop) and second.sql("table public.mine")
    token = {"Authorization": shop.staff().headers["Authorization"]}
    assert "cracked screen" in second.http.get("/api/staff/tickets", headers=token).text
    assert "TKT-" in second.chat(CRACKED).answer
    eventually(lambda: "30 days" in second.chat("What is your return policy?").answer)

    refusal = second.cli("restore", backup, check=False)
    assert refusal.returncode != 0 and "--replace" in refusal.stderr
    assert len(second.sql("table report.tickets")) == 2

    second.stop()
    second.cli("restore", backup, "--replace")
    second.cli("backup", backup.with_name("again"), DATABASE_URL="")
    assert contents(second.start()) == contents(shop)


def test_a_file_that_cannot_be_restored_changes_nothing(shop, backup):
    folder = backup.parent
    (folder / "cut").write_bytes(backup.read_bytes()[:-2000])
    (folder / "text").write_text("sku,name\n")
    shop.sql("insert into data.migration values ('migrations/999_future.sql', '')")
    shop.cli("backup", folder / "newer")
    shop.sql("delete from data.migration where checksum = ''")
    other = shop.database_url.removesuffix("shopdesk") + "postgres"
    subprocess.run(["pg_dump", "-Fc", "-f", folder / "other", other], check=True)
    before = shop.sql("select 'data.ticket'::regclass::oid")

    for name, cause in {
        "cut": "end of file",
        "text": "not a file that",
        "newer": "A newer shopdesk",
        "other": "holds no shop",
        "missing": "No such file",
    }.items():
        result = shop.cli("restore", folder / name, "--replace", check=False)
        assert result.returncode != 0 and cause in result.stderr, result.stderr
    assert shop.sql("select 'data.ticket'::regclass::oid") == before
