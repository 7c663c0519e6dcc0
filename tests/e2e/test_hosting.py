"""Traditional hosting: a home directory, no root, and one database role with few connections."""

import re

import httpx
import psycopg
import pytest
from fakes.smtp import MailServer
from harness import Turn, eventually, free_port
from harness.servers import Host, sbin

MODULES = "mpm_event authz_core authn_core mime dir rewrite headers fcgid"


@pytest.fixture(scope="module")
def host():
    with Host() as host, MailServer() as smtp:
        server = f"postgresql://postgres@127.0.0.1:{host.postgres().port}"
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute("create role tenant login connection limit 8")
            admin.execute("create database shop owner tenant")

        binary = host.install()
        host.smtp = smtp
        host.database_url = f"{server}/shop"  # The tests' own connections are not the tenant's.
        tenant = host.database_url.replace("postgres@", "tenant@")
        settings = {"DATABASE_URL": tenant, **smtp.settings}
        host.config = host.write(
            ".local/etc/shopdesk/shopdesk.conf", "".join(f"{k}={v}\n" for k, v in settings.items())
        )
        host.shopdesk = [binary, "--config", host.config]
        host.run(*host.shopdesk, "migrate", DEMO=1)
        token = host.run(*host.shopdesk, "token", "add", "Owner", "--role", "owner").stdout
        host.owner = {"Authorization": f"Bearer {token.strip()}"}
        yield host


@pytest.fixture(scope="module")
def apache(host):
    """The steps of docs/hosting.md, under a server configured as a hosting company might."""
    port, share = free_port(), host.home / ".local/share/shopdesk"
    host.run("mkdir", "-p", "public_html/support")
    host.run("cp", share / "apache/htaccess", "public_html/support/.htaccess")
    host.run("cp", share / "apache/shopdesk.fcgi", "public_html/support/")
    host.run("ln", "-s", share / "static", "public_html/support/")
    modules = (
        f"LoadModule {m}_module /usr/lib/apache2/modules/mod_{m}.so" for m in MODULES.split()
    )
    conf = host.write(
        "apache.conf",
        "\n".join(modules)
        + f"""
        ServerName localhost
        Listen 127.0.0.1:{port}
        PidFile apache.pid
        ErrorLog servers.log
        TypesConfig /dev/null
        DocumentRoot {host.home}/public_html
        FcgidIPCDir {host.home}/fcgid
        FcgidProcessTableFile {host.home}/fcgid.shm
        FcgidMaxProcessesPerClass 2
        FcgidOutputBufferSize 0
        <Directory {host.home}/public_html>
            AllowOverride All
            Options FollowSymLinks
        </Directory>
        """,
    )
    host.start(sbin("apache2"), "-DFOREGROUND", "-d", host.home, "-f", conf, port=port)
    return f"http://127.0.0.1:{port}/support"


@pytest.fixture
def spawn_fcgi(host):
    """It ends with its test, or with Apache's two workers it would use up the connections."""
    port, workers = free_port(), free_port()
    spawn = ["spawn-fcgi", "-n", "-a", "127.0.0.1", "-p", str(workers), "--"]
    worker = host.start(*spawn, *host.shopdesk, "serve", port=workers)
    host.nginx_before(workers, port)
    yield f"http://127.0.0.1:{port}"
    worker.terminate()
    worker.wait(60)


@pytest.fixture(params=["apache", "spawn_fcgi"])
def site(request):
    with httpx.Client(base_url=request.getfixturevalue(request.param), timeout=60) as client:
        yield client


def test_chat_and_stock_approval_work_with_one_role(host, site):
    turn = Turn(site.post("api/chat", json={"message": "Where is ORD-482910?"}))
    command = site.post("api/stock/command", json={"text": "add 5 TabPro 12"}, headers=host.owner)
    proposal = command.json()["proposal"]
    approval = site.post(
        f"api/staff/proposals/{proposal['id']}/approve",
        json={"revision": proposal["revision"]},
        headers=host.owner,
    )

    assert "1234567890" in turn.answer
    assert len(site.get(f"api/session/{turn.session_id}?after=0").json()["messages"]) == 2
    assert approval.status_code == 200


def test_a_turn_has_its_lock_limit_without_a_login_that_sets_it(host, site):
    with psycopg.connect(host.database_url, autocommit=True) as database:
        database.execute("alter table data.turn add w text default current_setting('lock_timeout')")
        Turn(site.post("api/chat", json={"message": "Hi"}))
        limits = database.execute("select w from data.turn order by id desc limit 1").fetchall()
        database.execute("alter table data.turn drop w")

    assert limits == [("20s",)]


def test_the_doctor_sees_the_stream_flow_and_notes_the_single_role(host, site):
    findings = host.run(*host.shopdesk, "doctor", PUBLIC_URL=site.base_url).stdout

    assert "ok     stream" in findings
    assert "the trigger alone guards stock" in findings


def test_the_page_works_under_apache(apache, page):
    page.goto(apache)
    page.get_by_role("textbox").fill("Where is ORD-482910?")
    page.keyboard.press("Enter")
    page.get_by_text("1234567890").first.wait_for()

    assert httpx.get(f"{apache}/widget.js").headers["content-type"].startswith("text/javascript")
    assert "script-src 'self'" in httpx.get(f"{apache}/staff").headers["content-security-policy"]


def test_mail_waits_for_cron(host):
    with psycopg.connect(host.database_url) as database:
        database.execute("select internal.queue_mail('a@example.com', 'Hello', 'From cron')")
    host.run(*host.shopdesk, "jobs", "--once")

    assert len(host.smtp.to("a@example.com", "From cron")) == 1


def test_a_lone_worker_refuses_an_unknown_schema(host, site):
    with psycopg.connect(host.database_url, autocommit=True) as database:
        database.execute("update data.shop set schema_version = 'from the future'")
    refusal = site.post("api/chat", json={"message": "Hi"})
    host.run(*host.shopdesk, "migrate")

    assert refusal.status_code == 503 and "upgraded" in refusal.json()["error"]
    assert site.get("api/health").status_code == 200


def test_the_installed_manual_has_every_command_and_the_api(host):
    commands = re.findall(r"^  (\w[\w-]*) ", host.run(host.shopdesk[0], "--help").stdout, re.M)
    page = (host.home / ".local/share/man/man1/shopdesk.1").read_text().replace("\\-", "-")

    assert set(commands) - {"shopdesk"} == set(re.findall(r'^\.TP\n\.B\w? "?([a-z-]+)', page, re.M))
    assert (host.home / ".local/share/doc/shopdesk/openapi.yaml").exists()


def test_up_runs_from_the_installed_copy(host):
    port = free_port()
    host.start(host.shopdesk[0], "up", port=port, PORT=port)
    eventually(lambda: "shopdesk is up" in host.log(), timeout=120)
    reply = httpx.post(f"http://127.0.0.1:{port}/api/chat", json={"message": "Hi"}, timeout=60)

    assert Turn(reply).answer
    assert httpx.get(f"http://127.0.0.1:{port}/static/vendor/preact.js").status_code == 200
