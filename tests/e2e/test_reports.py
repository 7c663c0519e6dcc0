"""The schema `report`: its figures, its read-only login, its export and its ready queries."""

import csv
import io
import re

import psycopg
import pytest
from fakes.model import FakeModel, call, error, say
from harness import ROOT, free_port

QUERIES = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/queries.md").read_text(), re.DOTALL)
ADDRESS = "pat@example.com"
FORMULA = '=HYPERLINK("http://example.com","My monitor is broken")'
LAPTOP = call("get_product_info", product_name="laptop")

# Names that say all there is to say.
OBVIOUS = re.compile(
    r"\w+_at|(\w+_)?id|(product_)?sku|name|product|category|currency|email|assignee|claimed_by"
    r"|issue|reason|tags|(rating_)?comment|staff|supplier|tool|calls|tool_calls|latency_ms"
    r"|tickets|tickets_opened|escalations|sla_breaches|answered|resolved|age|day|priority|status"
)


@pytest.fixture(scope="module")
def shop(start_shop):
    """Four conversations: one confirmed, one left, one with a ticket, one that fell back."""
    with FakeModel() as model:
        shop = start_shop(LLM_BASE_URL=model.url, LLM_MODELS="stand-in", REPORT_PORT=free_port())

        model.play(LAPTOP, say("It is $999."), say("It is $1,299."))
        solved = shop.chat("How much is the laptop?").session_id
        shop.http.post("/api/ratings/solved", json={"session_id": solved}).raise_for_status()

        model.play(say("Hello."))
        shop.chat("Hi")
        shop.sql("update data.conversation set active_at = now() - interval '1 hour'")

        model.play(call("create_ticket", issue=FORMULA, priority="urgent"), say("I am sorry."))
        broken = shop.chat("My monitor is broken").session_id
        contact = {"session_id": broken, "email": ADDRESS}
        shop.http.post("/api/contact", json=contact).raise_for_status()

        model.play(default=error(401))
        shop.chat("What is your return policy?")
        shop.http.post("/api/reset", json={"session_id": solved}).raise_for_status()
        shop.await_jobs()
        yield shop


@pytest.fixture(scope="module")
def views(shop):
    return shop.staff().get("/api/staff/reports").json()["views"]


@pytest.fixture
def reader(shop):
    with psycopg.connect(shop.cli("report-login").stdout.strip(), autocommit=True) as connection:
        yield connection


def dashboard(shop, part, **period):
    return shop.staff("staff").get(f"/api/staff/dashboard/{part}", params=period).json()


def export(shop, view, **period):
    reply = shop.staff().get(f"/api/staff/reports/{view}", params=period).raise_for_status()
    return list(csv.reader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_the_figures_are_what_happened(shop):
    assert shop.sql("select outcome, turns, tokens from report.conversations order by id") == [
        {"outcome": "confirmed", "turns": 1, "tokens": 330},
        {"outcome": "left", "turns": 1, "tokens": 110},
        {"outcome": "ticket", "turns": 1, "tokens": 220},
        {"outcome": "active", "turns": 1, "tokens": 0},
    ]
    agent = dashboard(shop, "agent")
    keys = ("model", "turns", "fallbacks", "fact_catches", "tokens")
    assert [[row[key] for key in keys] for row in agent["models"]] == [
        ["stand-in", 3, 0, 1, 660],
        ["builtin", 1, 1, 0, 0],
    ]
    calls = {row["tool"]: row["calls"] for row in agent["tools"]}
    assert calls == {"create_ticket": 1, "get_product_info": 1, "search_faq": 1}
    assert shop.sql("select kind, text from report.fact_catches") == [
        {"kind": "money", "text": "$999"}
    ]
    tickets = dashboard(shop, "tickets")
    assert [day["opened"] for day in tickets["days"]] == [1]
    assert [band["open"] for band in tickets["backlog"]] == [1, 0, 0, 0, 0]
    assert dashboard(shop, "tickets", to="2020-01-01")["days"] == []


def test_every_view_and_every_column_that_needs_it_is_explained(views):
    manual = (ROOT / "docs/reports.md").read_text()
    assert len(views) > 10
    for view in views:
        assert view["about"] and f"`{view['name']}`" in manual, view["name"]
    bare = [
        (view["name"], column["name"])
        for view in views
        for column in view["columns"]
        if not column["about"] and not OBVIOUS.fullmatch(column["name"])
    ]
    assert bare == []


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: re.search(r"report\.\w+", query)[0])
def test_a_ready_query_runs(shop, query):
    with shop.connect(user="shopdesk_report") as connection:
        assert connection.execute(query).description


def test_the_login_reads_every_view_and_no_secret(shop, views, reader):
    shop.chat("Please cancel order ORD-482910")
    secrets = shop.sql("""
        select session_id::text as secret from data.conversation
        union select hash from data.credential
        union select identity_secret from data.shop
        union select unnest(array[link_key, reply_key])::text from data.mail_thread
        union select key::text from data.outbox""")
    seen = "".join(
        str(reader.execute(f"select v::text from report.{view['name']} v").fetchall())
        for view in views
    )
    assert len(secrets) > 7 and ADDRESS in seen
    assert [row for row in secrets if row["secret"] in seen] == []

    # Nor can a view show a secret that this shop happens to lack.
    sources = shop.sql("""
        select distinct table_name || '.' || column_name as name
          from information_schema.view_column_usage where view_schema = 'report'""")
    forbidden = re.compile(
        r"(credential|staff_password|challenge|mail_thread|outbox|webhook_endpoint|attachment"
        r"|message|audit_entry)\..*|.*\.(session_id|\w*secret|hash|request_id|input|output|body)"
    )
    assert sources and [row for row in sources if forbidden.fullmatch(row["name"])] == []


def test_the_login_can_do_nothing_else(reader):
    reader.execute("set default_transaction_read_only = off")
    schemas = reader.execute("""
        select nspname from pg_namespace
         where nspname !~ '^pg_|information_schema' and has_schema_privilege(oid, 'usage')""")
    assert sorted(schemas) == [("public",), ("report",)]
    writable = reader.execute("""
        select relname from pg_class
         where relnamespace <> 'pg_catalog'::regnamespace and relkind in ('r', 'v')
           and has_table_privilege(oid, 'insert, update, delete, truncate, trigger')""")
    assert list(writable) == []
    for statement in (
        "update report.products set price = 0",
        "select * from data.conversation",
        "select staff.list_reports('')",
        "create table report.mine ()",
        "create table public.mine ()",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            reader.execute(statement)


def test_the_port_admits_only_that_login_with_its_latest_password(shop):
    old, new = (shop.cli("report-login").stdout.strip() for _ in range(2))
    assert new.endswith(f"@127.0.0.1:{shop.settings['REPORT_PORT']}/shopdesk")
    psycopg.connect(new).close()
    for url, change in (
        (old, {}),
        (new, {"password": ""}),
        (new, {"user": "shopdesk"}),
        (new, {"user": "shopdesk_desk"}),
        (new, {"dbname": "postgres"}),
    ):
        with pytest.raises(psycopg.OperationalError):
            psycopg.connect(url, **change)


def test_without_the_port_the_login_uses_the_socket(shop):
    with psycopg.connect(shop.cli("report-login", REPORT_PORT=0).stdout.strip()) as connection:
        assert connection.info.host.startswith("/")
        assert connection.execute("select count(*) from tickets").fetchone() == (1,)


def test_a_host_that_forbids_new_roles_can_lend_one(shop):
    shop.sql("create role tenant login; grant usage on schema admin to tenant")
    shop.sql("grant connect on database shopdesk to tenant")
    as_tenant = shop.database_url.replace("//shopdesk@", "//tenant@")
    assert "--grant NAME" in shop.cli("report-login", check=False, DATABASE_URL=as_tenant).stderr
    for name, cause in (("nobody", "no login"), ("shopdesk_agent", "more than read")):
        assert cause in shop.cli("report-login", "--grant", name, check=False).stderr

    shop.sql('create role "Panel user" login')
    url = shop.cli("report-login", "--grant", "Panel user", REPORT_PORT=0).stdout.strip()
    shop.sql("create view report.added_later as select 1 as one")
    shop.cli("migrate")
    with psycopg.connect(url) as connection:
        assert connection.execute("select one from report.added_later, report.tickets").fetchall()
    shop.sql("drop view report.added_later")


def test_every_view_exports_and_no_cell_is_a_formula(shop, views):
    for view in views:
        header, *rows = export(shop, view["name"], days=30)
        assert header == [column["name"] for column in view["columns"]]
        assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row)
    assert export(shop, "tickets")[1][1] == f"'{FORMULA}"
    assert len(export(shop, "tickets", to="2020-01-01")) == 1
    assert shop.sql("select 1 from data.audit_entry where detail ->> 'kind' = 'report.tickets'")


def test_an_export_is_the_owners_and_one_runs_at_a_time(shop):
    path = "/api/staff/reports/tickets"
    assert shop.staff("staff").get(path).status_code == 403
    with shop.connect() as other, other.transaction():
        other.execute("select pg_advisory_xact_lock(hashtext('shopdesk export'))")
        assert shop.staff().get(path).status_code == 429
    assert shop.staff().get(path).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("reports/credential", 404),
        ("reports/tickets%22;", 404),
        ("reports/tickets?from=yesterday", 400),
        ("dashboard/agent?from=2026-02-30&to=2026-03-01", 400),
        ("dashboard/agent?to=infinity", 400),
        ("dashboard/tickets?days=0", 400),
        ("dashboard/tickets?from=2026-02-02&to=2026-02-01", 400),
    ],
)
def test_a_bad_request_is_refused(shop, path, status):
    assert shop.staff().get(f"/api/staff/{path}").status_code == status


def test_erasure_changes_no_figure(shop):
    before = [dashboard(shop, part) for part in ("tickets", "agent")]
    shop.staff().post("/api/staff/privacy/erase", json={"email": ADDRESS}).raise_for_status()
    everyone = "internal.person_of(null, array(select id from data.conversation), '{}')"
    shop.sql(f"select internal.erase({everyone})")

    assert shop.sql("select issue, email from report.tickets") == [
        {"issue": "[erased]", "email": None}
    ]
    assert [dashboard(shop, part) for part in ("tickets", "agent")] == before
    assert shop.sql("select 1 from report.tool_calls where found_answer")


def test_days_follow_the_shops_time_zone_also_once_tallied(shop):
    totals = dashboard(shop, "agent")
    shop.sql("update data.turn set started_at = '2020-06-30 23:30Z'")
    shop.sql("update data.ticket set created_at = '2020-06-30 23:30Z'")

    for zone, day, time in (
        ("Asia/Tokyo", "2020-07-01", "08:30:00"),
        ("Etc/UTC", "2020-06-30", "23:30:00"),
    ):
        shop.sql("update data.shop set time_zone = %s", zone)
        shop.run_timer("tally_turns")
        assert shop.sql("select distinct day::text from data.model_tally") == [{"day": day}]

        period = {"from": day, "to": day}
        tallied = dashboard(shop, "agent", **period)
        assert (tallied["models"], tallied["tools"]) == (totals["models"], totals["tools"])
        assert [row["day"] for row in dashboard(shop, "tickets", **period)["days"]] == [day]
        created_at = export(shop, "tickets", **period)[1][4]
        assert created_at == f"{day} {time}"

    removal = {"delete_conversations": True}
    shop.staff().post("/api/staff/demo/remove", json=removal).raise_for_status()
    assert shop.sql("select * from report.model_usage") == []
