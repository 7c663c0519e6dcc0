"""The shipped nginx site before two worker hosts, pgbouncer, and a primary with a standby."""

import contextlib
import re
import signal
import ssl

import httpx
import psycopg
import pytest
from fakes.model import FakeModel
from fakes.smtp import MailServer
from harness import ROOT, Turn, eventually, free_port
from harness.held import held_turns
from harness.jobs import INDEXING, await_work
from harness.servers import Host, is_listening, sbin

TURNS_A_MINUTE = 6


class Production(Host):
    def __init__(self, smtp):
        super().__init__()
        self.smtp = smtp
        self.binary = self.install()
        self.ports = {name: free_port() for name in ("http", "https", "host_site", "proxy")}

    def start_databases(self):
        self.primary = self.postgres()
        self.run(self.binary, "migrate", DEMO=1, DATABASE_URL=self.url("postgres", self.primary))
        self.standby = self.postgres(follow=self.primary.port)
        servers = self.standby, self.primary
        self.poolers = [self.pgbouncer(server, free_port()) for server in servers]
        self.settings = {
            "DATABASE_URL": self.url("postgres", *servers),
            "AGENT_DATABASE_URL": self.url("shopdesk_agent", *self.poolers),
            "DESK_DATABASE_URL": self.url("shopdesk_desk", *servers),
            "JOBS_DATABASE_URL": self.url("shopdesk_jobs", *servers),
            "RATE_LIMIT_PER_MINUTE": TURNS_A_MINUTE,
            **self.smtp.settings,
        }

    @staticmethod
    def url(login, *servers):
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in servers)
        return f"postgresql://{login}@{hosts}/postgres?target_session_attrs=read-write"

    def pgbouncer(self, server, port):
        users = self.write("users.txt", '"shopdesk_agent" ""\n')
        ini = self.write(
            f"pgbouncer-{port}.ini",
            f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = trust\nauth_file = {users}\npool_mode = transaction\n"
            "server_login_retry = 1\nquery_wait_timeout = 5\n",
        )
        process = self.start(sbin("pgbouncer"), ini, port=port)
        process.port = port
        return process

    def start_workers(self):
        ports = {"agent": free_port(), "desk": free_port()}
        listen = {"CHAT_LISTEN": ports["agent"], "DESK_LISTEN": ports["desk"]}
        listen = {name: f"127.0.0.1:{port}" for name, port in listen.items()}
        process = self.start(self.binary, "serve", port=ports["agent"], **listen, **self.settings)
        process.ports = ports
        return process

    def own_site(self):
        """The installed site, with only what an operator would change."""
        self.run(
            *["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=shop"],
            *["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "privkey.pem"],
            *["-out", "fullchain.pem"],
        )
        site = (self.home / ".local/etc/nginx/sites-available/shopdesk").read_text()
        for pattern, replacement in {
            r"listen \[::\].*": "",
            r"listen 80": f"listen 127.0.0.1:{self.ports['http']}",
            r"listen 443": f"listen 127.0.0.1:{self.ports['https']}",
            r"/etc/letsencrypt/live/support.example.com|/var/log/shopdesk": str(self.home),
            r"server unix:/run/shopdesk/(\w+).sock;": lambda pool: "".join(
                f"server 127.0.0.1:{host.ports[pool[1]]};" for host in self.workers
            ),
        }.items():
            site = re.sub(pattern, replacement, site)
        return site

    def host_site(self):
        """Another site, with the lines of docs/deploy.md added, behind a proxy at 127.0.0.2."""
        manual = (ROOT / "docs/deploy.md").read_text()
        mount = re.search(r"```nginx\n(include shopdesk/site.conf.*?)```", manual, re.DOTALL)[1]
        return f"""
            server {{
                listen 127.0.0.1:{self.ports["host_site"]};
                set_real_ip_from 127.0.0.2;
                real_ip_header X-Forwarded-For;
                add_header X-Frame-Options DENY;
                location / {{ return 200 "The shop itself"; }}
                location ~ \\.js$ {{ return 403; }}
                {mount.replace("/usr/share", f"{self.home}/.local/share")}
            }}
            server {{
                listen 127.0.0.1:{self.ports["proxy"]};
                proxy_bind 127.0.0.2;
                proxy_http_version 1.1;
                proxy_set_header X-Forwarded-For $remote_addr;
                proxy_set_header X-Forwarded-Proto https;
                location / {{ proxy_pass http://127.0.0.1:{self.ports["host_site"]}; }}
                location /buffered/ {{
                    proxy_http_version 1.0;
                    proxy_ignore_headers X-Accel-Buffering;
                    proxy_pass http://127.0.0.1:{self.ports["host_site"]}/support/;
                }}
            }}"""

    def client(self, door, address="127.0.0.1", **headers):
        trust = ssl.create_default_context(cafile=self.home / "fullchain.pem")
        base = "https://127.0.0.1:{}/" if door == "https" else "http://127.0.0.1:{}/support/"
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        client = httpx.Client(
            base_url=base.format(self.ports[door]), transport=transport, timeout=60
        )
        client.headers.update({name.replace("_", "-"): value for name, value in headers.items()})
        return self.enter_context(client)

    def sql(self, server, query):
        url = f"postgresql://postgres@127.0.0.1:{server.port}"
        with psycopg.connect(url, autocommit=True) as database:
            return database.execute(query).fetchall()


@contextlib.contextmanager
def running_site():
    with MailServer() as smtp, Production(smtp) as site:
        site.start_databases()
        site.workers = [site.start_workers(), site.start_workers()]
        site.nginx(site.own_site() + site.host_site(), site.ports["https"])
        await_work(lambda query: site.sql(site.primary, query), INDEXING)
        yield site


@pytest.fixture(scope="module")
def site():
    with running_site() as site:
        yield site


def post(client, message, **fields):
    return client.post("api/chat", json={"message": message, **fields})


def test_the_site_insists_on_tls(site):
    plain = httpx.get(f"http://127.0.0.1:{site.ports['http']}/staff")
    page = site.client("https").get("staff")

    assert plain.headers["location"] == "https://127.0.0.1/staff"
    assert page.headers["strict-transport-security"] == "max-age=31536000"
    assert page.headers["server"] == "nginx"
    assert site.client("https").get("api/metrics").status_code == 404


def test_a_conversation_moves_between_hosts(site):
    client = site.client("https", "127.0.0.10")
    session = Turn(post(client, "Tell me about the ProBook X15")).session_id
    answer = Turn(post(client, "and its warranty?", session_id=session)).answer

    def both_hosts():  # nginx logs a request after it has answered it.
        log = (site.home / "access.log").read_text()
        hosts = re.findall(r" 127\.0\.0\.10 .*/api/chat .* upstream=(.*)", log)
        return len(hosts) == 2 and hosts

    assert "2 years" in answer
    assert len(set(eventually(both_hosts))) == 2


def test_the_limit_holds_across_hosts_whatever_address_a_client_claims(site):
    claims = (
        site.client("host_site", "127.0.0.11", X_Forwarded_For=f"10.0.0.{n}") for n in range(8)
    )
    statuses = [post(client, "Hi").status_code for client in claims]

    assert statuses == [200] * TURNS_A_MINUTE + [429] * 2


def test_a_listed_proxy_is_believed(site):
    first, second = site.client("proxy", "127.0.0.12"), site.client("proxy", "127.0.0.13")

    assert [post(first, "Hi").status_code for _ in range(TURNS_A_MINUTE + 1)][-2:] == [200, 429]
    assert post(second, "Hi").status_code == 200


@pytest.mark.parametrize(
    ("door", "is_secure"), [("https", True), ("proxy", True), ("host_site", False)]
)
def test_only_tls_or_a_listed_proxy_makes_the_cookie_secure(site, door, is_secure):
    link = site.run(site.binary, "user", "add", f"{door}@example.com", **site.settings).stdout
    client = site.client(door, X_Forwarded_Proto="https")
    reply = client.post("api/sign-in-link", json={"token": link.strip().rpartition("/")[2]})

    assert ("Secure" in reply.headers["set-cookie"]) == is_secure


def test_nginx_turns_a_flood_away(site):
    client = site.client("host_site", "127.0.0.14")
    replies = (client.get("static/lib/icon.svg") for _ in range(5000))
    refusal = next(reply for reply in replies if reply.status_code != 200)

    assert refusal.status_code == 429 and refusal.headers["retry-after"]
    assert "Too many requests" in refusal.json()["error"]


def test_the_page_works_under_a_sub_path_of_another_site(site, page):
    url = f"http://127.0.0.1:{site.ports['host_site']}"
    page.goto(f"{url}/support")
    page.get_by_role("textbox").fill("Where is ORD-482910?")
    page.keyboard.press("Enter")
    page.get_by_text("1234567890").first.wait_for()

    assert httpx.get(url).text == "The shop itself"
    assert httpx.get(f"{url}/support/widget.js").status_code == 200
    assert "x-frame-options" not in httpx.get(f"{url}/support/embed").headers


@pytest.mark.parametrize(("path", "finding"), [("support", "ok "), ("buffered", "FAULT ")])
def test_the_stream_flows_through_a_proxy_or_the_doctor_says_so(site, path, finding):
    url = f"http://127.0.0.1:{site.ports['proxy']}/{path}"
    findings = site.run(site.binary, "doctor", check=False, PUBLIC_URL=url, **site.settings).stdout

    assert re.search(f"^{finding} *stream +(Answers reach|It is being buffered)", findings, re.M)


def test_each_job_runs_once(site):
    queue = "select internal.queue_mail('a@example.com', 'Number ' || n, 'Once')"
    site.sql(site.primary, f"{queue} from generate_series(1, 30) n")
    eventually(lambda: not site.sql(site.primary, "select from data.outbox where status <> 'sent'"))

    subjects = [mail["Subject"] for mail in site.smtp.to("a@example.com")]
    assert sorted(subjects) == sorted(f"Number {n}" for n in range(1, 31))


def test_a_stopping_host_refuses_connections_while_it_finishes_a_turn(site):
    port, agent = free_port(), free_port()
    listen = {"CHAT_LISTEN": f"127.0.0.1:{agent}", "DESK_LISTEN": site.home / "desk.sock"}
    with FakeModel() as model, httpx.Client(base_url=f"http://127.0.0.1:{port}") as client:
        settings = {
            **site.settings,
            **listen,
            "LLM_BASE_URL": model.url,
            "RATE_LIMIT_PER_MINUTE": 0,
        }
        host = site.start(site.binary, "serve", port=agent, **settings)
        site.nginx_before(agent, port)
        client.timeout = 60

        with held_turns(model, client, 1):
            host.terminate()
            eventually(lambda: not is_listening(agent))


def test_a_site_loses_its_primary_and_then_each_host():
    """It has a site of its own, which it leaves in ruins."""
    with running_site() as site:
        recovers_when_the_standby_is_promoted(site)
        carries_on_with_one_host_and_with_none_refuses_in_json(site)


def recovers_when_the_standby_is_promoted(site):
    client = site.client("https", "127.0.0.15")
    session = Turn(post(client, "Tell me about the ProBook X15")).session_id
    turns = "select count(finished_at) from data.turn"
    eventually(lambda: site.sql(site.standby, turns) == site.sql(site.primary, turns))

    site.primary.send_signal(signal.SIGQUIT)
    site.primary.wait()
    assert client.get("api/health").status_code == 503
    site.sql(site.standby, "select pg_promote()")
    # pgbouncer remembers that its server was a standby, and would go on telling libpq so.
    site.poolers[0].kill()
    site.poolers[0].wait()
    site.pgbouncer(site.standby, site.poolers[0].port)

    answer = eventually(lambda: Turn(post(client, "and its warranty?", session_id=session)).answer)
    assert "2 years" in answer
    assert len(client.get(f"api/session/{session}").json()["messages"]) == 4


def carries_on_with_one_host_and_with_none_refuses_in_json(site):
    client = site.client("https", "127.0.0.16")
    site.workers[0].terminate()
    site.workers[0].wait()
    assert all(Turn(post(client, "Hi")).answer for _ in range(2))

    site.workers[1].terminate()
    site.workers[1].wait()
    refusal = post(client, "Hi")
    assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "2")
    assert "restarting" in refusal.json()["error"]
