"""Database logins: two shops in one cluster, and the login of `mail-in`."""

import psycopg
import pytest

KINDS = ["agent", "desk", "jobs", "mail", "report"]


def url(shop, database, login="shopdesk"):
    return (
        shop.database_url.replace("//shopdesk@", f"//{login}@").removesuffix("shopdesk") + database
    )


def may_connect(shop, database, login):
    try:
        shop.connect(dbname=database, user=login).close()
    except psycopg.OperationalError as refusal:
        assert "permission denied for database" in str(refusal)
        return False
    return True


@pytest.fixture(scope="module")
def teas(shop):
    """A second shop. Returns its settings."""
    shop.sql("create database teas")
    shop.cli("migrate", DATABASE_URL=url(shop, "teas"))
    return {"DATABASE_URL": url(shop, "teas")}


def test_each_shop_has_its_own_logins_and_shuts_out_the_other_s(shop, teas):
    for kind in KINDS:
        assert may_connect(shop, "teas", f"teas_{kind}")
        assert may_connect(shop, "shopdesk", f"shopdesk_{kind}")
        assert not may_connect(shop, "teas", f"shopdesk_{kind}")
        assert not may_connect(shop, "shopdesk", f"teas_{kind}")
    assert shop.cli("report-login", **teas).stdout.startswith("postgresql://teas_report:")


def test_a_shop_on_the_old_shared_logins_keeps_them_until_it_is_given_its_own(shop):
    def run(command, agent=None):
        agent_url = agent and url(shop, "old", agent)
        settings = {"DATABASE_URL": url(shop, "old"), "AGENT_DATABASE_URL": agent_url}
        return shop.cli(command, check=command == "migrate", **settings).stdout

    shop.sql("create database old")
    run("migrate", "shopdesk_agent")
    run("migrate")
    assert may_connect(shop, "old", "shopdesk_desk")
    assert "also have rights in the database shopdesk" in run("doctor")

    shop.sql("create role old_agent login")
    run("migrate", "old_agent")
    assert may_connect(shop, "old", "old_desk") and not may_connect(shop, "old", "shopdesk_desk")
    assert "also have rights" not in run("doctor")


def test_mail_comes_in_by_a_login_that_can_do_nothing_else(shop):
    letter = "From: zoe@example.com\nSubject: Late\n\nWhere is my parcel?\n"
    assert "TKT-" in shop.cli("mail-in", stdin=letter, DATABASE_URL="host=/nowhere").stdout

    with shop.connect(user="shopdesk_mail") as mail:
        for query in ("table data.ticket", "table report.tickets", "select common.metrics()"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                mail.execute(query)


def test_the_agents_login_has_a_turns_lock_limit_so_that_no_worker_need_send_it(shop):
    with shop.connect(user="shopdesk_agent") as agent:
        assert agent.execute("show lock_timeout").fetchall() == [{"lock_timeout": "20s"}]
