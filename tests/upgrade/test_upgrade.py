"""A shop that the release stored, opened by this version. store_shop.py made the fixture."""

import difflib
import json
import lzma
import subprocess
import uuid
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from harness import eventually

STORED = Path(__file__).with_name("0.1.0.sql.xz")
KNOWN = json.loads(Path(__file__).with_name("0.1.0.json").read_text())

# What an upgrade may change, as a table or view or one of its columns, with the reason.
MAY_CHANGE = {
    "data.shop.faq_version": "told workers to rebuild an index that they no longer build",
    "data.faq_embedding": "is computed anew, for each sentence",
    "data.shop.schema_version": "names the schema",
    "report.sla_breaches.late_seconds": "follows the clock",
}

# As if the shop had been stored a moment ago, so that its links and deadlines still hold.
MAKE_RECENT = f"""
    set session_replication_role = replica;
    select format('update data.%I set %I = %2$I + (now() - %L)',
                  table_name, column_name, '{KNOWN["stored_at"]}'::timestamptz)
      from information_schema.columns
     where table_schema = 'data' and data_type = 'timestamp with time zone' \\gexec
"""


def columns_of(connection):
    """{table or view: [(column, type)]}"""
    rows = connection.execute("""
        select attrelid::regclass::text, attname, format_type(atttypid, null)
          from pg_attribute join pg_class c on c.oid = attrelid
         where relnamespace::regnamespace::text in ('data', 'report') and relkind in ('r', 'v')
           and attnum > 0 and not attisdropped
         order by 1, attnum""")
    columns = {}
    for relation, *column in rows:
        columns.setdefault(relation, []).append(tuple(column))
    return columns


def rows_of(connection, columns):
    """{table or view: its rows}, cut down to those columns."""
    rows = {}
    for relation in columns.keys() - MAY_CHANGE.keys():
        kept = [f'"{c}"' for c, _ in columns[relation] if f"{relation}.{c}" not in MAY_CHANGE]
        query = f"select to_jsonb(r)::text from (select {', '.join(kept)} from {relation}) r"
        rows[relation] = {row for (row,) in connection.execute(query)}
    return rows


def schema_of(url):
    dump = subprocess.check_output(["pg_dump", "--schema-only", "--no-privileges", url], text=True)
    return [line for line in dump.splitlines() if not line.startswith("\\")]


@pytest.fixture(scope="module")
def upgrade(shop):
    """The stored shop in a second database of the shop's server, before and after `migrate`."""
    shop.sql("create database stored")
    url = shop.database_url.removesuffix("shopdesk") + "stored"
    script = lzma.decompress(STORED.read_bytes()) + MAKE_RECENT.encode()
    subprocess.run(["psql", "-Xq1", "-vON_ERROR_STOP=1", "-f-", url], input=script, check=True)

    with psycopg.connect(url, autocommit=True) as connection:
        columns = columns_of(connection)
        rows = rows_of(connection, columns)
        shop.cli("migrate", DATABASE_URL=url)
        return SimpleNamespace(
            url=url,
            old_columns=columns,
            new_columns=columns_of(connection),
            old_rows=rows,
            new_rows=rows_of(connection, columns),
        )


@pytest.fixture(scope="module")
def upgraded(upgrade, start_shop, smtp):
    """Served with the logins that the release had."""
    logins = {
        f"{pool.upper()}_DATABASE_URL": upgrade.url.replace("//shopdesk@", f"//shopdesk_{pool}@")
        for pool in ("agent", "desk", "jobs")
    }
    return start_shop(DATABASE_URL=upgrade.url, **logins, **smtp.settings)


@pytest.fixture(scope="module")
def owner(upgraded):
    return upgraded.client(headers={"Authorization": KNOWN["authorization"]})


def test_every_row_of_every_table_and_report_is_kept(upgrade):
    assert all(rows for name, rows in upgrade.old_rows.items() if name.startswith("data."))
    for relation, rows in upgrade.old_rows.items():
        assert rows <= upgrade.new_rows[relation], relation


def test_reports_keep_their_columns_and_gain_new_ones_at_the_end(upgrade):
    for view, columns in upgrade.old_columns.items():
        if view.startswith("report."):
            assert upgrade.new_columns[view][: len(columns)] == columns


def test_the_upgraded_schema_is_that_of_a_new_shop(shop, upgrade):
    changes = difflib.unified_diff(schema_of(shop.database_url), schema_of(upgrade.url))
    assert "\n".join(changes) == ""


def test_tokens_cookies_passwords_and_invitations_still_sign_in(upgraded, owner):
    password = {"email": KNOWN["email"], "password": KNOWN["password"]}
    invitation = {"token": KNOWN["invite"]}

    assert owner.get("/api/staff/me").status_code == 200
    assert KNOWN["email"] in upgraded.client(cookies=KNOWN["cookies"]).get("/api/staff/me").text
    assert upgraded.client().post("/api/sign-in", json=password).status_code == 200
    assert upgraded.client().post("/api/sign-in-link", json=invitation).status_code == 200


def test_a_mailed_link_opens_its_thread_and_a_mailed_answer_joins_it(upgraded, owner):
    opened = upgraded.http.post("/api/resume", json={"key": KNOWN["mailed_key"]}).json()
    assert KNOWN["reply"] in str(upgraded.messages(opened["session_id"]))

    headers = f"From: buyer@example.com\nMessage-ID: <2@x.test>\nIn-Reply-To: {KNOWN['mailed_id']}"
    upgraded.cli("mail-in", stdin=f"{headers}\nSubject: Re: screen\n\nWhen will it be here?\n")
    assert "When will it be here?" in owner.get(f"/api/staff/tickets/{KNOWN['ticket']}").text


def test_a_conversation_goes_on_and_the_faq_is_found(upgraded):
    assert KNOWN["reply"] in str(upgraded.messages(KNOWN["session"]))
    eventually(lambda: "30 days" in upgraded.chat("What is your return policy?").answer)
    assert upgraded.chat("Hello again", KNOWN["session"]).done


def test_pending_proposals_can_be_approved(upgraded, owner):
    def stock():
        return {row["sku"]: row["stock"] for row in upgraded.sql("table report.products")}

    before = stock()
    for pending in upgraded.sql("select id, kind from data.proposal where status = 'pending'"):
        if pending["kind"] == "order_request":
            path, body = f"/api/staff/requests/{pending['id']}", {}
        else:
            path = f"/api/staff/proposals/{pending['id']}"
            body = {"revision": owner.get(path).json()["revision"]}
        reply = owner.post(f"{path}/approve", json=body)
        assert reply.status_code == 200, reply.text

    assert stock() == before | {
        "CHG-65W": before["CHG-65W"] + 7,
        "KEY-MECH": before["KEY-MECH"] + 2,
    }
    [order] = upgraded.sql("select status from report.orders where id = 'ORD-483377'")
    assert order["status"] == "cancelled"


def test_an_answer_that_an_old_worker_is_writing_is_stored(upgraded):
    """These are the statements of 0.1.0."""
    session = str(uuid.uuid4())
    begin = "select agent.begin_turn(%s, 'Hello', null, null, null, 0) turn"
    finish = "select agent.finish_turn(%s, 1, 'Welcome!', 'm', 5, 0, 0, '[]', '[]', 'm') done"
    turn = upgraded.sql(begin, session)[0]["turn"]
    done = upgraded.sql(finish, turn["turn_id"])[0]["done"]

    assert (done["type"], done["message"]["content"]) == ("done", "Welcome!")
    assert "Welcome!" in str(upgraded.messages(session))
